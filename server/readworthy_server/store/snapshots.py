"""What one page sent, and its scores.

A snapshot's key and the hash that it is stored under both derive from the reader's token, which the server does not
keep. So no other reader can open it, and nobody can tell from the database whose it is.
"""

import hmac
import time
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from readworthy_server.errors import NotFoundError
from readworthy_server.learning.registry import serving_version
from readworthy_server.store import counters
from readworthy_server.store.comments import pool_comments, save_thread
from readworthy_server.store.database import Store
from readworthy_server.store.readers import DAY
from readworthy_worker.records import Score, Thread


@dataclass(frozen=True, slots=True)
class Snapshot:
    id: int
    thread: int
    site: str
    size: int
    seen_at: float
    queued_at: float | None
    wanted_model: str
    model: str | None
    expired: bool  # its page and scores are gone, though events may still name it


class Work(NamedTuple):
    snapshot: int
    model: str


class Backlog(NamedTuple):
    threads: int
    comments: int
    oldest_seconds: float


def submit(store: Store, secret: str, thread: Thread, url: str | None, reader: int | None) -> str:
    """Store a page for scoring and return its key. The same page again stores nothing more."""
    page = msgspec.json.encode(thread)
    key = _sign(secret, page)
    known = _lookup(store.db, secret, key)
    if known and not known.expired and known.seen_at > time.time() - DAY / 2:
        return key
    with store.write() as db:
        thread_row = save_thread(db, thread, url)
        rows = pool_comments(db, thread_row, thread.comments)
        if reader is not None:
            _report_votes(db, reader, thread, rows)
        [(snapshot,)] = db.execute(
            """insert into snapshots (key_hash, thread, size, seen_at, wanted_model) values (?, ?, ?, ?, ?)
            on conflict do update set seen_at = excluded.seen_at returning id""",
            [_sign(secret, key.encode()), thread_row, len(rows), time.time(), serving_version(db, thread.site)],
        )
        db.execute("insert or ignore into snapshot_members values (?, ?)", [snapshot, msgspec.json.encode(rows)])
        if db.execute("insert or ignore into snapshot_pages values (?, ?)", [snapshot, page]).rowcount and rows:
            _queue(db, snapshot, thread.site)
    return key


def find(db: Database, secret: str, key: str) -> Snapshot:
    if not (snapshot := _lookup(db, secret, key)):
        raise NotFoundError("there is no such thread for this token; send the page again")
    return snapshot


def find_current(store: Store, secret: str, key: str) -> Snapshot:
    """The snapshot, queued again if its site has changed models since it was scored."""
    snapshot = find(store.db, secret, key)
    if snapshot.expired:
        raise NotFoundError("this thread's scores have expired; send the page again")
    if not snapshot.size or snapshot.wanted_model == serving_version(store.db, snapshot.site):
        return snapshot
    with store.write() as db:
        _queue(db, snapshot.id, snapshot.site)
    return find(store.db, secret, key)


def members_of(db: Database, snapshot: int) -> dict[str, int]:
    """Comment rows by the site's own ids."""
    row = db.execute("select members from snapshot_members where snapshot = ?", [snapshot]).fetchone()
    return msgspec.json.decode(row[0], type=dict[str, int]) if row else {}


def page_of(db: Database, snapshot: int) -> bytes | None:
    row = db.execute("select page from snapshot_pages where snapshot = ?", [snapshot]).fetchone()
    return row[0] if row else None


def scores_of(db: Database, snapshot: int) -> list[Score]:
    row = db.execute("select scores from snapshot_scores where snapshot = ?", [snapshot]).fetchone()
    return msgspec.json.decode(row[0], type=list[Score]) if row else []


def oldest_pending(db: Database, limit: int) -> dict[Work, int]:
    """With their numbers of comments."""
    query = "select id, wanted_model, size from snapshots where queued_at is not null order by queued_at limit ?"
    return {Work(snapshot, model): size for snapshot, model, size in db.execute(query, [limit])}


def backlog(db: Database, until: float = float("inf")) -> Backlog:
    query = "select count(*), coalesce(sum(size), 0), min(queued_at) from snapshots where queued_at <= ?"
    threads, comments, oldest = db.execute(query, [until]).fetchone()
    return Backlog(threads, comments, time.time() - oldest if threads else 0)


def record_scores(db: Database, snapshot: int, wanted: str, model: str, scores: bytes) -> None:
    """Does nothing for a snapshot that is already scored, deleted, or waiting for another model by now."""
    query = """update snapshots set queued_at = null, model = ?
        where id = ? and wanted_model = ? and queued_at is not null returning size"""
    for (size,) in db.execute(query, [model, snapshot, wanted]).fetchall():
        msgspec.json.decode(scores, type=list[Score])  # damaged scores must leave the snapshot pending
        db.execute("insert or replace into snapshot_scores values (?, ?)", [snapshot, scores])
        counters.add(db, counters.SCORED, size)


def _sign(secret: str, content: bytes) -> str:
    return hmac.digest(secret.encode(), content, "sha256")[:16].hex()


def _lookup(db: Database, secret: str, key: str) -> Snapshot | None:
    query = """select s.id, s.thread, t.site, s.size, s.seen_at, s.queued_at, s.wanted_model, s.model,
            not exists (select 1 from snapshot_pages where snapshot = s.id)
        from snapshots s join threads t on t.id = s.thread where key_hash = ?"""
    row = db.execute(query, [_sign(secret, key.encode())]).fetchone()
    return Snapshot(*row) if row else None


def _queue(db: Database, snapshot: int, site: str) -> None:
    query = "update snapshots set queued_at = ?, wanted_model = ?, model = null where id = ?"
    db.execute(query, [time.time(), serving_version(db, site), snapshot])


def _report_votes(db: Database, reader: int, thread: Thread, rows: dict[str, int]) -> None:
    settled = time.time() - DAY  # younger counts move the badge, but are not yet labels
    changed = db.conn.executemany(
        """insert into vote_reports (comment, reader, likes, dislikes) values (?, ?, ?, ?)
        on conflict do update set likes = excluded.likes, dislikes = excluded.dislikes
        where likes is not excluded.likes or dislikes is not excluded.dislikes""",
        [
            (rows[comment.id], reader, comment.likes, comment.dislikes)
            for comment in thread.comments
            if comment.time is not None
            and comment.time <= settled
            and (comment.likes, comment.dislikes) != (None, None)
        ],
    )
    counters.add(db, counters.EVIDENCE, changed.rowcount)
