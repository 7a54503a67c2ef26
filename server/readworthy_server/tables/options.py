"""What a user can say about a file that the file does not say itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from readworthy_server.errors import ReadworthyError


class InputError(ReadworthyError):
    """A file cannot be read as a table. The message names the place, the cause and the cure."""

    status = 422

    @classmethod
    def at(cls, source: str, row: int, problem: object) -> "InputError":
        return cls(f"{source}, row {row}: {problem}")


@dataclass(frozen=True)
class ReadOptions:
    table: str | None = None  # otherwise told from the file's name and columns
    columns: Mapping[str, str] = field(default_factory=dict)  # a field's name to the file's name for it
    site: str | None = None  # for rows that name none
    thread_id: str | None = None  # likewise
    encoding: str = "utf-8-sig"
    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None
    untyped: bool = False  # set by the reader for CSV, where a number and its text look the same


def quoted(value: object) -> str:
    """A value for a message: short, and with control characters escaped."""
    text = repr(value[:60] if isinstance(value, str) else value)
    return text if len(text) <= 60 else f"{text[:57]}..."
