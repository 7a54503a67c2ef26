"""Bringing a community's history into the store: read, stage, then merge in one transaction."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from readworthy_server.importers.merging import merge
from readworthy_server.importers.staging import staging
from readworthy_server.store.database import Store
from readworthy_server.tables.options import InputError, ReadOptions
from readworthy_server.tables.reading import TableReader, listed
from readworthy_server.tables.schema import TABLES, Row
from readworthy_server.tables.sources import Source, find_sources

Progress = Callable[[str, float], None]  # what is being done, and the share of the whole that is finished

_READING_SHARE = 0.8
_ROWS_BETWEEN_REPORTS = 2000


@dataclass
class Summary:
    threads: int = 0
    rows: Counter[str] = field(default_factory=Counter)  # read, by table
    changed: int = 0  # stored rows that were added or altered
    notes: list[str] = field(default_factory=list)  # what was passed over

    def __str__(self) -> str:
        counts = ", ".join(_counted(self.rows[table], table) for table in TABLES if self.rows[table])
        result = "Imported" if self.changed else "Nothing new: already had"
        return f"{result} {counts} in {_counted(self.threads, 'threads')}."


def _counted(count: int, plural: str) -> str:
    return f"{count:,} {(plural[:-1] if count == 1 else plural).replace('_', ' ')}"


def import_paths(
    store: Store,
    paths: Iterable[Path | str | Source],
    options: ReadOptions | None = None,
    progress: Progress = lambda _stage, _share: None,
) -> Summary:
    """Import files and folders, all or nothing. Importing them again changes nothing."""
    sources, passed_over = find_sources(paths)
    notes = [f"{name} was passed over: it is not named after a table." for name in passed_over]
    total = sum(source.size for source in sources)

    def rows_of(source: Source) -> Iterator[Row]:
        reader = TableReader(source, options or ReadOptions())
        if reader.kind is None:
            notes.append(f"{source.name} has no rows.")
            return
        before = sum(other.bytes_read for other in sources if other is not source)
        for count, row in enumerate(reader.rows(reader.kind)):
            if count % _ROWS_BETWEEN_REPORTS == 0:
                share = min((before + source.bytes_read) / total, 1) if total else 0
                progress(f"Reading {reader.kind.table}", _READING_SHARE * share)
            yield row
        if reader.ignored:
            notes.append(f"{source.name}: ignored {listed(reader.ignored)}. To use one, pass --map FIELD=COLUMN.")

    summary = import_rows(store, {source.name: rows_of(source) for source in sources}, progress)
    summary.notes = notes
    return summary


def import_rows(
    store: Store, sources: dict[str, Iterable[Row]], progress: Progress = lambda _stage, _share: None
) -> Summary:
    """Import rows of any tables, in any order, under the names that errors should give for them."""
    summary = Summary()
    with staging(store) as stage:
        for name, rows in sources.items():
            summary.rows += stage.add(name, rows)
        if not summary.rows:
            raise InputError(f"there are no rows in {', '.join(sources)}; check that the export finished")
        summary.threads = stage.finish()
        progress("Saving", _READING_SHARE)
        with store.write():
            summary.changed = merge(stage)
    progress("Done", 1)
    return summary
