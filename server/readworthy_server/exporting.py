"""Writing the store as tables of the import format, with everything that labels depend on."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import msgspec
from sqlite_utils import Database

from readworthy_server.errors import ConflictError, NotFoundError
from readworthy_server.identity import canonical_site
from readworthy_server.store.database import Store
from readworthy_server.tables import cells
from readworthy_server.tables.schema import TABLES, fields_of
from readworthy_server.tables.spreadsheets import write_csv
from readworthy_server.tables.times import format_time

Format = Literal["jsonl", "csv"]

_ON_SITE = "(:site is null or t.site = :site)"
_THREAD = "t.site, t.thread_id"
_USER = "iif(r.role = 'imported', r.name, r.pseudonym)"
_SAME_ID = "from comments other where other.thread = c.thread and other.comment_id = c.comment_id"
_VERSION = f"(select iif(count(*) > 1, sum(other.id <= c.id), null) {_SAME_ID})"  # only for a rewritten comment
_MENTION = f"c.comment_id, {_VERSION} as version"
_EVIDENCE_ON_COMMENTS = ("readings", "ratings", "tips", "vote_reports", "witnesses")


def _about_comments(table: str) -> str:
    return f"""from {table} e cross join comments c on c.id = e.comment cross join threads t on t.id = c.thread
        cross join readers r on r.id = e.reader where {_ON_SITE}"""


# Columns are named as in the import format. `size`, the question's number of options, is not written.
_SIZE = "(select coalesce(json_array_length(options), 2) from questions where thread = t.id) as size"
_QUERIES = {
    "comments": f"""select {_THREAD}, c.comment_id as id, {_VERSION} as version, parent_id, author, by_op, c.time,
            c.text, likes, dislikes, rating, raters, editor_pick, iif(c.imported, null, 1) as from_page,
            iif(c.id = first, t.title, null) as thread_title, iif(c.id = first, t.text, null) as thread_text,
            iif(c.id = first, t.time, null) as thread_time, iif(c.id = first, t.url, null) as thread_url
        from comments c cross join (select thread, min(id) as first from comments group by thread) using (thread)
            cross join threads t on t.id = c.thread
        where {_ON_SITE} order by c.id""",
    "questions": f"""select {_THREAD}, q.title, q.text, options, opened, closed, resolved,
            (select key from json_each(q.outcome) where value = 1) as outcome,
            iif(exists (select 1 from json_each(q.outcome) where value = 1), null, q.outcome) as outcome_probabilities,
            nullif(annulled, 0) as annulled, fold_group as "group", market
        from questions q join threads t on t.id = q.thread where {_ON_SITE} order by t.id""",
    "forecasts": f"""select {_THREAD}, {_USER} as user, e.time, probabilities, previous, {_MENTION},
            received_at as received, tip, {_SIZE}
        from forecasts e cross join threads t on t.id = e.thread left join readers r on r.id = e.reader
            left join comments c on c.id = e.comment
        where {_ON_SITE} order by e.id""",
    "readings": f"""select {_THREAD}, {_USER} as user, e.time, json_group_array(c.comment_id) as comment_ids,
            iif(count({_VERSION}), json_group_array(coalesce({_VERSION}, 0)), null) as versions,
            before, after, tip, {_SIZE}
        {_about_comments("readings")} group by t.id, r.id, e.time, import_key, before, after, tip order by min(e.id)""",
    "ratings": f"select {_THREAD}, {_MENTION}, {_USER} as user, stars, e.time, tip {_about_comments('ratings')}",
    "tips": f"select {_THREAD}, {_MENTION}, {_USER} as user, e.id as tip, e.time, chance {_about_comments('tips')}",
    "vote_reports": f"""select {_THREAD}, {_MENTION}, {_USER} as user, e.likes, e.dislikes
        {_about_comments("vote_reports")}""",
    "witnesses": f"select {_THREAD}, {_MENTION}, {_USER} as seen_by {_about_comments('witnesses')}",
    "readers": f"""select site, {_USER} as user, role != 'imported' as paired,
            iif(role = 'imported', null, name) as name, banned_at as banned
        from readers r where iif(role = 'imported', banned_at and (:site is null or site = :site), id in (
            {" union ".join(f"select reader {_about_comments(table)}" for table in _EVIDENCE_ON_COMMENTS)}
            union select reader from forecasts join threads t on t.id = thread where {_ON_SITE}
        )) order by id""",
}

_WRITERS: dict[cells.Parser, Callable[[Any], object]] = {
    cells.time: format_time,
    cells.truth: bool,
    **dict.fromkeys((cells.probabilities, cells.identifiers, cells.counts, cells.option_names), json.loads),
}


def export(
    store: Store,
    folder: Path,
    form: Format = "jsonl",
    site: str | None = None,
    progress: Callable[[str, float], None] = lambda _stage, _share: None,
) -> Counter[str]:
    """Write one file a table into a new or empty folder, all from one moment. Returns the rows written, by table."""
    if folder.exists() and any(folder.iterdir()):
        raise ConflictError(f"{folder} is not empty; name a new folder, so that two exports cannot get mixed")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(dir=folder, prefix=".partial") as partial, store.read() as db:
        for done, table in enumerate(_QUERIES):
            progress(f"Writing {table}", done / len(_QUERIES))
            rows = _rows(db, table, site and canonical_site(site), counts)
            if first := next(rows, None):
                _write(Path(partial, f"{table}.{form}"), form, list(first), chain([first], rows))
        if not counts:
            raise NotFoundError(
                f"there is nothing to export{f' for {site}' if site else ''}; import some comments first"
            )
        for file in Path(partial).iterdir():
            file.rename(folder / file.name)
    return counts


def _rows(db: Database, table: str, site: str | None, counts: Counter[str]) -> Iterator[dict[str, Any]]:
    cursor = db.execute(_QUERIES[table], {"site": site})
    names = [column[0] for column in cursor.description]
    parsers = {field.name: field.parse for field in fields_of(TABLES[table])}
    writers = [(name, _WRITERS[parsers[name]]) for name in names if parsers.get(name) in _WRITERS]
    for values in cursor:
        row = dict(zip(names, values, strict=True))
        size = row.pop("size", None)
        for name, write in writers:
            if row[name] is not None:
                row[name] = write(row[name])
                if size and parsers[name] is cells.probabilities:
                    row[name] += [0.0] * (size - len(row[name]))  # options that a market gained later
        counts[table] += 1
        yield row


def _write(path: Path, form: Format, header: list[str], rows: Iterable[dict[str, Any]]) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o600)
    if form == "csv":
        with os.fdopen(descriptor, "w", encoding="utf-8-sig", newline="") as text:
            write_csv(text, header, (row.values() for row in rows))
    else:
        with os.fdopen(descriptor, "wb") as file:
            for row in rows:
                known = {name: value for name, value in row.items() if value is not None}
                file.write(msgspec.json.encode(known) + b"\n")
