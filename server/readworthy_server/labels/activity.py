"""The forecasts and readings on one question that can count: none by banned readers, none after its end."""

import math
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
    imported: bool
    readings_recorded: bool  # whether what this forecaster read is known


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

    @property
    def outcome(self) -> Probabilities | None:
        return None if self.question.annulled else self.question.outcome


def brier(probabilities: Probabilities, outcome: Probabilities) -> float:
    """From 0, perfect, to 1, for any number of options. Options added to a market later count as 0."""
    return sum((p - happened) ** 2 for p, happened in zip_longest(probabilities, outcome, fillvalue=0.0)) / 2


def end_of(question: Question) -> float:
    """Its close or its resolution, whichever came first."""
    return min((at for at in (question.closes, question.resolved) if at is not None), default=math.inf)


def load_activity(db: Database, thread: int, reader: int | None = None) -> Activity | None:
    """Everyone's, or one reader's. None when the thread has no question."""
    if not (question := find_question(db, thread)):
        return None
    values = {"thread": thread, "reader": reader, "end": end_of(question)}
    whose = "" if reader is None else "and readers.id = :reader"
    forecasts = db.execute(
        f"""select forecasts.reader, coalesce(readers.name, ''), forecasts.time, probabilities, previous,
            forecasts.comment, {OWN_COMMENT}, chance, received_at is null,
            received_at is not null or exists (select 1 from readings where readings.reader = forecasts.reader)
        from forecasts left join readers on readers.id = forecasts.reader
            left join comments on comments.id = forecasts.comment
            left join tips on tips.id = forecasts.tip and tips.comment = forecasts.comment
        where forecasts.thread = :thread and banned_at is null and coalesce(received_at, forecasts.time) <= :end {whose}
        order by forecasts.time, forecasts.id""",
        values,
    )
    readings = db.execute(
        f"""select readings.reader, readings.comment, readings.time, before, after, import_key, chance
        from comments cross join readings on readings.comment = comments.id
            join readers on readers.id = readings.reader
            left join tips on tips.id = readings.tip and tips.comment = readings.comment
        where comments.thread = :thread and banned_at is null and not {OWN_COMMENT}
            and (readings.time is null or readings.time <= :end) {whose}""",
        values,
    )
    return Activity(
        question,
        [
            Forecast(who, name, time, _decode(now), _optional(previous), *rest)
            for who, name, time, now, previous, *rest in forecasts
        ],
        [
            Reading(who, comment, time, _optional(before), _optional(after), sitting, chance)
            for who, comment, time, before, after, sitting, chance in readings
        ],
    )


def _optional(text: str | None) -> Probabilities | None:
    return _decode(text) if text else None
