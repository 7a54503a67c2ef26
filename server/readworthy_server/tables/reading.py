"""The one reader of the import format: a source in, checked rows out, as a stream."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, count, islice
from typing import Any, TypeVar, cast

from readworthy_server.identity import canonical_site
from readworthy_server.tables import cells
from readworthy_server.tables.options import InputError, ReadOptions, quoted
from readworthy_server.tables.records import Record, decode_line, read_records
from readworthy_server.tables.schema import TABLES, CommentRow, Row, fields_of
from readworthy_server.tables.sources import Source
from readworthy_server.tables.tidy_comments import TIDY_FIELDS, TidyComments

R = TypeVar("R", bound=Row)

_NAMES_REMEMBERED = 1000
_NAMES_SHOWN = 12


def _plain(name: str) -> str:
    """`Thread ID`, `threadId` and `thread_id` are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


@cache
def _plain_fields(kind: type[Row]) -> dict[str, str]:
    return {_plain(field.column): field.column for field in fields_of(kind)}


def listed(names: Iterable[str]) -> str:
    shown = [quoted(name) for name in names]
    return ", ".join(shown[:_NAMES_SHOWN]) + (", ..." if shown[_NAMES_SHOWN:] else "")


@dataclass(slots=True)
class _Slot:
    """A field, with the last cell that it parsed: site, thread and title tend to repeat from row to row."""

    field: str
    parse: cells.Parser
    cell: object = None
    value: object = None


class TableReader:
    """Reads one source. `kind` is the table that it holds, or None if it has no rows."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._ignored: dict[str, None] = {}  # columns that had a value and are no field
        fields = {field.column for kind in TABLES.values() for field in fields_of(kind)}
        if unknown := options.columns.keys() - fields:
            raise InputError(f"--map: there is no field {listed(sorted(unknown))}; write FIELD=COLUMN, like text=Body")
        known = {_plain(name) for name in chain(fields, options.columns.values())}
        self._records, untyped = read_records(source, options.encoding, lambda name: _plain(name) in known)
        self.source, self.options = source, replace(options, untyped=untyped)
        self._first = next(self._decoded(), None)
        self._columns = list(self._first[1]) if self._first else []
        self._plain_columns = set(map(_plain, self._columns))
        self._mapping = {field: _plain(column) for field, column in options.columns.items()}
        self.kind = self._choose_table() if self._first else None

    @property
    def notes(self) -> list[str]:
        """What was passed over, once the rows have been read."""
        if not self._first:
            return [f"{self.source.name} has no rows."]
        if self._ignored:
            return [f"{self.source.name}: ignored {listed(self._ignored)}. To use one, pass --map FIELD=COLUMN."]
        return []

    def matches(self) -> dict[str, str]:
        """For each field that the file gives, its column."""
        kind = self.kind or CommentRow
        return {field: column for column in self._columns for field in self._feeds(kind, column)}

    def preview(self, rows: int) -> tuple[list[str], list[Record]]:
        """The file's own column names and its first records, unchecked. Call this instead of `rows`."""
        records = [record for _, record in islice(chain([self._first], self._decoded()), rows)] if self._first else []
        return list(dict.fromkeys(chain.from_iterable(records))), records

    def rows(self, kind: type[R], for_scoring: bool = False) -> Iterator[R]:
        """For scoring, a file needs no `thread_id`, and without an `id` column its rows are counted from 1."""
        if not self._first:
            return
        options = self.options
        defaults: dict[str, Any] = {"site": canonical_site(options.site)}
        if options.thread_id or for_scoring:
            defaults["thread_id"] = options.thread_id or ""
        counted = for_scoring and "id" not in self._present(kind)
        self._check_columns(kind, {*defaults, *(["id"] if counted else [])})
        tidy = kind is CommentRow and not counted and not options.columns and TIDY_FIELDS.issuperset(self._columns)
        shortcut = TidyComments(options, defaults["site"]).read if tidy else None

        plans: dict[str, list[_Slot]] = {}
        positions = count(1)
        for number, record in chain([self._first], self._records):
            if isinstance(record, str):
                if shortcut and (row := shortcut(number, record)):
                    yield cast(R, row)
                    continue
                record = decode_line(self.source.name, number, record)
            if record:
                values = {"number": number, **defaults}
                if counted:
                    values.update(id=str(next(positions)), id_is_number=True)
                yield self._row(kind, record, values, plans)

    def _decoded(self) -> Iterator[tuple[int, Record]]:
        for number, item in self._records:
            if record := decode_line(self.source.name, number, item) if isinstance(item, str) else item:
                yield number, record

    def _row(self, kind: type[R], record: Record, values: dict[str, Any], plans: dict[str, list[_Slot]]) -> R:
        number = values["number"]
        for column, cell in record.items():
            if cell is None:
                continue
            if (plan := plans.get(column)) is None:
                plan = self._plan(kind, column, plans)
            for slot in plan:
                if cell != slot.cell:
                    try:
                        slot.value, slot.cell = slot.parse(cell, self.options), cell
                    except (ValueError, OverflowError, RecursionError) as error:
                        raise self._bad_cell(number, slot.field, cell, error) from None
                if slot.value is not None:
                    values[slot.field] = slot.value
        if kind is CommentRow and "text" not in values:
            self._check_text(number, record)
        try:
            return kind(**values)
        except ValueError as error:
            raise InputError.at(self.source.name, number, error) from None
        except TypeError:
            missing = [field.name for field in fields_of(kind) if field.required and field.name not in values]
            raise self._missing(number, missing[0]) from None

    def _feeds(self, kind: type[Row], column: str) -> set[str]:
        """The fields that a column gives. A mapped column replaces the usual one, in the files that have it.

        A field that is mapped to nothing is not read.
        """
        name, own = _plain(column), _plain_fields(kind)
        if name and (mapped := {field for field, to in self._mapping.items() if to == name and field in own.values()}):
            return mapped
        if name == "commentid" and kind is CommentRow and "id" not in self._plain_columns:
            name = "id"
        instead = self._mapping.get(own.get(name, ""))
        return {own[name]} if name in own and instead != "" and instead not in self._plain_columns else set()

    def _present(self, kind: type[Row]) -> set[str]:
        return {field for column in self._columns for field in self._feeds(kind, column)}

    def _plan(self, kind: type[Row], column: str, plans: dict[str, list[_Slot]]) -> list[_Slot]:
        fed = self._feeds(kind, column)
        plan = [_Slot(field.name, field.parse) for field in fields_of(kind) if field.column in fed]
        if len(plans) < _NAMES_REMEMBERED:
            plans[column] = plan
            if not plan and column.strip():
                self._ignored[column] = None
        return plan

    def _choose_table(self) -> type[Row]:
        if self.options.table:
            return TABLES[self.options.table]
        fitting = [
            kind for kind in TABLES.values() if any(self._present(kind).issuperset(mark.split()) for mark in kind.marks)
        ]
        named = TABLES.get(self.source.named_table or "")
        return (named or CommentRow) if named in fitting or not fitting else fitting[0]

    def _check_columns(self, kind: type[Row], given: set[str]) -> None:
        present = self._present(kind) | given
        needed = [*(["text"] if kind is CommentRow else []), *(f.name for f in fields_of(kind) if f.required)]
        if missing := next((name for name in needed if name not in present), None):
            wanted = self.options.columns.get(missing, missing)
            other_cure = ", or pass --thread-id ID if it is all one thread" if missing == "thread_id" else ""
            raise InputError(
                f"{self.source.name}: {kind.table} need a column {quoted(wanted)}, but it has {listed(self._columns)}; "
                f"name the right one with --map {missing}=COLUMN{other_cure}"
            )

    def _check_text(self, number: int, record: Record) -> None:
        """A deleted comment has empty text, but a record with no such field is a mistake."""
        if not any("text" in self._feeds(CommentRow, column) for column in record):
            raise self._missing(number, "text")

    def _missing(self, number: int, name: str) -> InputError:
        cure = "fill it in, or remove the row if it is a note or a total"
        return InputError.at(self.source.name, number, f"{name} is missing; {cure}")

    def _bad_cell(self, number: int, name: str, cell: object, error: Exception) -> InputError:
        if isinstance(error, ValueError):
            return InputError.at(self.source.name, number, f"{name} {quoted(cell)} {error}")
        return InputError.at(self.source.name, number, f"{name} is too large or too deeply nested; correct it")
