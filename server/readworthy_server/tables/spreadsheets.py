"""CSV that is safe to open in a spreadsheet: no cell can become a formula."""

import csv
import json
import re
from collections.abc import Iterable
from typing import Protocol

# Apostrophes already there get one more, so that the guard can be taken off again.
_NEEDS_GUARD = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


def guard(text: str) -> str:
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text


def spreadsheet_cell(value: object) -> object:
    if isinstance(value, str):
        return guard(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return value


def write_csv(file: Writable, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Open a file for this with newline="", and as utf-8-sig so that Excel reads it as UTF-8."""
    # Quoting all text keeps a cell whole in a spreadsheet that splits on semicolons.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(guard, header))
    writer.writerows(map(spreadsheet_cell, row) for row in rows)
