"""What simulated readers do on a thread: forecast, read, take tips, rate and update."""

import json
from dataclasses import dataclass
from random import Random

from sqlite_utils import Database

from readworthy_server.simulation.forum import COMMENTING_SECONDS, Discussion
from readworthy_server.store.readers import DAY

OPEN_SECONDS = COMMENTING_SECONDS + 4 * DAY  # readers come for this long after a question opens
SECONDS_A_COMMENT = 40
READ_SHARE = 0.7
TIP_SHARE = 0.2
RATED_SHARE = 0.35  # of what is read; a tip is always rated
MADE_FROM_SHARE = 0.85  # of updates; the others name no comment
STAR_NOISE = 0.7


@dataclass(frozen=True, slots=True)
class SimulatedReader:
    id: int
    name: str
    leniency: float


@dataclass(slots=True)
class Audience:
    """Writes readers' visits to one thread."""

    db: Database
    random: Random
    discussion: Discussion
    thread: int
    rows: list[int]  # the comments' rows
    mood: float  # the whole thread is rated higher or lower, whatever its words
    restlessness: float  # and likewise its forecasts are updated more or less

    def visit(self, reader: SimulatedReader) -> None:
        random, discussion = self.random, self.discussion
        lateness = random.uniform(0.2, 0.9)
        now = discussion.opened + lateness * OPEN_SECONDS
        percent = random.randint(35, 65)
        self._forecast(reader, now, percent)

        unread = [
            place
            for place, comment in enumerate(discussion.thread.comments)
            if (comment.time or 0) < now and comment.author != reader.name
        ]
        for _ in range(round(READ_SHARE * len(unread))):
            now += SECONDS_A_COMMENT
            chance = 1 / len(unread) if random.random() < TIP_SHARE else None
            percent = self._read(reader, unread.pop(random.randrange(len(unread))), now, chance, percent)

        # News arrives as the end nears, so a later update tends towards the outcome whatever was read.
        if random.random() < 0.5:
            towards = discussion.outcome == (random.random() < 0.5 + lateness / 2)
            self._forecast(reader, now + DAY / 2, self._moved(percent, towards))

    def _read(self, reader: SimulatedReader, place: int, now: float, chance: float | None, percent: int) -> int:
        """The reader's forecast afterwards."""
        random, row, truth = self.random, self.rows[place], self.discussion.truths[place]
        tip = None
        if chance:
            query = "insert into tips (comment, reader, chance, time) values (?, ?, ?, ?)"
            tip = self.db.conn.execute(query, [row, reader.id, chance, now]).lastrowid
        query = "insert into readings (comment, reader, time, tip) values (?, ?, ?, ?)"
        self.db.conn.execute(query, [row, reader.id, now, tip])
        if tip or random.random() < RATED_SHARE:
            stars = min(5, max(1, round(random.gauss(truth.rating + reader.leniency + self.mood, STAR_NOISE))))
            query = "insert into ratings (comment, reader, stars, time, tip) values (?, ?, ?, ?, ?)"
            self.db.conn.execute(query, [row, reader.id, stars, now, tip])
        if random.random() < truth.influence * self.restlessness:
            percent = self._moved(percent, self.discussion.argues_yes[place])
            made_from = row if tip or random.random() < MADE_FROM_SHARE else None
            self._forecast(reader, now + SECONDS_A_COMMENT / 2, percent, made_from, tip)
        return percent

    def _moved(self, percent: int, up: bool) -> int:
        step = self.random.randint(2, 8)
        return min(99, percent + step) if up else max(1, percent - step)

    def _forecast(
        self, reader: SimulatedReader, now: float, percent: int, comment: int | None = None, tip: int | None = None
    ) -> None:
        self.db.conn.execute(
            """insert into forecasts (thread, reader, time, received_at, probabilities, comment, tip)
            values (?, ?, ?, ?, ?, ?, ?)""",
            [self.thread, reader.id, now, now, json.dumps([(100 - percent) / 100, percent / 100]), comment, tip],
        )
