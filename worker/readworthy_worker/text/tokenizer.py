"""Texts to token numbers. Chunks between spaces repeat endlessly, so each is split once and then looked up."""

import struct
import threading
from collections.abc import Sequence

import numpy as np

from readworthy_worker.text.arrays import starts_of
from readworthy_worker.text.splitting import MAX_TOKEN_LENGTH, Kind, easy_cut, split
from readworthy_worker.text.tokens import Tokens
from readworthy_worker.text.words import PROPERTIES, Words, properties_of

MAX_CACHED = 400_000  # chunks and tokens together: about 80 MB
_WORD = Kind.WORD  # an enum's attributes are slow to read
_ID = struct.Struct("=i")


class _Cache(dict[str, bytes]):
    """Maps a chunk to its tokens' numbers, packed, so that joining bytes builds a whole text's array."""

    def __init__(self) -> None:
        self.others: dict[tuple[str, Kind], bytes] = {}  # tokens that are not plain words, which are chunks themselves
        self.texts: list[str] = []
        self.kinds: list[Kind] = []
        self.table = np.empty(0, PROPERTIES)
        self.described = 0

    def __missing__(self, chunk: str) -> bytes:
        if len(chunk) > MAX_TOKEN_LENGTH:
            return self._split(chunk)  # long chunks seldom repeat, and would make the cache's size unbounded
        if chunk.isalpha():
            packed = self._add(chunk, _WORD)
        elif cut := easy_cut(chunk):
            packed = self[chunk[:cut]] + self[chunk[cut:]]
        else:
            packed = self._split(chunk)
        self[chunk] = packed
        return packed

    def _split(self, chunk: str) -> bytes:
        return b"".join([self._number(token) for token in split(chunk)])

    def _number(self, token: tuple[str, Kind]) -> bytes:
        if token[1] is _WORD and token[0].isalpha():
            return self[token[0]]
        if token not in self.others:
            self.others[token] = self._add(*token)
        return self.others[token]

    def _add(self, text: str, kind: Kind) -> bytes:
        self.texts.append(text)
        self.kinds.append(kind)
        return _ID.pack(len(self.texts) - 1)

    def describe_new_tokens(self) -> None:
        first, count = self.described, len(self.texts)
        if count > len(self.table):
            self.table = np.concatenate([self.table, np.empty(count, PROPERTIES)])
        if count > first:
            self.table[first:count] = properties_of(self.texts[first:], self.kinds[first:])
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
            present = np.zeros(len(cache.texts), np.bool_)
            present[numbers] = True
            used = np.flatnonzero(present)
            local = np.empty(len(present), np.intp)
            local[used] = np.arange(len(used))
            words = Words.from_table(list(map(cache.texts.__getitem__, used.tolist())), cache.table.take(used))
            if len(cache) + len(cache.texts) > self.max_cached:
                self._cache = _Cache()
        return Tokens(words, local[numbers], starts_of(map(len, rows)) // _ID.size)


shared_tokenizer = Tokenizer()
