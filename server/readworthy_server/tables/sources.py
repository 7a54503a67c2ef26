"""Files, folders and streams, as lines of text within the limits."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from readworthy_server import limits
from readworthy_server.tables.options import InputError, quoted
from readworthy_server.tables.schema import TABLES

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json")
_BUFFER = 1 << 16
_RATIO_CHECKED_FROM = 4 * limits.MEBIBYTE
_LINE_COST = 20  # in characters, or millions of empty lines would be read before the ratio was reached
ROW_TOO_LONG = f"the row is longer than the limit of {limits.ROW_BYTES // limits.MEBIBYTE} MiB"


@dataclass
class Source:
    """A file or an open stream, plain or gzipped."""

    name: str
    content: Path | IO[bytes]
    bytes_read: int = 0

    @property
    def size(self) -> int:
        """Zero where it cannot be known."""
        return self.content.stat().st_size if isinstance(self.content, Path) else 0

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def named_table(self) -> str | None:
        """The table that the file's name ends on: ratings for `comments-ratings.csv`."""
        name = Path(self.name).name.lower()
        return max((table for table in TABLES if table in name), key=name.rfind, default=None)

    def lines(self, encoding: str) -> Iterator[str]:
        number = characters = 0
        try:
            with ExitStack() as stack:
                readline = self._open(stack, encoding).readline
                while line := readline(limits.ROW_BYTES + 1):
                    number += 1
                    characters += len(line) + _LINE_COST
                    if len(line) > limits.ROW_BYTES:
                        raise InputError.at(self.name, number, f"{ROW_TOO_LONG}; write one comment a line")
                    if characters > _RATIO_CHECKED_FROM and characters > limits.DECOMPRESSION_RATIO * self.bytes_read:
                        raise InputError(
                            f"{self.name} unpacks to more than {limits.DECOMPRESSION_RATIO} times its size; "
                            "if that is right, unpack it first"
                        )
                    yield line
        except UnicodeError as error:
            raise InputError(
                f"{self.name} is not {encoding.removesuffix('-sig').upper()} text ({_around(error)}); "
                "save it as UTF-8, or name its encoding, such as --encoding cp1252 or --encoding utf-16"
            ) from None
        except (gzip.BadGzipFile, zlib.error, EOFError):
            raise InputError(f"{self.name} is a damaged or incomplete gzip file; copy or download it again") from None

    def _open(self, stack: ExitStack, encoding: str) -> IO[str]:
        stream = stack.enter_context(self.content.open("rb")) if isinstance(self.content, Path) else self.content
        counted = io.BufferedReader(_Counted(stream, self), _BUFFER)
        start = counted.peek(4)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise InputError(f"{self.name} is a workbook or a zip file; save the sheet as CSV UTF-8, or unzip it")
        try:
            return io.TextIOWrapper(gzip.open(counted) if start.startswith(b"\x1f\x8b") else counted, encoding)
        except LookupError:
            raise InputError(f"there is no encoding {quoted(encoding)}; try utf-8, cp1252 or utf-16") from None


class _Counted(io.RawIOBase):
    """Counts the bytes taken from a stream, which a pipe cannot be asked for."""

    def __init__(self, stream: IO[bytes], source: Source) -> None:
        self._stream, self._source = stream, source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._source.bytes_read += len(data)
        return len(data)


def _around(error: UnicodeError) -> str:
    if isinstance(error, UnicodeDecodeError):
        return f"at {quoted(error.object[max(error.start - 20, 0) : error.end + 5])}"
    return str(error)


def find_sources(paths: Iterable[Path | str | Source]) -> tuple[list[Source], list[str]]:
    """The files to read, and those passed over because others in their folder are named after a table."""
    sources, passed_over = [], []
    for path in paths:
        if isinstance(path, Source):
            sources.append(path)
        elif Path(path).is_dir():
            found = _table_files(Path(path))
            named = [source for source in found if source.named_table]
            sources += named or found
            passed_over += [source.name for source in found if named and not source.named_table]
        elif Path(path).exists():
            sources.append(Source(str(path), Path(path)))
        else:
            raise InputError(f"there is no file or folder {path}; check the path")
    return sources, passed_over


def _table_files(folder: Path) -> list[Source]:
    visible = (
        Source(str(path), path)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    )
    if not (found := [source for source in visible if source.suffix in _SUFFIXES]):
        raise InputError(f"{folder} holds no CSV or JSON Lines files; expected one such as comments.csv")
    return found
