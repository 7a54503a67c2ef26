"""Rows wait in a private temporary database, so that reading them needs neither memory nor the write lock.

SQLite unlinks that database as it makes it, so even a killed import leaves nothing behind.
"""

import json
import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from sqlite_utils import Database

from readworthy_server.errors import UnavailableError
from readworthy_server.store.comments import is_small_edit, text_hash
from readworthy_server.store.database import Store
from readworthy_server.tables.options import InputError, quoted
from readworthy_server.tables.schema import (
    CommentRow,
    ForecastRow,
    QuestionRow,
    RatingRow,
    ReaderRow,
    ReadingRow,
    Row,
    ThreadRow,
    TipRow,
    VoteReportRow,
    WitnessRow,
)

ROWS_A_SOURCE = 1 << 40  # a row's `place` is its source's index times this, plus its number

_BATCH_ROWS = 2000
_BATCH_CHARACTERS = 4_000_000
_KEYS_REMEMBERED = 50_000
_NULL = math.nan  # SQLite stores it as null, and Python binds it several times faster than None

# `thread`, `user` and `mention` are keys here; `row` is filled in with the store's own id while merging.
_SCHEMA = """
    create table stage.new_threads (
        key integer primary key, site, thread_id, row integer, imported, url, title, time, text,
        unique (site, thread_id)
    );
    create table stage.users (
        key integer primary key, site, user, row integer, paired, name, banned, unique (site, user)
    );
    create table stage.mentions (
        key integer primary key, thread integer, comment_id text, version integer, place, row integer,
        unique (thread, comment_id, version)
    );
    create table stage.new_comments (
        key integer primary key, thread integer, comment_id text, version integer, place, clash,
        text_hash integer, parent_id, author, by_op, time, imported, likes, dislikes, rating, raters, editor_pick, text,
        unique (thread, comment_id, version)
    );
    create index stage.clashes on new_comments (clash) where clash is not null;
    create table stage.matches (key integer primary key, row integer unique);
    create table stage.new_questions (
        thread integer primary key, place, title, text, options, fold_group, opened, closed, resolved, outcome,
        annulled, market
    );
    create table stage.new_forecasts (
        thread integer, place, user integer, mention integer, time, received, probabilities, previous, tip text, hash
    );
    create table stage.new_readings (
        thread integer, place, user integer, mention integer, time, before, after, tip text, hash
    );
    create table stage.new_ratings (mention integer, user integer, stars, time, tip text, primary key (mention, user));
    create table stage.new_tips (
        mention integer, user integer, tip text, time, chance, row integer, primary key (mention, user, tip)
    );
    create table stage.new_vote_reports (mention integer, user integer, likes, dislikes, primary key (mention, user));
    create table stage.new_witnesses (mention integer, user integer);
"""

COMMENT_VALUES = ("parent_id", "author", "by_op", "time", "likes", "dislikes", "rating", "raters", "editor_pick")
_comment_values = attrgetter(*COMMENT_VALUES)

_INSERTS = {
    "heads": """update new_threads set imported = max(coalesce(imported, 0), ?2), url = coalesce(url, ?3),
        title = coalesce(title, ?4), time = coalesce(time, ?5), text = coalesce(text, ?6) where key = ?1""",
    "comments": f"""insert into new_comments
            (thread, comment_id, version, place, text_hash, text, imported, {", ".join(COMMENT_VALUES)})
        values ({", ".join("?" * (7 + len(COMMENT_VALUES)))})
        on conflict do update set clash = iif(is_small_edit(text, excluded.text), clash, excluded.place),
            text = excluded.text, text_hash = excluded.text_hash, imported = max(imported, excluded.imported),
            {", ".join(f"{name} = coalesce(excluded.{name}, {name})" for name in COMMENT_VALUES)}""",
    "questions": "insert or replace into new_questions values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    "forecasts": "insert into new_forecasts values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    "readings": "insert into new_readings values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    "ratings": """insert into new_ratings values (?, ?, ?, ?, ?)
        on conflict do update set stars = excluded.stars, time = excluded.time, tip = excluded.tip
        where coalesce(excluded.time >= time, true)""",
    "tips": "insert or replace into new_tips values (?, ?, ?, ?, ?, null)",
    "vote_reports": "insert or replace into new_vote_reports values (?, ?, ?, ?)",
    "witnesses": "insert into new_witnesses values (?, ?)",
    "readers": "update users set paired = ?2, name = ?3, banned = ?4 where key = ?1",
}
_KEYS = {
    "new_threads": "(site, thread_id) values (?, ?) on conflict do update set row = null",
    "users": "(site, user) values (?, ?) on conflict do update set row = null",
    "mentions": "(thread, comment_id, version, place) values (?, ?, ?, ?) on conflict do update set row = null",
}


@contextmanager
def staging(store: Store) -> Iterator["Stage"]:
    db = store.db
    db.conn.create_function("is_small_edit", 2, is_small_edit, deterministic=True)
    db.execute("attach '' as stage")
    try:
        db.conn.executescript(f"pragma stage.secure_delete = off; pragma stage.cache_size = -32000; {_SCHEMA}")
        db.execute("begin")
        yield Stage(db)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
            raise
        raise UnavailableError(f"nothing was imported ({error}); free some space, or point TMPDIR elsewhere") from error
    finally:
        db.rollback()
        db.execute("detach stage")


class Stage:
    def __init__(self, db: Database) -> None:
        self.db = db
        self._sources: list[str] = []
        self._keys: dict[tuple[object, ...], int] = {}
        self._batch: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._last_head: tuple[object, ...] = ()
        self._characters = 0

    def add(self, source: str, rows: Iterable[Row]) -> Counter[str]:
        start = len(self._sources) * ROWS_A_SOURCE
        self._sources.append(source)
        counts: Counter[str] = Counter()
        for count, row in enumerate(rows, 1):
            counts[row.table] += 1
            if isinstance(row, CommentRow):
                self._add_comment(row, start + row.number)
            else:
                self._batch[row.table] += self._values(row, start + row.number)
            if count % _BATCH_ROWS == 0 or self._characters > _BATCH_CHARACTERS:
                self._flush()
        self._flush()
        return counts

    def finish(self) -> int:
        """Check what can be checked without the store, and count the threads."""
        self.db.execute("commit")
        query = "select comment_id, place, clash from new_comments where clash is not null order by clash limit 1"
        for comment_id, first, clash in self.db.execute(query).fetchall():
            source, number = divmod(first, ROWS_A_SOURCE)
            raise self.error(
                clash,
                f"id {quoted(comment_id)} already names another text, in row {number} of {self._sources[source]}; "
                "give each comment its own id, or number the rewrites of one in a column `version`",
            )
        return int(self.db.execute("select count(*) from new_threads").fetchone()[0])

    def error(self, place: int, problem: str) -> InputError:
        source, number = divmod(place, ROWS_A_SOURCE)
        name = self._sources[source]
        return InputError.at(name, number, problem) if number else InputError(f"{name}: {problem}")

    def _add_comment(self, row: CommentRow, place: int) -> None:
        thread, imported = self._thread(row), int(not row.from_page)
        head = (thread, imported, row.thread_url, row.thread_title, row.thread_time, row.thread_text)
        if head != self._last_head:
            self._last_head = head
            self._batch["heads"].append(head)
            self._characters += len(row.thread_text or "")
        self._characters += len(row.text)
        hashed = text_hash(row.text)
        self._batch["comments"].append(
            (thread, row.id, row.version or 0, place, hashed, row.text, imported, *_comment_values(row))
        )

    def _values(self, row: Row, place: int) -> list[tuple[Any, ...]]:
        if isinstance(row, ReaderRow):
            return [(self._key("users", row.site, row.user), row.paired, row.name, row.banned)]
        assert isinstance(row, QuestionRow | ForecastRow | ReadingRow | RatingRow | TipRow | VoteReportRow | WitnessRow)
        thread = self._thread(row)
        if isinstance(row, QuestionRow):
            self._characters += len(row.text or "") + sum(map(len, row.options or ()))
            dates = (row.opened, row.closed, row.resolved)
            settled = (_json(row.outcome_probabilities), row.annulled, row.market)
            return [(thread, place, row.title, row.text, _json(row.options), row.group, *dates, *settled)]

        def mention(comment_id: str | None, version: int | None) -> int | None:
            return self._key("mentions", thread, comment_id, version or 0, place=place) if comment_id else None

        if isinstance(row, WitnessRow):
            return [(mention(row.comment_id, row.version), self._key("users", row.site, row.seen_by))]
        user = self._key("users", row.site, row.user) if row.user else None
        if isinstance(row, ReadingRow):
            read = dict.fromkeys(zip(row.comment_ids, row.versions or [0] * len(row.comment_ids), strict=True))
            self._characters += 100 * len(read)
            hashed = _content_hash(row.user, row.time, sorted(read), _trimmed(row.before), _trimmed(row.after))
            shared = (row.time, _json(row.before), _json(row.after), row.tip, hashed)
            return [(thread, place, user, mention(*comment), *shared) for comment in read]
        comment = mention(row.comment_id, row.version)
        if isinstance(row, ForecastRow):
            hashed = _content_hash(row.user, row.time, _trimmed(row.probabilities))
            move = (_json(row.probabilities), _json(row.previous))
            return [(thread, place, user, comment, row.time, row.received, *move, row.tip, hashed)]
        if isinstance(row, RatingRow):
            return [(comment, user, row.stars, row.time, row.tip)]
        if isinstance(row, TipRow):
            return [(comment, user, row.tip, row.time, row.chance)]
        return [(comment, user, row.likes, row.dislikes)]

    def _thread(self, row: ThreadRow) -> int:
        return self._key("new_threads", row.site, row.thread_id)

    def _key(self, table: str, *name: object, place: int | None = None) -> int:
        if (key := self._keys.get((table, name))) is None:
            if len(self._keys) >= _KEYS_REMEMBERED:
                self._keys.clear()
            values = name if place is None else (*name, place)
            [(found,)] = self.db.conn.execute(f"insert into {table} {_KEYS[table]} returning key", values)
            key = self._keys[table, name] = int(found)
        return key

    def _flush(self) -> None:
        for name, rows in self._batch.items():
            self.db.conn.executemany(
                _INSERTS[name], ([_NULL if each is None else each for each in row] for row in rows)
            )
        self._batch.clear()
        self._characters = 0


def _json(items: list[Any] | None) -> str | None:
    return json.dumps(items) if items else None


def _trimmed(probabilities: list[float] | None) -> str:
    """Without trailing zeros, so that a forecast stays the same one when its question gains an option."""
    return re.sub(r"( 0\.0)+$", "", " ".join(map(repr, probabilities or ())))


def _content_hash(user: str | None, time: float | None, *rest: object) -> int:
    # Halved, to leave room for numbering identical rows.
    return text_hash(repr((user, time and round(time, 3), *rest))) // 2
