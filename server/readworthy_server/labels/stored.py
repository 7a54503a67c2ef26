"""A stored thread as the engine's records."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlite_utils import Database

from readworthy_server.errors import NotFoundError
from readworthy_server.labels.votes import Votes, thread_votes
from readworthy_worker.records import Comment, Thread


@dataclass(slots=True)
class StoredThread:
    heading: Thread  # without comments
    comments: dict[int, Comment]  # every version of each, by row
    imported: set[int]
    picks: dict[int, bool]

    def thread_of(self, rows: list[int]) -> Thread:
        return replace(self.heading, comments=[self.comments[row] for row in rows])


def read_thread(db: Database, thread: int, reported: Mapping[int, Votes]) -> StoredThread:
    """Imported vote counts are final; `reported` fills in the others."""
    query = "select site, thread_id, coalesce(title, ''), coalesce(text, ''), time from threads where id = ?"
    if not (heading := db.execute(query, [thread]).fetchone()):
        raise NotFoundError(f"there is no thread {thread}")
    stored = StoredThread(Thread([], *heading), {}, set(), {})
    rows = db.execute(
        """select id, comment_id, text, parent_id, author, by_op, time, likes, dislikes, imported, editor_pick
        from comments where thread = ? order by id""",
        [thread],
    )
    for row, comment_id, text, parent_id, author, by_op, time, likes, dislikes, imported, pick in rows:
        if likes is None and dislikes is None:
            likes, dislikes = reported.get(row, (None, None))
        by_op = None if by_op is None else bool(by_op)
        stored.comments[row] = Comment(comment_id, text, parent_id, author, by_op, time, likes, dislikes)
        if imported:
            stored.imported.add(row)
        if pick is not None:
            stored.picks[row] = bool(pick)
    return stored


def load_thread(db: Database, thread: int) -> tuple[Thread, list[int]]:
    """The latest version of each comment, with its best-known votes, and the comments' rows."""
    stored = read_thread(db, thread, thread_votes(db, thread))
    rows = list({comment.id: row for row, comment in stored.comments.items()}.values())
    return stored.thread_of(rows), rows
