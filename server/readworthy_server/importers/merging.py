"""From the stage into the store, under the write lock: threads, comments, readers and questions.

An imported value replaces the stored one, and an unknown value leaves it alone.
"""

import json
import time
from collections.abc import Iterable

from sqlite_utils import Database

from readworthy_server.importers.merging_evidence import SAME_MOMENT, merge_evidence
from readworthy_server.importers.staging import COMMENT_VALUES, Stage
from readworthy_server.store import counters
from readworthy_server.tables.options import quoted

_SAME_ID = """from new_threads t cross join new_comments n on n.thread = t.key
    cross join comments c on c.thread = t.row and c.comment_id = n.comment_id"""


def merge(stage: Stage, whole_history: bool) -> int:
    """How many stored rows were added or altered."""
    changed = _threads(stage.db) + _comments(stage.db) + _readers(stage.db) + _questions(stage)
    _find_mentioned_comments(stage)
    changed += merge_evidence(stage, whole_history)
    counters.add(stage.db, counters.EVIDENCE, changed)
    return changed


def _where_known(names: Iterable[str], new: str, old: str) -> dict[str, str]:
    values = {name: f"coalesce({new}.{name}, {old}.{name})" for name in names}
    for name in values.keys() & {"time", "opened", "closed", "resolved"}:
        values[name] = f"iif(abs({new}.{name} - {old}.{name}) < {SAME_MOMENT}, {old}.{name}, {values[name]})"
    return values


def _assign(values: dict[str, str], table: str, sources: str = "") -> str:
    """The clauses of an update that leaves equal rows untouched, and so uncounted."""
    old, new = ", ".join(f"{table}.{name}" for name in values), ", ".join(values.values())
    return f"set ({', '.join(values)}) = ({new}) {sources} where ({old}) is not ({new})"


def _threads(db: Database) -> int:
    values = _where_known(("url", "title", "time", "text"), "excluded", "threads")
    values["imported"] = "max(threads.imported, excluded.imported)"
    changed = db.execute(
        f"""insert into threads (site, thread_id, url, title, time, text, imported, seen_at)
        select site, thread_id, url, title, time, text,
            coalesce(imported, (select imported from threads where site = n.site and thread_id = n.thread_id), 1), ?
        from new_threads n where true order by key
        on conflict do update {_assign(values, "threads")}""",
        [time.time()],
    ).rowcount
    db.execute(
        """update new_threads as n
        set row = (select id from threads t where t.site = n.site and t.thread_id = n.thread_id)"""
    )
    return changed


def _comments(db: Database) -> int:
    """As with a page's comments, the same text or a small edit of it shares a row, and a rewrite gets another."""
    db.execute(f"insert or ignore into matches select n.key, c.id {_SAME_ID} where c.text_hash = n.text_hash")
    db.execute(
        f"""insert or ignore into matches select n.key, c.id {_SAME_ID}
        where n.key not in (select key from matches) and is_small_edit(c.text, n.text) order by c.id"""
    )
    values = _where_known(("text_hash", "text", *COMMENT_VALUES), "n", "comments")
    values["imported"] = "max(comments.imported, n.imported)"
    # Likes and dislikes are one observation: an old count must not outlive its partner.
    values["dislikes"] = "iif(n.likes is null, coalesce(n.dislikes, comments.dislikes), n.dislikes)"
    sources = "from matches m cross join new_comments n using (key)"
    changed = db.execute(f"update comments {_assign(values, 'comments', sources)} and id = m.row").rowcount
    names = ("comment_id", "text_hash", "text", "imported", *COMMENT_VALUES)
    added = db.execute(
        f"""insert into comments (thread, {", ".join(names)})
        select t.row, {", ".join(f"n.{name}" for name in names)}
        from new_comments n cross join new_threads t on t.key = n.thread
        where n.key not in (select key from matches) order by n.key on conflict do nothing"""
    )
    return changed + added.rowcount


def _readers(db: Database) -> int:
    """A user is a paired reader if an export named them so; otherwise their name belongs to one site."""
    now = time.time()
    changed = db.execute(
        """insert into readers (role, name, pseudonym, created_at)
        select 'reader', coalesce(name, ''), user, ? from users where paired order by key on conflict do nothing""",
        [now],
    ).rowcount
    db.execute("update users set row = (select id from readers where pseudonym = user)")
    changed += db.execute(
        """insert into readers (role, site, name, created_at)
        select 'imported', site, user, ? from users where row is null order by key on conflict do nothing""",
        [now],
    ).rowcount
    db.execute(
        """update users set row = (
            select id from readers r where role = 'imported' and r.site = users.site and r.name = users.user
        ) where row is null"""
    )
    banned = "update readers set banned_at = banned from users where id = row and banned and banned_at is null"
    return changed + db.execute(banned).rowcount


def _questions(stage: Stage) -> int:
    db = stage.db
    for place, old, new in db.execute(
        """select place, q.options, n.options
        from new_questions n join new_threads t on t.key = n.thread join questions q on q.thread = t.row
        where q.options is not n.options and (
            q.outcome is not null and n.outcome is null
            or exists (select 1 from forecasts f where f.thread = t.row)
            or exists (select 1 from comments c join readings on comment = c.id where c.thread = t.row)
        )"""
    ).fetchall():
        if not _keeps_meaning(json.loads(old or "null"), json.loads(new or "null")):
            stored = f"options {quoted(json.loads(old))}" if old else "yes or no"
            raise stage.error(
                place,
                f"this thread already has forecasts or an outcome for {stored}; "
                "list the same options first and in that order, or remove the question in the dashboard",
            )

    names = ("title", "text", "fold_group", "opened", "closed", "resolved", "market")
    values = _where_known(names, "excluded", "questions")
    values["options"] = "excluded.options"
    values["outcome"] = "iif(excluded.annulled, null, coalesce(excluded.outcome, questions.outcome))"
    values["annulled"] = "excluded.annulled or questions.annulled and excluded.outcome is null"
    return db.execute(
        f"""insert into questions (thread, options, outcome, annulled, {", ".join(names)})
        select t.row, options, outcome, coalesce(annulled, 0), {", ".join(f"n.{name}" for name in names)}
        from new_questions n join new_threads t on t.key = n.thread where true
        on conflict do update {_assign(values, "questions")}"""
    ).rowcount


def _keeps_meaning(old_options: list[str] | None, new_options: list[str] | None) -> bool:
    """Stored probabilities go by position, so options may be reworded or added at the end, but not moved."""
    old, new = ([name.casefold() for name in options or ("no", "yes")] for options in (old_options, new_options))
    if new[: len(old)] == old:
        return True
    moved = any(name in new and name != now for name, now in zip(old, new, strict=False))
    return bool(old_options and new_options) and len(new) >= len(old) and not moved


def _find_mentioned_comments(stage: Stage) -> None:
    """Evidence is about the text that came with it, or else the latest that was imported, or else the first seen."""
    stage.db.execute(
        """update mentions as m set row = coalesce(
            (
                select c.id from new_comments n cross join comments c
                    on c.thread = t.row and c.comment_id = n.comment_id and c.text_hash = n.text_hash
                where n.thread = m.thread and n.comment_id = m.comment_id and n.version = m.version
            ),
            (
                select id from comments c where c.thread = t.row and c.comment_id = m.comment_id and m.version > 0
                    and m.version = (
                        select count(*) from comments
                        where thread = c.thread and comment_id = c.comment_id and id <= c.id
                    )
            ),
            (
                select id from comments c where c.thread = t.row and c.comment_id = m.comment_id and m.version = 0
                order by iif(imported, -id, id) limit 1
            )
        ) from new_threads t where t.key = m.thread"""
    )
    query = """select place, comment_id, thread_id, site from mentions m join new_threads t on t.key = m.thread
        where m.row is null order by place limit 1"""
    for place, comment_id, thread_id, site in stage.db.execute(query).fetchall():
        raise stage.error(
            place,
            f"there is no comment {quoted(comment_id)} in thread {quoted(thread_id)} of site {quoted(site)}; "
            "import the comments with this file or before it",
        )
