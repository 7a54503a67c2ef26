"""The tables: every field once, with its parser. A field without a default is required."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, ClassVar, get_type_hints

import msgspec

from readworthy_server.identity import UNNAMED_SITE
from readworthy_server.tables import cells
from readworthy_server.tables.options import quoted
from readworthy_worker.records import votes_from

Id = Annotated[str, cells.identifier]
OptionalId = Annotated[str | None, cells.optional_identifier]
Time = Annotated[float | None, cells.time]
Count = Annotated[int | None, cells.count]
Votes = Annotated[int | None, cells.net_score]
Truth = Annotated[bool | None, cells.truth]
Probabilities = Annotated[list[float] | None, cells.probabilities]

_ANNULLED = ("annulled", "cancel", "cancelled", "canceled")


class Row(msgspec.Struct, kw_only=True, gc=False):
    table: ClassVar[str]
    marks: ClassVar[tuple[str, ...]]  # a file with all the fields in one of these holds this table

    number: int = 0  # where in its file, for messages
    site: Annotated[str, cells.site] = UNNAMED_SITE


class ThreadRow(Row, kw_only=True):
    thread_id: Annotated[str, cells.thread_identifier]


class CommentRow(ThreadRow, kw_only=True):
    table = "comments"
    marks = ("id text",)

    id: Id
    id_is_number: Annotated[bool, cells.is_number, "id"] = False  # so that `score` can give an id back as it came
    version: Count = None
    parent_id: OptionalId = None
    author: OptionalId = None
    by_op: Truth = None
    time: Time = None
    text: Annotated[str, cells.comment_text] = ""
    likes: Votes = None
    dislikes: Votes = None
    score: Votes = None
    rating: Annotated[float | None, cells.mean_stars] = None
    raters: Count = None
    editor_pick: Truth = None
    from_page: Truth = None
    thread_title: Annotated[str | None, cells.title] = None
    thread_text: Annotated[str | None, cells.article] = None
    thread_time: Time = None
    thread_url: Annotated[str | None, cells.url] = None

    def __post_init__(self) -> None:
        self.likes, self.dislikes = votes_from(self.likes, self.dislikes, self.score)
        if (self.likes or 0) < 0 or (self.dislikes or 0) < 0:
            self._mend_negative_counts(self.likes or 0, self.dislikes or 0)

    def _mend_negative_counts(self, likes: int, dislikes: int) -> None:
        """Some sites give dislikes a minus sign, and on others withdrawn votes take a counter below zero."""
        if dislikes < 0 and self.score == likes + dislikes:
            dislikes = -dislikes
        elif dislikes < 0 and self.score is None:
            raise ValueError(f"dislikes {dislikes} is negative; write the number of dislikes, or add the net score")
        self.likes, self.dislikes = max(likes, 0) + max(-dislikes, 0), max(dislikes, 0) + max(-likes, 0)


class QuestionRow(ThreadRow, kw_only=True):
    table = "questions"
    marks = ("title options", "title opened", "title closed", "title resolved", "title outcome")

    title: Annotated[str, cells.title]
    text: Annotated[str | None, cells.article] = None
    options: Annotated[list[str] | None, cells.option_names] = None
    opened: Time = None
    closed: Time = None
    resolved: Time = None
    outcome: Annotated[str | None, cells.outcome] = None
    outcome_probabilities: Probabilities = None
    annulled: Truth = None
    group: OptionalId = None
    market: OptionalId = None

    def __post_init__(self) -> None:
        names = [name.casefold() for name in self.options or ("no", "yes")]
        if self.outcome is not None:
            word = self.outcome.casefold()
            indexes = {} if self.options else {"false": 0, "true": 1}
            indexes |= {name: index for index, name in enumerate(names)}
            indexes |= {str(index): index for index in range(len(names))}
            if word in indexes:
                self.outcome_probabilities = [float(index == indexes[word]) for index in range(len(names))]
            elif word in _ANNULLED:
                self.annulled = True
            elif word != "none":
                choices = (
                    f"an option's name or its index, 0 to {len(names) - 1}" if self.options else "1 for yes, 0 for no"
                )
                raise ValueError(f"outcome {quoted(self.outcome)} is not an option; write {choices}, or annulled")
        if self.outcome_probabilities and len(self.outcome_probabilities) != len(names):
            raise ValueError(f"outcome_probabilities does not fit the question; give {len(names)}, one an option")
        if self.annulled:
            self.outcome_probabilities = None


class ForecastRow(ThreadRow, kw_only=True):
    table = "forecasts"
    marks = ("probability", "probabilities")

    user: OptionalId = None
    time: Annotated[float, cells.time]
    probability: Annotated[float | None, cells.probability] = None
    probabilities: Probabilities = None
    previous: Probabilities = None
    comment_id: OptionalId = None
    version: Count = None
    received: Time = None
    tip: OptionalId = None

    def __post_init__(self) -> None:
        if self.probabilities is None:
            if self.probability is None:
                raise ValueError("probability is missing; give probability or probabilities, or remove the row")
            self.probabilities = cells.yes_or_no(self.probability)


class ReadingRow(ThreadRow, kw_only=True):
    table = "readings"
    marks = ("comment_ids",)

    user: Id
    time: Time = None
    comment_ids: Annotated[list[str], cells.identifiers]
    versions: Annotated[list[int] | None, cells.counts] = None
    before: Probabilities = None
    after: Probabilities = None
    tip: OptionalId = None

    def __post_init__(self) -> None:
        if (self.before is None) != (self.after is None):
            raise ValueError(f"{'after' if self.before else 'before'} is missing; give both before and after")
        if self.versions and len(self.versions) != len(self.comment_ids):
            raise ValueError("versions does not fit comment_ids; give one version a comment")


class ReaderOnCommentRow(ThreadRow, kw_only=True):
    comment_id: Id
    version: Count = None
    user: Id


class RatingRow(ReaderOnCommentRow, kw_only=True):
    table = "ratings"
    marks = ("stars",)

    stars: Annotated[int, cells.stars]
    time: Time = None
    tip: OptionalId = None


class TipRow(ReaderOnCommentRow, kw_only=True):
    table = "tips"
    marks = ("chance",)

    tip: Id
    time: Annotated[float, cells.time]
    chance: Annotated[float, cells.probability]


class VoteReportRow(ReaderOnCommentRow, kw_only=True):
    table = "vote_reports"
    marks = ("comment_id user likes",)

    likes: Count = None
    dislikes: Count = None


class WitnessRow(ThreadRow, kw_only=True):
    table = "witnesses"
    marks = ("seen_by",)

    comment_id: Id
    version: Count = None
    seen_by: Id


class ReaderRow(Row, kw_only=True):
    table = "readers"
    marks = ("user paired",)

    user: Id
    paired: Truth = None
    name: Annotated[str | None, cells.identifier] = None
    banned: Time = None


_KINDS = (CommentRow, QuestionRow, ForecastRow, ReadingRow, RatingRow, TipRow, VoteReportRow, WitnessRow, ReaderRow)
TABLES: dict[str, type[Row]] = {kind.table: kind for kind in _KINDS}


def describe_counts(counts: Mapping[str, int]) -> str:
    """From counts by table: "1 question, 40 vote reports"."""
    in_order = sorted(counts, key=lambda name: [*TABLES, name].index(name))
    nouns = {name: re.sub("(?<=ss)es$|s$", "", name) if counts[name] == 1 else name for name in in_order}
    return ", ".join(f"{counts[name]:,} {noun.replace('_', ' ')}" for name, noun in nouns.items())


@dataclass(frozen=True)
class Field:
    name: str
    column: str  # the same, unless the field is derived from another's cell
    parse: cells.Parser
    required: bool


@cache
def fields_of(kind: type[Row]) -> list[Field]:
    hints = get_type_hints(kind, include_extras=True)
    return [
        Field(each.name, notes[1] if notes[1:] else each.name, notes[0], each.required)
        for each in msgspec.structs.fields(kind)
        if (notes := getattr(hints[each.name], "__metadata__", ()))
    ]
