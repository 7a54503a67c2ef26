"""Crediting updates: to the comment that one was made from, or else in equal shares to those just read."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from readworthy_server.labels.activity import Activity, Forecast, Probabilities, Reading, brier

JUST_READ_SECONDS = 30 * 60


@dataclass(slots=True)
class Update:
    """A forecast that differs from the one before it."""

    time: float | None
    change: float | None  # in the Brier score, so below 0 is better; None without an outcome
    credits: dict[int, float] = field(default_factory=dict)  # by comment row

    @property
    def improved(self) -> bool:
        return self.change is not None and self.change < 0


@dataclass(slots=True)
class Exposure:
    """One reader's meeting with one comment, however often they read it."""

    comment: int
    reader: int | None
    chance: float | None = None  # of being drawn, when it was shown as a tip
    proxy: bool = False
    updates: list[Update] = field(default_factory=list)

    @property
    def credit(self) -> float:
        """Its share of this reader's updates. Going back and forth earns no more than one."""
        return min(1.0, sum(update.credits[self.comment] for update in self.updates))


class Ledger:
    """Collects a question's exposures, and all its updates, credited or not."""

    def __init__(self, outcome: Probabilities | None) -> None:
        self.outcome = outcome
        self.updates: list[Update] = []
        self._exposures: dict[tuple[int, int], Exposure] = {}

    @property
    def exposures(self) -> list[Exposure]:
        return list(self._exposures.values())

    def expose(self, comment: int, reader: int, chance: float | None = None, proxy: bool = False) -> Exposure:
        """A negative `reader` tells one anonymous trade from another."""
        if not (exposure := self._exposures.get((comment, reader))):
            exposure = self._exposures[comment, reader] = Exposure(comment, reader if reader > 0 else None, proxy=proxy)
        exposure.chance = exposure.chance or chance
        return exposure

    def move(self, time: float | None, before: Probabilities, after: Probabilities, causes: list[Exposure]) -> None:
        if before == after:
            return
        change = None if self.outcome is None else brier(after, self.outcome) - brier(before, self.outcome)
        update = Update(time, change, {cause.comment: 1 / len(causes) for cause in causes})
        self.updates.append(update)
        for cause in causes:
            cause.updates.append(update)


def credit_readings(ledger: Ledger, activity: Activity) -> None:
    """Credit the updates among the forecasts, and those that imported readings state, to what was read."""
    sittings: defaultdict[object, list[Reading]] = defaultdict(list)
    readings: defaultdict[int, list[Reading]] = defaultdict(list)
    for reading in activity.readings:
        if reading.before and reading.after:
            sittings[reading.reader, reading.time, reading.sitting].append(reading)
        elif reading.time is not None:
            readings[reading.reader].append(reading)

    stated = set()
    for sitting in sittings.values():
        reader, _, time, before, after, *_ = sitting[0]
        read = {reading.comment: ledger.expose(reading.comment, reader, reading.chance) for reading in sitting}
        ledger.move(time, before or [], after or [], list(read.values()))
        stated.add(reader)

    by_reader: defaultdict[int, list[Forecast]] = defaultdict(list)
    for forecast in activity.forecasts:
        # Where readings state a reader's moves, their forecasts would count the same moves again.
        if forecast.reader is not None and forecast.reader not in stated:
            by_reader[forecast.reader].append(forecast)
    for reader, theirs in by_reader.items():
        _follow(ledger, reader, theirs, readings[reader])


def _follow(ledger: Ledger, reader: int, forecasts: list[Forecast], readings: list[Reading]) -> None:
    standing: Probabilities | None = None
    read_at: dict[int, float] = {}  # since the last forecast
    for time, event in _in_order(forecasts, readings):
        if isinstance(event, Reading):
            if standing:  # with no forecast yet, there is nothing that a comment could move
                ledger.expose(event.comment, reader, event.chance)
                read_at[event.comment] = time
            continue
        if before := event.previous or standing:
            if event.from_own_comment:
                causes = []
            elif event.comment is not None:
                causes = [ledger.expose(event.comment, reader, event.chance)]
            else:
                causes = [ledger.expose(row, reader) for row, at in read_at.items() if time - at <= JUST_READ_SECONDS]
            ledger.move(time, before, event.probabilities, causes)
        standing = event.probabilities
        read_at.clear()


def _in_order(forecasts: list[Forecast], readings: list[Reading]) -> Iterator[tuple[float, Forecast | Reading]]:
    """By time. At the same instant a reading comes after a first forecast, and before any later one."""
    events: list[tuple[float, int, Forecast | Reading]] = [(reading.time or 0, 1, reading) for reading in readings]
    events += [(forecast.time, 2 if place else 0, forecast) for place, forecast in enumerate(forecasts)]
    return ((time, event) for time, _, event in sorted(events, key=lambda entry: entry[:2]))
