"""The question attached to a thread, and its outcome."""

import json
import time
from dataclasses import dataclass
from typing import Literal

from sqlite_utils import Database

from readworthy_server.errors import ConflictError, NotFoundError
from readworthy_server.store import counters

State = Literal["open", "closed", "resolved", "annulled"]


@dataclass(slots=True)
class Question:
    id: int  # the thread's row
    title: str
    text: str | None
    options: list[str] | None  # None for yes/no
    closes: float | None
    resolved: float | None
    outcome: list[float] | None
    annulled: bool

    @property
    def size(self) -> int:
        return len(self.options) if self.options else 2

    @property
    def state(self) -> State:
        if self.annulled:
            return "annulled"
        if self.outcome is not None:
            return "resolved"
        return "closed" if self.closes is not None and self.closes <= time.time() else "open"


def find_question(db: Database, thread: int) -> Question | None:
    query = "select title, text, options, closed, resolved, outcome, annulled from questions where thread = ?"
    if not (row := db.execute(query, [thread]).fetchone()):
        return None
    title, text, options, closes, resolved, outcome, annulled = row
    return Question(
        thread,
        title,
        text,
        json.loads(options or "null"),
        closes,
        resolved,
        json.loads(outcome or "null"),
        bool(annulled),
    )


def get_question(db: Database, thread: int) -> Question:
    if not (question := find_question(db, thread)):
        raise NotFoundError("there is no such question; attach one to the thread first")
    return question


def list_questions(db: Database, after: int, limit: int) -> list[Question]:
    rows = db.execute("select thread from questions where thread > ? order by thread limit ?", [after, limit])
    return [get_question(db, thread) for (thread,) in rows.fetchall()]


def attach(
    db: Database,
    thread: int,
    title: str,
    text: str | None,
    options: list[str] | None,
    closes: float | None,
) -> None:
    """A thread has one question, and attaching it again changes nothing.

    Who attached it is not kept: on a forecasting site, merely opening the page does it.
    """
    if existing := find_question(db, thread):
        if (existing.title, existing.options) != (title, options):
            raise ConflictError("this thread already has a question; an admin can correct or remove it")
        return
    db.execute(
        "insert into questions (thread, title, text, options, opened, closed) values (?, ?, ?, ?, ?, ?)",
        [thread, title, text, json.dumps(options) if options else None, time.time(), closes],
    )


def reword(db: Database, thread: int, title: str, text: str | None, closes: float | None) -> None:
    get_question(db, thread)
    db.execute("update questions set title = ?, text = ?, closed = ? where thread = ?", [title, text, closes, thread])


def resolve(db: Database, thread: int, outcome: int, known_at: float | None = None) -> None:
    """Set or correct the outcome: 1 for yes, or an option's index. Updates after `known_at` never count."""
    question = get_question(db, thread)
    if not 0 <= outcome < question.size:
        raise ConflictError(f"outcome: this question's options are numbered 0 to {question.size - 1}")
    if known_at is not None and known_at > time.time():
        raise ConflictError("the outcome cannot become known in the future; give a past time in UTC, or none")
    # A correction keeps the first date: whoever forecast since then had been told an outcome.
    resolved = known_at if known_at is not None else question.resolved or time.time()
    _settle(
        db, thread, resolved, json.dumps([float(option == outcome) for option in range(question.size)]), annulled=False
    )


def annul(db: Database, thread: int) -> None:
    _settle(db, thread, get_question(db, thread).resolved or time.time(), None, annulled=True)


def reopen(db: Database, thread: int) -> None:
    get_question(db, thread)
    _settle(db, thread, None, None, annulled=False)


def remove(db: Database, thread: int) -> None:
    """Drop a question with its forecasts and readings, so that another can be attached."""
    reopen(db, thread)
    db.execute("delete from readings where comment in (select id from comments where thread = ?)", [thread])
    db.execute(
        """delete from witnesses where comment in (select id from comments where thread = :thread)
        and reader not in (select reader from comments cross join ratings on comment = id where thread = :thread)""",
        {"thread": thread},
    )
    db.execute("delete from forecasts where thread = ?", [thread])
    db.execute("delete from questions where thread = ?", [thread])


def _settle(db: Database, thread: int, resolved: float | None, outcome: str | None, annulled: bool) -> None:
    db.execute(
        "update questions set resolved = ?, outcome = ?, annulled = ? where thread = ?",
        [resolved, outcome, annulled, thread],
    )
    counters.add(db, counters.EVIDENCE, db["forecasts"].count_where("thread = ?", [thread]))
