"""A fixed list of one family's features, learned from some batches and applied to any other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from readworthy_worker.features.batch import Batch, describe
from readworthy_worker.features.families import family_named
from readworthy_worker.features.key_index import KeyIndex
from readworthy_worker.text.arrays import Ints, Keys, owners
from readworthy_worker.text.tokens import Tokens, tally

BLOCK_ROWS = 3000  # a huge thread is looked up in parts, since its n-grams take far more memory than its tokens


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Plain data: column `i` is the feature with key `keys[i]`, called `names[i]`."""

    family: str
    keys: Keys
    names: list[str]

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def fit(
        cls,
        family: str,
        batches: Sequence[Batch],
        min_comments: int = 1,
        min_threads: int = 1,
        max_size: int | None = None,
    ) -> "Vocabulary":
        """The features that enough comments and threads use, those in the most comments first."""
        keys, comments, threads = _count(family, batches)
        kept = np.flatnonzero((comments >= min_comments) & (threads >= min_threads) & (keys != 0))
        keys = keys[kept[np.argsort(-comments[kept], kind="stable")[:max_size]]]
        return cls(family, keys, _names(family, keys, batches))

    def select(self, columns: Ints | Sequence[int]) -> "Vocabulary":
        chosen = np.asarray(columns, np.intp)
        return Vocabulary(self.family, self.keys[chosen], [self.names[column] for column in chosen.tolist()])

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    def transform(self, batch: Batch) -> "csr_array[np.float32]":
        """A row for each comment and a column for each feature."""
        if len(batch) <= BLOCK_ROWS:
            return self._transform(batch.own)
        blocks = (batch.own.rows(first, first + BLOCK_ROWS) for first in range(0, len(batch), BLOCK_ROWS))
        return vstack([self._transform(block) for block in blocks], format="csr")

    def _transform(self, tokens: Tokens) -> "csr_array[np.float32]":
        family = family_named(self.family)(tokens)
        found, columns = self._index.find(family.keys)
        counts = tally(family.rows[found], columns, len(tokens), len(self))
        values = counts.data
        if family.value == "presence":
            values = np.ones(counts.nnz)
        elif family.value == "share":
            values = values / np.diff(tokens.starts)[owners(counts.indptr)]
        return csr_array((values.astype(np.float32), counts.indices, counts.indptr), shape=counts.shape)

    def transform_all(self, batches: Sequence[Batch]) -> "csr_array[np.float32]":
        """The rows of all the batches, in order."""
        if not batches:
            return self.transform(describe([]))
        return vstack([self.transform(batch) for batch in batches], format="csr")


_Counts = tuple[Keys, Ints, Ints]  # sorted keys, with how many comments and how many threads use each


def _count(family: str, batches: Sequence[Batch]) -> _Counts:
    parts: list[_Counts] = [(np.empty(0, np.uint64), np.empty(0, np.int32), np.empty(0, np.int32))]
    for batch in batches:
        occurrences = family_named(family)(batch.own)
        keys, columns = np.unique(occurrences.keys, return_inverse=True)
        by_comment = tally(occurrences.rows, columns, len(batch), len(keys))
        by_thread = tally(batch.thread[owners(by_comment.indptr)], by_comment.indices, len(batch.threads), len(keys))
        comments, threads = (np.bincount(used.indices).astype(np.int32) for used in (by_comment, by_thread))
        parts.append((keys, comments, threads))
        # Merging only when the new parts outweigh the merged one keeps the total work near linear.
        if sum(len(part[0]) for part in parts[1:]) > len(parts[0][0]):
            parts = [_merge(parts)]
    return _merge(parts)


def _merge(parts: list[_Counts]) -> _Counts:
    keys, comments, threads = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = np.argsort(keys, kind="stable")  # a merge sort, which profits from the sorted runs
    keys = keys[order]
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = keys[1:] != keys[:-1]
    firsts = np.flatnonzero(is_first)
    comments, threads = (np.add.reduceat(counts[order], firsts, dtype=np.int32) for counts in (comments, threads))
    return keys[firsts], comments, threads


def _names(family: str, keys: Keys, batches: Sequence[Batch]) -> list[str]:
    names = [""] * len(keys)
    unnamed = np.arange(len(keys))
    for batch in batches:
        if not len(unnamed):
            break
        occurrences = family_named(family)(batch.own)
        found, positions = KeyIndex(keys[unnamed]).find(occurrences.keys)
        example = np.full(len(unnamed), -1)
        example[positions] = found
        seen = example >= 0
        for column, name in zip(unnamed[seen].tolist(), occurrences.names(example[seen]), strict=True):
            names[column] = name
        unnamed = unnamed[~seen]
    return names
