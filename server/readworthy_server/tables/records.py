"""Lines of CSV or JSON, as numbered records that still have the file's own names and spellings."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sized
from itertools import chain, islice
from typing import Any

import msgspec

from readworthy_server import limits
from readworthy_server.tables.options import InputError, quoted
from readworthy_server.tables.sources import ROW_TOO_LONG, Source
from readworthy_server.tables.spreadsheets import unguard

Record = dict[str, Any]
Records = Iterator[tuple[int, Record | str]]  # a string is a line of JSON, left for `decode_line` or a shortcut

_HEADER_WITHIN = 30  # lines
_LONGEST_HEADER = 100_000
_SEPARATORS = ",;\t|"
_FENCE = "```"  # around text copied from a page of documentation
_JSON_OBJECT = re.compile(r"\s*(?:```.*\s*)?\{")
_JSON_ARRAY = re.compile(r"\s*\[\s*[{\]]")
_decode = msgspec.json.Decoder(dict).decode


def read_records(source: Source, encoding: str, is_field: Callable[[str], bool]) -> tuple[Records, bool]:
    """The records, and whether they come from CSV."""
    lines = source.lines(encoding)
    head = list(islice(lines, _HEADER_WITHIN))
    start, everything = "".join(line[:100] for line in head), chain(head, lines)
    if _JSON_ARRAY.match(start):
        return _json_array(source.name, everything), False
    if _JSON_OBJECT.match(start) or source.suffix in (".jsonl", ".ndjson"):
        return enumerate(everything, 1), False
    return _csv(source.name, everything, *_find_header(head, is_field), is_field), True


def decode_line(name: str, number: int, line: str) -> Record:
    """Empty for an empty line."""
    try:
        record: Record = _decode(line)
    except (ValueError, RecursionError, msgspec.DecodeError):
        if not line.strip() or line.startswith(_FENCE):
            return {}
        record = _object(name, number, _lenient_json(name, number, line))
    _check_width(name, number, record)
    return record


def _json_array(name: str, lines: Iterator[str]) -> Records:
    text = bytearray()
    for line in lines:
        text += line.encode(errors="replace")
        if len(text) > limits.REQUEST_BYTES:
            raise InputError(f"{name} is one JSON array, too large to stream; convert it with jq -c '.[]'")
    for number, item in enumerate(_lenient_json(name, 1, text.decode()), 1):
        _check_width(name, number, _object(name, number, item))
        yield number, item


def _lenient_json(name: str, number: int, text: str) -> Any:
    """Python's parser takes what Python writes and msgspec refuses: NaN and lone surrogates."""
    try:
        return json.loads(text.lstrip("\ufeff"), strict=False)
    except json.JSONDecodeError as error:
        place = quoted(error.doc[max(error.pos - 20, 0) : error.pos + 20].strip())
        problem = f"the JSON is broken near {place} ({error.msg}); write one whole object a line"
        raise InputError.at(name, number + error.doc.rstrip().count("\n", 0, error.pos), problem) from None
    except (ValueError, RecursionError):
        problem = "the JSON is nested too deeply or has an endless number; write one flat object a line"
        raise InputError.at(name, number, problem) from None


def _object(name: str, number: int, item: object) -> Record:
    if not isinstance(item, dict):
        raise InputError.at(name, number, 'this is not a JSON object; write it like {"id": "1", "text": "Hello"}')
    return item


def _check_width(name: str, number: int, fields: Sized) -> None:
    if len(fields) > limits.ROW_FIELDS:
        raise InputError.at(name, number, f"more than the limit of {limits.ROW_FIELDS:,} columns; remove unused ones")


def _find_header(head: list[str], is_field: Callable[[str], bool]) -> tuple[int, str]:
    """The line and separator that give the most known names; failing that, the most columns."""
    best, best_fit = (0, ","), (0, 0)
    for index, line in enumerate(head):
        for separator in _SEPARATORS:
            names = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True), [])
            known = sum(map(is_field, set(names[: limits.ROW_FIELDS])))
            if (fit := (known, 0 if known else len(names))) > best_fit:
                best, best_fit = (index, separator), fit
    return best


def _csv(name: str, lines: Iterator[str], skip: int, separator: str, is_field: Callable[[str], bool]) -> Records:
    number, row_size = skip, 0  # rows are numbered as a spreadsheet shows them

    def bounded() -> Iterator[str]:
        nonlocal row_size
        for line in islice(lines, skip, None):
            if (row_size := row_size + len(line)) > limits.ROW_BYTES:
                raise InputError.at(name, number + 1, f"{ROW_TOO_LONG}; look for a quote that is never closed")
            yield line

    csv.field_size_limit(limits.ROW_BYTES)
    header: list[str] = []
    try:
        for cells in csv.reader(bounded(), delimiter=separator, skipinitialspace=True, strict=True):
            number, row_size = number + 1, 0
            if not any(map(str.strip, cells)) or cells == header or cells == [_FENCE]:
                continue
            if not header:
                _check_width(name, number, header := cells)
                if twice := [column for column in set(header) if is_field(column) and header.count(column) > 1]:
                    raise InputError.at(name, number, f"two columns are named {quoted(min(twice))}; rename one")
                continue
            if len(cells) > len(header) and any(map(str.strip, cells[len(header) :])):
                problem = f"{len(cells)} cells under {len(header)} column names; put quotes around a cell"
                raise InputError.at(name, number, f"{problem} that contains {separator!r}")
            cells += [""] * (len(header) - len(cells))
            pairs = zip(header, cells, strict=False)
            yield (
                number,
                {column: (unguard(cell) if cell[0] == "'" else cell) if cell else None for column, cell in pairs},
            )
    except csv.Error:
        problem = (
            'a quote is not closed where its cell ends; put the whole cell in quotes, and write a quote in it as ""'
        )
        raise InputError.at(name, number + 1, problem) from None
