"""The features as scikit-learn transformers. Scoring never imports this module.

A sample is a comment's text, or a `Place` from `places(threads)` when its thread should count too.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from readworthy_worker.features import POSITION_FEATURES, TEXT_FEATURES, THREAD_FEATURES
from readworthy_worker.features.batch import Batch, chunked, describe
from readworthy_worker.features.vocabulary import Vocabulary
from readworthy_worker.records import Comment, Thread
from readworthy_worker.text.arrays import Ints, starts_of

DENSE_FEATURES = TEXT_FEATURES + THREAD_FEATURES + POSITION_FEATURES


class UnknownFeatureError(ValueError):
    def __init__(self, name: str) -> None:
        super().__init__(f"there is no dense feature {name!r}; use any of {', '.join(DENSE_FEATURES)}")


class SampleTypeError(TypeError):
    def __init__(self, given: str) -> None:
        super().__init__(f"cannot describe {given}; pass a list of texts, or places(threads)")


@dataclass(frozen=True, slots=True)
class Place:
    """One comment within its thread."""

    thread: Thread
    index: int


def places(threads: Iterable[Thread]) -> list[Place]:
    return [Place(thread, index) for thread in threads for index in range(len(thread.comments))]


class DenseFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """The named dense features, or all of them."""

    def __init__(self, names: Sequence[str] | None = None) -> None:
        self.names = names

    def fit(self, X: Iterable[str | Place], y: Any = None) -> Self:
        self.names_ = DENSE_FEATURES if self.names is None else tuple(self.names)
        if unknown := [name for name in self.names_ if name not in DENSE_FEATURES]:
            raise UnknownFeatureError(unknown[0])
        return self

    def transform(self, X: Iterable[str | Place]) -> NDArray[np.float32]:
        check_is_fitted(self)
        batches, rows = _describe(X)
        empty = np.empty((0, len(self.names_)), np.float32)
        return np.vstack([empty, *(batch.matrix(self.names_) for batch in batches)])[rows]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.names_, object)


class SparseFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """One of the families "ngram", "pos", "concept" and "stem", with its vocabulary learned in `fit`."""

    def __init__(
        self, family: str = "ngram", min_comments: int = 1, min_threads: int = 1, max_size: int | None = None
    ) -> None:
        self.family = family
        self.min_comments = min_comments
        self.min_threads = min_threads
        self.max_size = max_size

    def fit(self, X: Iterable[str | Place], y: Any = None) -> Self:
        batches = list(_only(*_describe(X)))
        self.vocabulary_ = Vocabulary.fit(self.family, batches, self.min_comments, self.min_threads, self.max_size)
        return self

    def transform(self, X: Iterable[str | Place]) -> "csr_array[np.float32]":
        check_is_fitted(self)
        batches, rows = _describe(X)
        return self.vocabulary_.transform_all(batches)[rows]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.vocabulary_.names, object)


def threads_of(samples: Iterable[str | Place]) -> tuple[list[Thread], Ints]:
    """The samples' whole threads, and each sample's row among all their comments."""
    if isinstance(samples, str):
        raise SampleTypeError("one string")
    chosen = [Place(Thread([Comment("", sample)]), 0) if isinstance(sample, str) else sample for sample in samples]
    if strangers := [place for place in chosen if not isinstance(place, Place)]:
        raise SampleTypeError(f"a {type(strangers[0]).__name__}")
    threads = {id(place.thread): place.thread for place in chosen}
    first = dict(zip(threads, starts_of(len(thread.comments) for thread in threads.values()).tolist(), strict=False))
    rows = np.array([first[id(place.thread)] + place.index for place in chosen], np.intp)
    return list(threads.values()), rows


def _describe(samples: Iterable[str | Place]) -> tuple[list[Batch], Ints]:
    threads, rows = threads_of(samples)
    return [describe(chunk) for chunk in chunked(threads)], rows


def _only(batches: list[Batch], rows: Ints) -> Iterator[Batch]:
    """The batches with every other row emptied, so that a held-out comment adds nothing to a vocabulary."""
    starts = starts_of(map(len, batches))
    chosen = np.zeros(starts[-1], np.bool_)
    chosen[rows] = True
    for start, batch in zip(starts, batches, strict=False):
        yield replace(batch, own=batch.own.keep(chosen[start + batch.own.row]))
