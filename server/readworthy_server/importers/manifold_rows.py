"""A Manifold market as rows of the import format."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from readworthy_server import limits
from readworthy_server.importers.manifold_api import Answer, Bet, Market, MarketComment
from readworthy_server.importers.rich_text import plain_text
from readworthy_server.store.readers import DAY
from readworthy_server.tables import cells
from readworthy_server.tables.schema import CommentRow, ForecastRow, QuestionRow, Row
from readworthy_server.tables.times import LATEST

SITE = "manifold.markets"
PREFIX = "manifold:"


@dataclass
class MarketRows:
    slug: str
    market: Market
    known_options: list[str]  # of a question that is already stored, whose forecasts go by position

    def __post_init__(self) -> None:
        self.title = _clipped(self.market.question, limits.TITLE_CHARACTERS) or self.slug
        description = self.market.text_description or plain_text(self.market.description)
        self.text = _clipped(description, limits.ARTICLE_CHARACTERS)
        places = {name.casefold(): place for place, name in enumerate(self.known_options)}
        self.answers = sorted(
            self.market.answers or (),
            key=lambda answer: (places.get(_name(answer).casefold(), len(places)), answer.created_time or 0),
        )

    @property
    def has_one_outcome(self) -> bool:
        """Polls, numbers and sets of independent answers do not."""
        return self.market.outcome_type == "BINARY" or (
            self.market.outcome_type in ("MULTIPLE_CHOICE", "FREE_RESPONSE")
            and self.market.should_answers_sum_to_one is not False
            and 2 <= len(self.answers) <= limits.QUESTION_OPTIONS
        )

    def rows(self, comments: list[MarketComment], bets: list[Bet]) -> Iterator[Row]:
        # A bet has only the user's id. Under their name, an author's bets are known for their own.
        names = {
            each.user_id: _clipped(each.user_username, limits.NAME_CHARACTERS) or each.user_id for each in comments
        }
        shown = {each.id: each for each in comments if not (each.hidden or each.deleted)}
        for place, comment in enumerate(shown.values()):
            row = self._comment(comment, names[comment.user_id])
            if place == 0:
                row.thread_title, row.thread_text = self.title, self.text
                row.thread_time = _seconds(self.market.created_time)
                row.thread_url = _clipped(self.market.url, limits.URL_CHARACTERS)
            yield row
        if self.has_one_outcome:
            yield self._question()
            for bet, placed, before, after in self._price_moves(bets):
                reply_to = bet.reply_to_comment_id if bet.reply_to_comment_id in shown else None
                if reply_to or not bet.is_api:  # a program read no comments
                    yield ForecastRow(
                        site=SITE,
                        thread_id=self.slug,
                        user=names.get(bet.user_id, bet.user_id),
                        time=placed,
                        previous=before,
                        probabilities=after,
                        comment_id=reply_to,
                    )

    def _comment(self, comment: MarketComment, author: str) -> CommentRow:
        posted = _seconds(comment.created_time)
        settled = (posted or 0) <= time.time() - DAY  # imported counts are final
        return CommentRow(
            site=SITE,
            thread_id=self.slug,
            id=comment.id,
            parent_id=comment.reply_to_comment_id,
            author=author,
            by_op=comment.user_id == self.market.creator_id,
            time=posted,
            text=_clipped(plain_text(comment.content) or comment.text, limits.COMMENT_CHARACTERS) or "",
            likes=max(comment.likes or 0, 0) if settled else None,
            dislikes=max(comment.dislikes or 0, 0) if settled else None,
        )

    def _question(self) -> QuestionRow:
        market = self.market
        return QuestionRow(
            site=SITE,
            thread_id=self.slug,
            title=self.title,
            text=self.text,
            options=None if market.outcome_type == "BINARY" else [_name(answer) for answer in self.answers],
            opened=_seconds(market.created_time),
            closed=_seconds(market.close_time),
            resolved=_seconds(market.resolution_time) if market.resolution else None,
            outcome_probabilities=self._outcome(),
            annulled=market.resolution == "CANCEL",
            market=PREFIX + self.slug,
        )

    def _outcome(self) -> list[float] | None:
        market = self.market
        if not market.resolution:
            return None
        if market.outcome_type == "BINARY":
            price = market.probability if market.resolution_probability is None else market.resolution_probability
            chance = {"YES": 1.0, "NO": 0.0, "MKT": price}.get(market.resolution)
            return None if chance is None else cells.yes_or_no(chance)
        shares = [float(answer.id == market.resolution) for answer in self.answers]
        if not any(shares):
            split = market.resolutions or {answer.id: answer.resolution_probability or 0 for answer in self.answers}
            shares = [split.get(answer.id, 0) for answer in self.answers]
        return [share / sum(shares) for share in shares] if any(shares) else None

    def _price_moves(self, bets: list[Bet]) -> Iterator[tuple[Bet, float, list[float], list[float]]]:
        binary = self.market.outcome_type == "BINARY"
        places = {answer.id: place for place, answer in enumerate(self.answers)}
        prices = [1.0] * len(places)
        for bet in sorted(bets, key=lambda bet: bet.created_time or 0):
            placed, before, after = _seconds(bet.created_time), bet.prob_before, bet.prob_after
            if bet.is_redemption or placed is None or before is None or after is None or before == after:
                continue  # bookkeeping, or an order that has not moved the price
            if binary:
                yield bet, placed, cells.yes_or_no(before), cells.yes_or_no(after)
            elif (place := places.get(bet.answer_id or bet.outcome or "")) is not None:
                previous = _with_price(prices, place, before)
                prices = _with_price(previous, place, after)
                yield bet, placed, previous, prices


def _with_price(prices: list[float], place: int, price: float) -> list[float]:
    """A bet states one answer's price. The others share the rest in the proportions that they had."""
    others = [max(each, 1e-9) * (index != place) for index, each in enumerate(prices)]
    scale = (1 - price) / sum(others)
    return [price if index == place else round(each * scale, 9) for index, each in enumerate(others)]


def _name(answer: Answer) -> str:
    return _clipped(answer.text, limits.TITLE_CHARACTERS) or answer.id


def _clipped(text: str | None, limit: int) -> str | None:
    return cells.clean_text((text or "")[:limit]) or None


def _seconds(milliseconds: float | None) -> float | None:
    """A market that never closes has an absurd closing time, which is as good as none."""
    return milliseconds / 1000 if milliseconds is not None and 0 <= milliseconds / 1000 <= LATEST else None
