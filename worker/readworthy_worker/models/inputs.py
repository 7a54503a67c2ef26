"""Everything that a model may look at, by name. Training and scoring both build it here."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.sparse import csr_array, vstack

from readworthy_worker.context.copies import find_copies
from readworthy_worker.context.position import Position
from readworthy_worker.context.substance import find_substance
from readworthy_worker.features import Batch, Vocabulary
from readworthy_worker.text.arrays import Bools, Floats, Ints, starts_of

Columns = Mapping[str, Floats]
View = Literal["whole", "prose"]  # a comment's own text, or that without its filler


@dataclass(frozen=True)
class Inputs:
    """A row for each comment."""

    columns: Columns
    vocabularies: Mapping[str, Vocabulary]  # by family
    terms: Mapping[tuple[str, View], "csr_array[np.float32]"]  # by family and view, with its vocabulary's columns
    thread: Ints
    siblings: Ints
    source: Ints  # the row that a copy was taken from, or -1
    english: Bools

    def __len__(self) -> int:
        return len(self.thread)

    @classmethod
    def of(cls, batch: Batch, vocabularies: Mapping[str, Vocabulary], views: Collection[View]) -> "Inputs":
        position = Position(batch)
        copies = find_copies(batch, position)
        comments = [comment for thread in batch.threads for comment in thread.comments]
        prose, substance = find_substance(batch, copies)
        columns = batch.dense | position.features | substance
        columns["time"] = position.time
        columns["likes"] = _counts(comment.likes for comment in comments)
        columns["dislikes"] = _counts(comment.dislikes for comment in comments)
        columns["parent_obscurity"] = _parent_obscurity(batch, columns["likes"])
        texts = {"whole": batch, "prose": replace(batch, own=prose)}
        terms = {(name, view): known.transform(texts[view]) for name, known in vocabularies.items() for view in views}
        for matrix in terms.values():
            np.sqrt(matrix.data, out=matrix.data)  # a second use of anything tells less than the first
        return cls(columns, vocabularies, terms, batch.thread, position.siblings, copies.source, batch.english)

    @classmethod
    def joined(cls, parts: Sequence["Inputs"], threads: Sequence[int]) -> "Inputs":
        """The parts end to end, given how many threads each has."""
        first_rows, first_threads = starts_of(map(len, parts)), starts_of(threads)
        return cls(
            {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns},
            parts[0].vocabularies,
            {kind: vstack([part.terms[kind] for part in parts], format="csr") for kind in parts[0].terms},
            np.concatenate([part.thread + first_threads[n] for n, part in enumerate(parts)]),
            np.concatenate([part.siblings + first_rows[n] for n, part in enumerate(parts)]),
            np.concatenate([np.where(p.source < 0, -1, p.source + first_rows[n]) for n, p in enumerate(parts)]),
            np.concatenate([part.english for part in parts]),
        )

    def take(self, rows: Ints) -> "Inputs":
        """These rows, which must be whole threads in order."""
        place = np.full(len(self) + 1, -1)
        place[rows] = np.arange(len(rows))
        return Inputs(
            {name: column[rows] for name, column in self.columns.items()},
            self.vocabularies,
            {kind: matrix[rows] for kind, matrix in self.terms.items()},
            self.thread[rows],
            self.siblings[rows],
            place[self.source[rows]],
            self.english[rows],
        )

    def thread_total(self, values: Floats | Bools) -> Floats:
        """For each row, the sum over its thread."""
        return np.bincount(self.thread, values).astype(np.float64)[self.thread]

    def thread_mean(self, values: Floats) -> Floats:
        return self.thread_total(values) / np.bincount(self.thread)[self.thread]


def _counts(votes: Iterable[int | None]) -> Floats:
    """NaN where unknown."""
    return np.clip(np.array(list(votes), np.float64), 0, 1e9)


def _parent_obscurity(batch: Batch, likes: Floats) -> Floats:
    """How far a reply's parent lags the thread's best-liked comment, as a logarithm. Few read below such a parent."""
    fame = np.log1p(np.nan_to_num(likes))
    best = np.zeros(len(batch.threads))
    np.maximum.at(best, batch.thread, fame)
    return np.where(batch.parent >= 0, best[batch.thread] - fame[batch.parent], 0)


def united(vocabularies: Iterable[Vocabulary]) -> dict[str, Vocabulary]:
    """One vocabulary for each family that holds every feature of the given ones, in the order of their keys."""
    by_family: dict[str, list[Vocabulary]] = {}
    for vocabulary in vocabularies:
        by_family.setdefault(vocabulary.family, []).append(vocabulary)
    result = {}
    for family, parts in by_family.items():
        whole = Vocabulary(family, np.concatenate([p.keys for p in parts]), [n for p in parts for n in p.names])
        result[family] = whole.select(np.unique(whole.keys, return_index=True)[1])
    return result
