"""Measures of accuracy, with intervals from resampling whole groups of threads.

Each measure is a function of a few means, so a resample is one matrix product over the groups' sums.
"""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.metrics import ndcg_score

from readworthy_worker.experiments.report import Figure
from readworthy_worker.text.arrays import Floats, Ints, ratio

RESAMPLES = 1000
NDCG_DEPTH = 20


def mean(values: Floats, groups: Ints) -> Figure | None:
    return _bootstrap([values], groups, lambda means: means[0])


def correlation(a: Floats, b: Floats, groups: Ints) -> Figure | None:
    """Pearson's r, or None if either side never varies."""
    return _bootstrap(_moments(a, b), groups, _pearson)


def correlation_gain(model: Floats, baseline: Floats, truth: Floats, groups: Ints) -> Figure | None:
    """The model's r less the baseline's, on the same resamples."""
    columns = _moments(model, truth) + _moments(baseline, truth)
    return _bootstrap(columns, groups, lambda means: _pearson(means[:5]) - _pearson(means[5:]))


def r_squared(predicted: Floats, truth: Floats, groups: Ints) -> Figure | None:
    centred = _centred(truth)
    columns = [(predicted - truth) ** 2, centred, centred**2]
    return _bootstrap(columns, groups, lambda means: 1 - means[0] / (means[2] - means[1] ** 2))


def within_folds(values: Floats, folds: Ints) -> Floats:
    """Less each fold's mean. A high fold leaves low ones to train on, so pooling would make no skill look negative."""
    centred = _centred(values)
    return np.round(centred - ratio(np.bincount(folds, centred), np.bincount(folds))[folds], 12)


def ndcg(predicted: Floats, truth: Floats) -> float:
    """For one thread. Gains start from its worst comment, as vote ratios all lie near 0.5. Ties share their places."""
    return float(ndcg_score([truth - truth.min()], [predicted], k=NDCG_DEPTH))


def _centred(values: Floats) -> Floats:
    return values - np.median(values)  # unlike the mean, this leaves a constant at exactly 0


def _moments(a: Floats, b: Floats) -> list[Floats]:
    a, b = _centred(a), _centred(b)
    return [a, b, a * a, b * b, a * b]


def _pearson(means: Floats) -> Floats:
    a, b, aa, bb, ab = means
    return np.asarray((ab - a * b) / np.sqrt((aa - a * a) * (bb - b * b)))


def _bootstrap(columns: Sequence[Floats], groups: Ints, statistic: Callable[[Floats], Floats]) -> Figure | None:
    group = np.unique(groups, return_inverse=True)[1]
    sums = np.array([np.bincount(group), *(np.bincount(group, column) for column in columns)])
    count, random = sums.shape[1], np.random.default_rng(0)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    totals = np.column_stack([sums.sum(axis=1), *(sums @ draw for draw in draws)])
    with np.errstate(all="ignore"):
        values = statistic(totals[1:] / totals[0])
    if not np.isfinite(values[0]):
        return None
    low, high = np.percentile(values[np.isfinite(values)], [2.5, 97.5])
    return Figure(float(values[0]), float(low), float(high))
