"""Texts to token numbers. Chunks between spaces repeat endlessly, so each is split once and then looked up."""

import struct
import threading
from collections.abc import Sequence

import numpy as np

from readworthy_worker.text.arrays import starts_of
from readworthy_worker.text.splitting import Kind, split
from readworthy_worker.text.tokens import Tokens
from readworthy_worker.text.words import PROPERTIES, Words, properties_of

MAX_CACHED = 400_000  # chunks and tokens together: about 80 MB
_MAX_CACHED_CHUNK_LENGTH = 40
_ID = struct.Struct("=i")


class _Cache(dict[str, bytes]):
    """Maps a chunk to its tokens' numbers, packed, so that joining bytes builds a whole text's array."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[str, Kind], bytes] = {}
        self.tokens: list[tuple[str, Kind]] = []
        self.table = np.empty(0, PROPERTIES)
        self.described = 0

    def __missing__(self, chunk: str) -> bytes:
        packed = b"".join([self.numbers.get(token) or self._add(token) for token in split(chunk)])
        if len(chunk) <= _MAX_CACHED_CHUNK_LENGTH:
            self[chunk] = packed
        return packed

    def _add(self, token: tuple[str, Kind]) -> bytes:
        self.tokens.append(token)
        number = self.numbers[token] = _ID.pack(len(self.tokens) - 1)
        return number

    def describe_new_tokens(self) -> None:
        count = len(self.tokens)
        if count > len(self.table):
            self.table = np.concatenate([self.table, np.empty(count, PROPERTIES)])
        if count > self.described:
            self.table[self.described : count] = properties_of(self.tokens[self.described :])
            self.described = count


class Tokenizer:
    """Safe to share between threads. Its cache starts afresh once it holds more than `max_cached` entries."""

    def __init__(self, max_cached: int = MAX_CACHED) -> None:
        self.max_cached = max_cached
        self._cache = _Cache()
        self._lock = threading.Lock()

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        """A row of tokens for each text, which `structure.separate` has prepared."""
        with self._lock:
            cache = self._cache
            look_up, join = cache.__getitem__, b"".join
            rows = [join(map(look_up, text.split())) for text in texts]
            cache.describe_new_tokens()
            numbers = np.frombuffer(join(rows), np.int32).astype(np.intp)

            # The batch gets a table of its own, so that it outlives the cache and holds only what it uses.
            present = np.zeros(len(cache.tokens), np.bool_)
            present[numbers] = True
            used = np.flatnonzero(present)
            local = np.empty(len(present), np.intp)
            local[used] = np.arange(len(used))
            words = Words.from_table([cache.tokens[number][0] for number in used.tolist()], cache.table.take(used))
            if len(cache) + len(cache.tokens) > self.max_cached:
                self._cache = _Cache()
        return Tokens(words, local[numbers], starts_of(map(len, rows)) // _ID.size)


shared_tokenizer = Tokenizer()
