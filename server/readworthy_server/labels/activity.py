"""The forecasts and readings on one question that can count: none by banned readers, none after its end."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from readworthy_server.store.questions import Question, find_question

Probabilities = list[float]

# SQL for "this reader wrote this comment", given `readers` and `comments`.
OWN_COMMENT = "(readers.name != '' and readers.name = coalesce(comments.author, '') collate nocase)"

_decode = msgspec.json.Decoder(Probabilities).decode


class Forecast(NamedTuple):
    reader: int | None
    name: str
    time: float
    probabilities: Probabilities
    previous: Probabilities | None
    comment: int | None  # made from this one
    from_own_comment: bool
    chance: float | None  # as in Reading


class Reading(NamedTuple):
    reader: int
    comment: int
    time: float | None
    before: Probabilities | None
    after: Probabilities | None
    sitting: int | None  # shared by imported readings that were made together
    chance: float | None  # of being drawn, when it was shown as a tip


@dataclass(slots=True)
class Activity:
    question: Question
    forecasts: list[Forecast]  # oldest first
    readings: list[Reading]


def outcome_of(question: Question) -> Probabilities | None:
    return None if question.annulled else question.outcome


def brier(probabilities: Probabilities, outcome: Probabilities) -> float:
    """From 0, perfect, to 1, for any number of options. Options added to a market later count as 0."""
    return sum((p - happened) ** 2 for p, happened in zip_longest(probabilities, outcome, fillvalue=0.0)) / 2


def end_of(question: Question) -> float:
    """Its close or its resolution, whichever came first."""
    return min((at for at in (question.closes, question.resolved) if at is not None), default=math.inf)


def load_activity(db: Database, thread: int, reader: int | None = None) -> Activity | None:
    """That of one reader, or of all whose readings are recorded. None when the thread has no question."""
    if not (question := find_question(db, thread)):
        return None
    values = {"thread": thread, "reader": reader, "end": end_of(question)}
    whose = "" if reader is None else "and readers.id = :reader"
    readings = db.execute(
        f"""select readings.reader, readings.comment, readings.time, before, after, import_key, chance
        from comments cross join readings on readings.comment = comments.id
            join readers on readers.id = readings.reader
            left join tips on tips.id = readings.tip and tips.comment = readings.comment
        where comments.thread = :thread and banned_at is null and not {OWN_COMMENT}
            and (readings.time is null or readings.time <= :end) {whose}""",
        values,
    )
    recorded = """and (received_at is not null or forecasts.reader in (
        select reader from comments cross join readings on comment = comments.id where thread = :thread))"""
    return Activity(
        question,
        _forecasts(db, whose or recorded, values),
        [
            Reading(who, comment, time, _optional(before), _optional(after), sitting, chance)
            for who, comment, time, before, after, sitting, chance in readings
        ],
    )


def load_history(db: Database, question: Question) -> list[Forecast]:
    """The imported forecasts of those whose readings are unknown."""
    values = {"thread": question.id, "end": end_of(question)}
    unknown = "and received_at is null and not exists (select 1 from readings where reader = forecasts.reader)"
    history = _forecasts(db, unknown, values)
    query = """select count(*) from forecasts where thread = :thread and received_at is null
        and exists (select 1 from readings where reader = forecasts.reader)"""
    # Where most imported forecasts come with readings, the few without are by people who read nothing.
    return history if history and len(history) > db.execute(query, values).fetchone()[0] else []


def _forecasts(db: Database, condition: str, values: Mapping[str, float | None]) -> list[Forecast]:
    rows = db.execute(
        f"""select forecasts.reader, coalesce(readers.name, ''), forecasts.time, probabilities, previous,
            forecasts.comment, {OWN_COMMENT}, chance
        from forecasts left join readers on readers.id = forecasts.reader
            left join comments on comments.id = forecasts.comment
            left join tips on tips.id = forecasts.tip and tips.comment = forecasts.comment
        where forecasts.thread = :thread and banned_at is null and coalesce(received_at, forecasts.time) <= :end
            {condition}
        order by forecasts.time, forecasts.id""",
        dict(values),
    )
    return [
        Forecast(who, name, time, _decode(now), _optional(previous), *rest)
        for who, name, time, now, previous, *rest in rows
    ]


def _optional(text: str | None) -> Probabilities | None:
    return _decode(text) if text else None
