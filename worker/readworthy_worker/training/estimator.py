"""Readworthy's recipes as a scikit-learn estimator."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from readworthy_worker.features.transformers import Place, threads_of
from readworthy_worker.records import Label, LabelledThread
from readworthy_worker.text.arrays import Floats, owners, starts_of
from readworthy_worker.training.retraining import fit_model
from readworthy_worker.training.table import READER_TARGETS, VOTE_TARGETS


class TargetError(ValueError):
    """Labels that the estimator cannot learn from."""


class ScoreRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Learns one measured score. A sample is a text, or a `Place` when its thread should count too.

    `y` is in the score's own unit. Popularity and engagement also need the likes of the comments that are fitted.
    `model_` is a whole `Model`, which has `quality` too if the target is one that quality learns from.
    """

    def __init__(self, target: str = "rating") -> None:
        self.target = target

    def fit(self, X: Iterable[str | Place], y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        if self.target not in (targets := (*VOTE_TARGETS, *READER_TARGETS)):
            raise TargetError(f"{self.target!r} is not a measured score; use one of {', '.join(targets)}")
        threads, rows = threads_of(X)
        values = column_or_1d(y, dtype=np.float64)
        weights = np.ones(len(values)) if sample_weight is None else column_or_1d(sample_weight, dtype=np.float64)
        check_consistent_length(rows, values, weights)
        low, high = (1, 5) if self.target == "rating" else (0, 1)
        if not ((values >= low) & (values <= high)).all():
            raise TargetError(f"a label lies outside the range of {self.target}; scale y to {low}–{high}")

        data = [LabelledThread(thread, {self.target: {}}, str(number)) for number, thread in enumerate(threads)]
        starts = starts_of(len(thread.comments) for thread in threads)
        for row, number, value, weight in zip(rows, owners(starts)[rows], values, weights, strict=True):
            place = int(row - starts[number])
            if self.target in VOTE_TARGETS and threads[number].comments[place].likes is None:
                raise TargetError(f"{self.target} is learned from votes; pass places(threads) of comments with likes")
            data[number].labels[self.target][place] = Label(float(value), float(weight))
        model = fit_model(data)
        if self.target not in model.heads:
            raise TargetError("no labelled comment is in English; the models learn from English only")
        self.model_ = model
        return self

    def predict(self, X: Iterable[str | Place]) -> Floats:
        """NaN for a comment that is not in English."""
        check_is_fitted(self)
        threads, rows = threads_of(X)
        scores = [getattr(score, self.target) for thread in self.model_.score(threads) for score in thread]
        return np.array(scores, np.float64)[rows]
