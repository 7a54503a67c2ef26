"""Labelled threads as flat arrays, described once, for the analysis and the experiments."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from readworthy_worker.features import Batch, Vocabulary, chunked, describe
from readworthy_worker.records import Comment, LabelledThread
from readworthy_worker.text.arrays import Floats, Ints, owners, starts_of

Progress = Callable[[str, float], None]


def no_progress(stage: str, fraction: float) -> None:
    """For callers that show none."""


def subsample(data: Sequence[LabelledThread], targets: Iterable[str], limit: int) -> list[LabelledThread]:
    """Whole threads, drawn repeatably, until each target has `limit` labels. A scarce target keeps all of its own."""
    wanted, taken, chosen = set(targets), Counter[str](), set()
    draws = [zlib.crc32(f"{item.group} {item.thread.thread_id}".encode(errors="replace")) for item in data]
    for index in sorted(range(len(data)), key=draws.__getitem__):
        counts = {target: len(labels) for target, labels in data[index].labels.items() if labels and target in wanted}
        if any(taken[target] < limit for target in counts):
            chosen.add(index)
            taken.update(counts)
    return [data[index] for index in sorted(chosen)]


def numbered(values: Iterable[object]) -> Ints:
    """Equal values get equal numbers, from 0 in order of appearance."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)


class Labels(NamedTuple):
    """One score's labels for each row. The value is NaN where a comment has none."""

    values: Floats
    weights: Floats
    counts: Floats


class Sample:
    """A row for each comment of `data`, thread after thread."""

    def __init__(self, data: Sequence[LabelledThread]) -> None:
        self.data = data
        self.batches: list[Batch] = [describe(chunk) for chunk in chunked(item.thread for item in data)]
        self.starts = starts_of(len(item.thread.comments) for item in data)
        self.item = owners(self.starts)
        # Readers who saw different parts of one thread each give an item for it.
        self.thread = numbered((item.group, item.thread.thread_id) for item in data)[self.item]
        self.group = numbered(item.group for item in data)[self.item]
        self.site = numbered(item.thread.site for item in data)[self.item]
        self.proxy = np.array([item.proxy for item in data], np.bool_)[self.item]

    def __len__(self) -> int:
        return len(self.thread)

    @cached_property
    def comments(self) -> list[Comment]:
        return [comment for item in self.data for comment in item.thread.comments]

    def dense(self, name: str) -> Floats:
        return np.concatenate([np.empty(0), *(batch.dense[name] for batch in self.batches)])

    def matrix(self, names: Sequence[str]) -> Floats:
        return np.column_stack([self.dense(name) for name in names])

    def sparse(self, family: str, **thresholds: int) -> "tuple[Vocabulary, csr_array[np.float32]]":
        vocabulary = Vocabulary.fit(family, self.batches, **thresholds)
        return vocabulary, vocabulary.transform_all(self.batches)

    def labels(self, target: str) -> Labels:
        table = np.zeros((len(self), 3))
        for start, item in zip(self.starts.tolist(), self.data, strict=False):
            for place, label in item.labels.get(target, {}).items():
                table[start + place] = label.value, label.weight, label.count
        values, weights, counts = table.T
        usable = np.isfinite(values) & (weights > 0)
        return Labels(np.where(usable, values, np.nan), weights, counts)

    def is_proxy(self, targets: Iterable[str], rows: Ints) -> bool:
        return bool({"influence", "benefit"}.intersection(targets) and self.proxy[rows].any())

    def threads_using(self, matrix: "csr_array[np.float32]", rows: Ints) -> Ints:
        """For each column of `matrix`, which holds these `rows`, the number of threads that have it."""
        members = (np.ones(len(rows), np.float32), (self.thread[rows], np.arange(len(rows))))
        by_thread = csr_array(members, shape=(len(self.data), len(rows))) @ matrix
        return np.bincount(by_thread.indices, minlength=matrix.shape[1])
