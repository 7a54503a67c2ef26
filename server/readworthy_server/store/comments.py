"""Threads, and the comment rows on which evidence pools."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein
from sqlite_utils import Database

from readworthy_worker.records import Comment, Thread

SMALL_EDIT_SHARE = 0.1
SMALL_EDIT_CHARACTERS = 300
VERSIONS_COMPARED = 5


def text_hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def is_small_edit(old: str, new: str) -> bool:
    allowed = min(int(SMALL_EDIT_SHARE * max(len(old), len(new))), SMALL_EDIT_CHARACTERS)
    return Levenshtein.distance(old, new, score_cutoff=allowed) <= allowed


def save_thread(db: Database, thread: Thread, url: str | None) -> int:
    """The thread's row. A page fills in what is missing and never overwrites."""
    [(row,)] = db.execute(
        """insert into threads (site, thread_id, url, title, text, time, seen_at) values (?, ?, ?, ?, ?, ?, ?)
        on conflict do update set seen_at = excluded.seen_at, url = coalesce(url, excluded.url),
            title = coalesce(title, excluded.title), text = coalesce(text, excluded.text),
            time = coalesce(time, excluded.time)
        returning id""",
        [thread.site, thread.thread_id, url, thread.title or None, thread.text or None, thread.time, time.time()],
    )
    return int(row)


def pool_comments(db: Database, thread: int, comments: Sequence[Comment]) -> dict[str, int]:
    """Each comment's row by its id, made where neither its text nor a small edit of it is stored."""
    versions: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for row, comment_id, hashed in db.execute(
        "select id, comment_id, text_hash from comments where thread = ?", [thread]
    ):
        versions[comment_id][hashed] = row

    rows, new = {}, []
    for comment in comments:
        hashed, known = text_hash(comment.text), versions.get(comment.id)
        if known and (row := known.get(hashed) or _lightly_edited(db, sorted(known.values()), comment.text)):
            rows[comment.id] = row
        else:
            new.append(
                (
                    thread,
                    comment.id,
                    hashed,
                    comment.parent_id,
                    comment.author,
                    comment.by_op,
                    comment.time,
                    comment.text,
                )
            )

    last = db.execute("select coalesce(max(id), 0) from comments").fetchone()[0]
    db.conn.executemany(
        """insert into comments (thread, comment_id, text_hash, parent_id, author, by_op, time, text)
        values (?, ?, ?, ?, ?, ?, ?, ?)""",
        new,
    )
    rows.update(db.execute("select comment_id, id from comments where id > ?", [last]))
    return rows


def _lightly_edited(db: Database, rows: list[int], text: str) -> int | None:
    for row in rows[:VERSIONS_COMPARED]:
        if is_small_edit(db.execute("select text from comments where id = ?", [row]).fetchone()[0], text):
            db.execute("update comments set varies = 1 where id = ?", [row])
            return row
    return None
