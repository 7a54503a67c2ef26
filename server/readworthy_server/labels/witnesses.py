"""Who vouches for each stored comment, so that comments which one reader invents stay out of others' threads."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import median_high
from typing import NamedTuple

from sqlite_utils import Database


class View(NamedTuple):
    """Comment rows that make one thread to learn from."""

    members: set[int]
    labelled: set[int]  # the others are only context
    is_fragment: bool = False  # too little of the thread to tell a comment's share of its votes


def note_page(db: Database, reader: int, thread: int, rows: Iterable[int]) -> None:
    """Remember the comments among which a reader rated or forecast, for as long as that evidence stands."""
    values = {"reader": reader, "thread": thread}
    gave_evidence = db.execute(
        """select 1 from forecasts where reader = :reader and thread = :thread union all
        select 1 from comments cross join ratings on comment = comments.id
        where thread = :thread and reader = :reader""",
        values,
    ).fetchone()
    if gave_evidence:
        db.conn.executemany("insert or ignore into witnesses values (?, ?)", [(row, reader) for row in rows])
    else:
        query = "delete from witnesses where comment in (select id from comments where thread = :thread)"
        db.execute(f"{query} and reader = :reader", values)


def pages(db: Database, thread: int) -> list[set[int]]:
    """For each reader with evidence on the thread, the comment rows that they vouch for."""
    query = " union ".join(
        f"""select reader, comment from comments cross join {table} on comment = comments.id
        join readers on readers.id = reader
        where comments.thread = :thread and banned_at is null and role != 'imported'"""
        for table in ("witnesses", "vote_reports", "ratings", "readings", "forecasts")
    )
    seen: defaultdict[int, set[int]] = defaultdict(set)
    for reader, row in db.execute(query, {"thread": thread}):
        seen[reader].add(row)
    return list(seen.values())


def views(imported: set[int], seen: list[set[int]]) -> list[View]:
    """The threads to make of one stored thread.

    The first holds the imported comments and those that two readers saw. A comment that only one reader saw is
    labelled in a thread of its own, within that reader's page.
    """
    once: set[int] = set()
    shared = set(imported)
    for page in seen:
        shared |= once & page
        once |= page
    is_fragment = not imported and 2 * len(shared) < median_high([len(page) for page in seen] or [0])
    return [View(shared, shared, is_fragment)] + [View(page, page - shared) for page in seen if page - shared]
