"""Grouping more items than fit in memory."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import msgspec

from readworthy_server.errors import UnavailableError
from readworthy_server.limits import MEBIBYTE

MEMORY_BYTES = 48 * MEBIBYTE

Key = tuple[Any, ...]
Item = tuple[Any, ...]


class Spool:
    """Items by key. Past a budget they move to a private temporary database, which SQLite unlinks as it makes it."""

    def __init__(self) -> None:
        self._held: defaultdict[Key, list[Item]] = defaultdict(list)
        self._size = 0
        self._disk: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._disk:
            self._disk.close()

    def add(self, key: Key, item: Item, size: int) -> None:
        """`size` is roughly the bytes that the item takes in memory."""
        self._held[key].append(item)
        self._size += size
        if self._size > MEMORY_BYTES:
            self._spill()

    def drain(self) -> Iterator[tuple[Key, list[Item]]]:
        """Each key's items in the order added, in one or more consecutive parts.

        Keys that start alike come together, and whole numbers from 0 up come in their order.
        """
        if not self._disk:
            for key in sorted(self._held):
                yield key, self._held.pop(key)
            return
        self._spill()
        decode_key, decode_items = msgspec.msgpack.Decoder(Key).decode, msgspec.msgpack.Decoder(list[Item]).decode
        with _disk_errors():
            self._disk.execute("create index by_key on parts (key)")
            for key, items in self._disk.execute("select key, items from parts order by key, rowid"):
                yield decode_key(key), decode_items(items)

    def _spill(self) -> None:
        encode = msgspec.msgpack.encode
        with _disk_errors():
            if not self._disk:
                self._disk = sqlite3.connect("")
                self._disk.executescript("pragma secure_delete = off; create table parts (key blob, items blob)")
            parts = ((encode(key), encode(items)) for key, items in self._held.items())
            self._disk.executemany("insert into parts values (?, ?)", parts)
        self._held.clear()
        self._size = 0


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise UnavailableError(
            f"no room for a temporary file ({error}); free some, or point TMPDIR elsewhere"
        ) from error
