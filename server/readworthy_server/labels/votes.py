"""Site votes, and Brand's two labels from them."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median_low

from sqlite_utils import Database

from readworthy_server.labels.fairness import reader_weights
from readworthy_worker.records import Comment, Label

CORRECTION = 5  # Brand's c: it pulls the ratio of a comment with few votes towards a half
ALLOWANCE = 50_000

Votes = tuple[int | None, int | None]
Report = tuple[int, int | None, int | None]  # comment row, likes, dislikes


def reported_votes(db: Database, community: set[int]) -> dict[int, Votes]:
    """By comment row, the median of the likes and dislikes that readers' pages showed.

    Counts are used as they are, with no weight. So of a reader past the cap, only a fixed sample of threads is kept.
    """
    given = dict(
        db.execute(
            """select reader, count(*) from readers cross join vote_reports on readers.id = reader
            where banned_at is null group by reader"""
        )
    )
    weights = reader_weights(given, community, ALLOWANCE)
    reports = []
    for reader, count in given.items():
        reports += _sample(db, reader, round(count * weights[reader]))
    return _medians(reports)


def thread_votes(db: Database, thread: int) -> dict[int, Votes]:
    """The same for one thread and with no cap, for showing."""
    query = """select comment, vote_reports.likes, vote_reports.dislikes
        from comments cross join vote_reports on comment = comments.id join readers on readers.id = reader
        where thread = ? and banned_at is null"""
    return _medians(db.execute(query, [thread]))


def vote_labels(comments: Sequence[Comment]) -> dict[str, dict[int, Label]]:
    """The vote ratio and the share of the thread's votes, by position, for the comments whose votes are known."""
    votes = [
        (place, comment.likes or 0, comment.dislikes or 0)
        for place, comment in enumerate(comments)
        if comment.likes is not None or comment.dislikes is not None
    ]
    total = sum(likes + dislikes for _, likes, dislikes in votes)
    return {
        "popularity": {place: Label((up + CORRECTION) / (up + down + 2 * CORRECTION)) for place, up, down in votes},
        "engagement": {place: Label((up + down) / total) for place, up, down in votes} if total else {},
    }


def _sample(db: Database, reader: int, limit: int) -> list[Report]:
    """As many of a reader's threads as fit the limit. They stay whole, or their shares of votes would be wrong."""
    by_thread: defaultdict[int, list[Report]] = defaultdict(list)
    query = """select thread, comment, vote_reports.likes, vote_reports.dislikes
        from vote_reports join comments on comments.id = comment where reader = ?"""
    for thread, row, likes, dislikes in db.execute(query, [reader]):
        by_thread[thread].append((row, likes, dislikes))
    kept: list[Report] = []
    for thread in sorted(by_thread, key=lambda thread: zlib.crc32(b"%d %d" % (reader, thread))):
        if len(kept) + len(by_thread[thread]) <= limit:
            kept += by_thread[thread]
    return kept


def _medians(reports: Iterable[Report]) -> dict[int, Votes]:
    seen: defaultdict[int, list[Votes]] = defaultdict(list)
    for row, likes, dislikes in reports:
        seen[row].append((likes, dislikes))
    return {row: (_median([v[0] for v in votes]), _median([v[1] for v in votes])) for row, votes in seen.items()}


def _median(counts: list[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return median_low(known) if known else None
