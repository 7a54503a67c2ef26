"""Bringing a community's history into the store: read, stage, then merge in one transaction."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from readworthy_server.importers.merging import merge
from readworthy_server.importers.staging import staging
from readworthy_server.store.database import Store
from readworthy_server.tables.options import InputError, ReadOptions
from readworthy_server.tables.reading import TableReader
from readworthy_server.tables.schema import Row, describe_counts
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
        result = "Imported" if self.changed else "Nothing new: already had"
        return f"{result} {describe_counts(self.rows)} in {describe_counts({'threads': self.threads})}."


def import_paths(
    store: Store,
    paths: Iterable[Path | str | Source],
    options: ReadOptions | None = None,
    progress: Progress = lambda _stage, _share: None,
) -> Summary:
    """Import files and folders, all or nothing. Importing them again changes nothing."""
    sources, passed_over = find_sources(paths)
    notes = [f"{name} was passed over: it is not named after a table." for name in passed_over]
    sizes = [source.size for source in sources]
    total = sum(sizes)

    def rows_of(source: Source, done: int) -> Iterator[Row]:
        reader = TableReader(source, options or ReadOptions())
        if reader.kind:
            for count, row in enumerate(reader.rows(reader.kind)):
                if count % _ROWS_BETWEEN_REPORTS == 0:
                    share = min((done + source.bytes_read) / total, 1) if total else 0
                    progress(f"Reading {reader.kind.table}", _READING_SHARE * share)
                yield row
        notes.extend(reader.notes)

    starts = accumulate(sizes, initial=0)
    named_rows = [(source.name, rows_of(source, done)) for source, done in zip(sources, starts, strict=False)]
    summary = import_rows(store, named_rows, progress)
    summary.notes = notes
    return summary


def import_rows(
    store: Store, sources: list[tuple[str, Iterator[Row]]], progress: Progress, whole_history: bool = False
) -> Summary:
    """Import rows of any tables, in any order, under the names that errors should give for them.

    With `whole_history`, these are all of their questions' imported forecasts, and others are dropped.
    """
    summary = Summary()
    with staging(store) as stage:
        for name, rows in sources:
            summary.rows += stage.add(name, rows)
        if not summary.rows:
            raise InputError(f"there are no rows in {', '.join(dict(sources))}, so there is nothing to import")
        summary.threads = stage.finish()
        progress("Saving", _READING_SHARE)
        with store.write():
            summary.changed = merge(stage, whole_history)
    progress("Done", 1)
    return summary
