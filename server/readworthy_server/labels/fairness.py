"""The cap on any one reader's weight."""

import math
from collections.abc import Mapping
from statistics import fmean

from sqlite_utils import Database

SHARE_OF_THE_REST = 0.02
# In a large community one reader's share adds little, so past this many times the cap, it shrinks again.
FLOOD = 10
LARGE_COMMUNITY = 20
EVIDENCE_TABLES = ("ratings", "forecasts", "vote_reports")


def active_readers(db: Database) -> set[int]:
    """The server's own readers who have given any evidence and are not banned."""
    gave = " or ".join(f"exists (select 1 from {table} where reader = readers.id)" for table in EVIDENCE_TABLES)
    query = f"select id from readers where role != 'imported' and banned_at is null and ({gave})"
    return {reader for (reader,) in db.execute(query)}


def reader_weights(given: Mapping[int, int], community: set[int], allowance: int) -> dict[int, float]:
    """What each of a reader's observations of one kind weighs, given how many each gave: 1, or less past the cap.

    The cap is the others' average, which the busiest reader cannot raise, or 2% of their total if that is more. A
    small circle also has an `allowance`, which fades quickly as it grows, and a lone reader has no cap.
    """
    size = len(community | given.keys())
    if size <= 1:
        return dict.fromkeys(given, 1.0)
    others = sorted(given.values())[:-1] or [0]
    cap = max(fmean(others), SHARE_OF_THE_REST * sum(others), allowance / size**2)
    flood = FLOOD * cap if len(community) >= LARGE_COMMUNITY else math.inf
    return {reader: min(1.0, cap / count) * min(1.0, flood / count) for reader, count in given.items()}
