"""What a fit minimises. Both losses are logistic, so coefficients are in log odds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.special import expit, logit

from readworthy_worker.text.arrays import Floats, Ints
from readworthy_worker.training.pairs import Pairs

_TINY = 1e-12


class Loss(Protocol):
    @property
    def rows(self) -> Ints:
        """The rows of the table that scores are asked for, in order."""

    @property
    def curvature(self) -> Floats:
        """For each of those rows, about how sharply the loss bends with its score."""

    @property
    def unit(self) -> float:
        """The size of an ordinary difference in score, which penalties are measured against."""

    def __call__(self, scores: Floats) -> tuple[float, Floats]:
        """The loss and its gradient."""


@dataclass(frozen=True)
class PairLoss:
    pairs: Pairs
    unit = 1.0

    @cached_property
    def _places(self) -> tuple[Ints, Ints, Ints]:
        rows, places = np.unique(np.concatenate([self.pairs.winner, self.pairs.loser]), return_inverse=True)
        return rows, places[: len(self.pairs)], places[len(self.pairs) :]

    @property
    def rows(self) -> Ints:
        return self._places[0]

    @property
    def curvature(self) -> Floats:
        rows, winner, loser = self._places
        return sum(np.bincount(side, self.pairs.weight, len(rows)) for side in (winner, loser)) / 4  # type: ignore[return-value]

    def __call__(self, scores: Floats) -> tuple[float, Floats]:
        rows, winner, loser = self._places
        chance = expit(scores[winner] - scores[loser])
        pull = self.pairs.weight * (1 - chance)
        gradient = np.bincount(loser, pull, len(rows)) - np.bincount(winner, pull, len(rows))
        return -float(self.pairs.weight @ np.log(chance + _TINY)), gradient.astype(np.float64)


class LabelLoss:
    """Labels between 0 and 1, scaled so that one penalty suits any rate, spread and unit of weight."""

    def __init__(self, rows: Ints, values: Floats, weights: Floats) -> None:
        self.rows, self._values = rows, values
        mean = float(np.clip(np.average(values, weights=weights), 0.001, 0.999))
        variance = max(float(np.average((values - mean) ** 2, weights=weights)), 1e-6)
        self.offset = float(logit(mean))
        self.unit = variance**0.5 / (mean * (1 - mean))
        self._weights = weights * weights.sum() / (weights @ weights) * mean * (1 - mean) / variance
        self.curvature = self._weights * mean * (1 - mean)

    def __call__(self, scores: Floats) -> tuple[float, Floats]:
        odds = scores + self.offset
        loss = self._weights @ (np.logaddexp(0, odds) - self._values * odds)
        return float(loss), self._weights * (expit(odds) - self._values)
