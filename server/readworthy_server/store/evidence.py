"""What a reader does on a page: ratings, forecasts, readings and tips."""

import json
import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlite_utils import Database

from readworthy_server import limits
from readworthy_server.errors import ConflictError, NotFoundError
from readworthy_server.store import counters
from readworthy_server.store.questions import Question, find_question, get_question


class Tip(NamedTuple):
    id: int
    comment_id: str
    chance: float
    remaining: int


@dataclass(frozen=True, slots=True)
class Visit:
    """A reader on one snapshot. Evidence can only be about the comments that it holds."""

    db: Database
    reader: int
    thread: int
    members: dict[str, int]

    def rate(self, comment_id: str, stars: int | None, at: float, tip: int | None) -> None:
        comment = self._row(comment_id, tip)
        if stars is None:
            self.db.execute("delete from ratings where comment = ? and reader = ?", [comment, self.reader])
        else:
            self.db.execute(
                """insert into ratings (comment, reader, stars, time, tip) values (?, ?, ?, ?, ?)
                on conflict do update set stars = excluded.stars, time = excluded.time, tip = excluded.tip""",
                [comment, self.reader, stars, at, tip],
            )
            self.read([comment_id], at, tip)
        counters.add(self.db, counters.EVIDENCE)

    def read(self, comment_ids: Sequence[str], at: float, tip: int | None) -> None:
        """Kept only where it can show influence; anywhere else it would be browsing history."""
        comments = [self._row(comment_id, tip) for comment_id in comment_ids]
        question = find_question(self.db, self.thread)
        if (
            not question
            or question.state != "open"
            or not (forecast := _latest_forecast(self.db, self.reader, self.thread))
        ):
            return
        query = "select count(*) from comments c cross join readings on comment = c.id where thread = ? and reader = ?"
        room = limits.READER_READINGS - self.db.execute(query, [self.thread, self.reader]).fetchone()[0]
        comments = comments[: max(room, 0)]
        added = self.db.conn.executemany(
            """insert into readings (comment, reader, time, tip) select :comment, :reader, :at, :tip
            where not exists (  -- reading it again says nothing new until the forecast has changed
                select 1 from readings where comment = :comment and reader = :reader and time > :since and tip is :tip
            )""",
            [{"comment": row, "reader": self.reader, "at": at, "tip": tip, "since": forecast[0]} for row in comments],
        )
        counters.add(self.db, counters.EVIDENCE, added.rowcount)

    def forecast(self, probabilities: list[float], comment_id: str | None, at: float, tip: int | None) -> None:
        question = get_question(self.db, self.thread)
        if len(probabilities) != question.size:
            raise ConflictError(f"probabilities: this question has {question.size} options")
        # A forecast that waited in the browser is kept; labels go by when it arrived.
        undated = question.state in ("resolved", "annulled") and question.resolved is None
        if undated or any(end is not None and at >= end for end in (question.closes, question.resolved)):
            raise ConflictError(f"this question is {question.state} and takes no more forecasts")
        made = self.db["forecasts"].count_where("reader = ? and thread = ?", [self.reader, self.thread])
        if made >= limits.READER_FORECASTS:
            raise ConflictError(f"a reader may make {limits.READER_FORECASTS} forecasts on one question")
        comment = None if comment_id is None else self._row(comment_id, tip)
        self.db.execute(
            """insert into forecasts (thread, reader, time, received_at, probabilities, comment, tip)
            values (?, ?, ?, ?, ?, ?, ?)""",
            [self.thread, self.reader, at, time.time(), json.dumps(probabilities), comment, tip if comment else None],
        )
        counters.add(self.db, counters.EVIDENCE)

    def draw_tip(self, exclude: Collection[str]) -> Tip | None:
        """One of the comments that this reader has not had as a tip, all equally likely."""
        query = "select comment from tips join comments on comments.id = comment where thread = ? and reader = ?"
        shown = {row for (row,) in self.db.execute(query, [self.thread, self.reader])}
        candidates = [name for name, row in self.members.items() if row not in shown and name not in exclude]
        if not candidates:
            return None
        drawn, chance = secrets.choice(candidates), 1 / len(candidates)
        [(tip,)] = self.db.execute(
            "insert into tips (comment, reader, chance, time) values (?, ?, ?, ?) returning id",
            [self.members[drawn], self.reader, chance, time.time()],
        )
        return Tip(tip, drawn, chance, len(candidates) - 1)

    def _row(self, comment_id: str, tip: int | None) -> int:
        if comment_id not in self.members:
            raise NotFoundError("comment_id: this thread has no such comment")
        comment = self.members[comment_id]
        query = "select 1 from tips where id = ? and reader = ? and comment = ?"
        if tip is not None and not self.db.execute(query, [tip, self.reader, comment]).fetchone():
            raise NotFoundError("tip: this comment was not drawn as that tip for you")
        return comment


def own_ratings(db: Database, reader: int, thread: int) -> dict[int, int]:
    """Stars by comment row."""
    query = "select comment, stars from comments cross join ratings on comment = id where thread = ? and reader = ?"
    return dict(db.execute(query, [thread, reader]))


def own_forecast(db: Database, reader: int, question: Question) -> list[float] | None:
    if not (forecast := _latest_forecast(db, reader, question.id)):
        return None
    probabilities: list[float] = json.loads(forecast[1])
    return probabilities + [0.0] * (question.size - len(probabilities))  # a market can gain options


def _latest_forecast(db: Database, reader: int, thread: int) -> tuple[float, str] | None:
    query = "select time, probabilities from forecasts where reader = ? and thread = ? order by time desc, id desc"
    row: tuple[float, str] | None = db.execute(f"{query} limit 1", [reader, thread]).fetchone()
    return row


def is_new_event(db: Database, reader: int, event: str) -> bool:
    """Remember the event's id, within the transaction that applies it."""
    return bool(db.execute("insert or ignore into events values (?, ?)", [reader, event]).rowcount)
