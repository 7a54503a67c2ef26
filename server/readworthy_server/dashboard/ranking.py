"""A thread's comments beside their badges. Scoring goes through the workers, exactly as for a reader's page."""

import math
from dataclasses import dataclass

import msgspec

from readworthy_server import limits
from readworthy_server.api.context import current_store, wake_dispatcher
from readworthy_server.badges import Badge, badges_of
from readworthy_server.errors import ConflictError, NotFoundError
from readworthy_server.labels import load_thread
from readworthy_server.store import snapshots
from readworthy_worker.records import Comment, Thread

_SECRET = "dashboard"  # stands where a reader's token would; no token can equal it


@dataclass(slots=True)
class Entry:
    row: int
    position: int  # in the thread, from 1
    comment: Comment
    badge: Badge
    picked: bool


def submit(thread: Thread) -> str:
    key = snapshots.submit(current_store(), _SECRET, thread, None, None)
    wake_dispatcher()
    return key


def submit_stored(thread: int) -> str:
    db = current_store().db
    if db.execute(
        "select 1 from comments where thread = ? limit 1 offset ?", [thread, limits.THREAD_COMMENTS]
    ).fetchone():
        raise ConflictError(f"this thread has over {limits.THREAD_COMMENTS:,} comments; use `readworthy score FILE`")
    return submit(load_thread(db, thread)[0])


def find_snapshot(key: str) -> snapshots.Snapshot:
    try:
        return snapshots.find_current(current_store(), _SECRET, key)
    except NotFoundError:
        raise NotFoundError("that ranking has expired; open the thread, or paste it, again") from None


def entries_of(snapshot: snapshots.Snapshot) -> list[Entry]:
    """In the thread's own order. There are none while it waits to be scored."""
    with current_store().read() as db:
        if snapshot.queued_at is not None or not (page := snapshots.page_of(db, snapshot.id)):
            return []
        comments = msgspec.json.decode(page, type=Thread).comments
        rows = snapshots.members_of(db, snapshot.id)
        badges = {badge.id: badge for badge in badges_of(db, snapshot)}
        picks = {
            row for (row,) in db.execute("select id from comments where thread = ? and editor_pick", [snapshot.thread])
        }
    return [
        Entry(rows[comment.id], position, comment, badges[comment.id], rows[comment.id] in picks)
        for position, comment in enumerate(comments, 1)
        if comment.id in badges
    ]


def best_first(entries: list[Entry], score: str) -> list[Entry]:
    """Comments without that score come last."""

    def place(entry: Entry) -> float:
        value: float | None = getattr(entry.badge, score)
        return math.inf if value is None else -value

    return sorted(entries, key=place)
