"""How well held-out predictions did, and how sure that is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from readworthy_worker.text.arrays import Bools, Floats, Ints, ratio
from readworthy_worker.training.pairs import Pairs
from readworthy_worker.training.table import FOLDS, VOTE_TARGETS, Table

MIN_COMMENTS = 30
MIN_GROUPS = 2
MIN_QUESTIONS = 12
CLUSTERS = 20  # with fewer groups than this, their spread says too little and comments stand in for them


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float
    clusters: int

    def margin(self, risk: float) -> float:
        """How far luck alone would carry the value, except with this risk."""
        return -float(stdtrit(max(self.clusters - 1, 1), risk)) * self.error


@dataclass(frozen=True)
class Marks:
    """A mark for each test item, such as a pair, with the two clusters that the item touches."""

    values: Floats
    weights: Floats
    one: Ints
    other: Ints

    def estimate(self) -> Estimate:
        total = float(self.weights.sum())
        if not total:
            return Estimate(np.nan, np.inf, 0)
        mean = float(self.weights @ self.values) / total
        apart = self.one != self.other
        clusters = np.unique(np.concatenate([self.one, self.other[apart]]), return_inverse=True)[1]
        residuals = self.weights * (self.values - mean)
        sums = np.bincount(clusters, np.concatenate([residuals, residuals[apart]]))
        sizes = np.bincount(clusters, np.concatenate([self.weights, self.weights[apart]]))
        count = int(sizes.sum() ** 2 / (sizes @ sizes) + 0.5)  # a few heavy clusters are few, whatever else there is
        error = float(np.sqrt(sums @ sums * count / (count - 1))) / total if count > 1 else np.inf
        return Estimate(mean, error, count)

    def minus(self, other: "Marks") -> "Marks":
        return Marks(self.values - other.values, self.weights, self.one, self.other)


class Measure(ABC):
    name: str
    chance: float

    def __init__(self, table: Table, evidence: Bools, by_question: bool) -> None:
        self.table = table
        self.evidence = evidence
        self.by_question = by_question  # updates on one question share its outcome, so they are one piece of luck

    def size(self, rows: Bools) -> tuple[int, int]:
        """Comments and threads."""
        rows = rows & self.evidence
        return int(rows.sum()), len(np.unique(self.table.thread[rows]))

    def shortfall(self, rows: Bools) -> str | None:
        """What these rows lack to be judged on, if anything."""
        rows = rows & self.evidence
        comments, groups = int(rows.sum()), len(np.unique(self.table.group[rows]))
        needed, unit = (MIN_QUESTIONS, "resolved questions") if self.by_question else (MIN_GROUPS, "threads")
        if comments >= MIN_COMMENTS and groups >= needed:
            return None
        return f"it takes {MIN_COMMENTS} comments in {needed} {unit}, and there are {comments} in {groups}"

    def _clusters(self, rows: Bools) -> Ints:
        group = self.table.group
        enough = len(np.unique(group[rows & self.evidence])) >= CLUSTERS
        return group if self.by_question or enough else np.arange(len(group))

    @abstractmethod
    def marks(self, predicted: Floats, rows: Bools) -> Marks: ...


class PairAccuracy(Measure):
    chance = 0.5

    def __init__(self, name: str, table: Table, pairs: Pairs, by_question: bool = False) -> None:
        evidence = np.zeros(len(table), np.bool_)
        evidence[pairs.winner] = evidence[pairs.loser] = True
        super().__init__(table, evidence, by_question)
        self.name = name
        self._pairs = pairs

    def marks(self, predicted: Floats, rows: Bools) -> Marks:
        pairs, cluster = self._pairs.within(rows), self._clusters(rows)
        right = np.sign(predicted[pairs.winner] - predicted[pairs.loser]) / 2 + 0.5
        return Marks(right, pairs.weight, cluster[pairs.winner], cluster[pairs.loser])


class Correlation(Measure):
    """Weighted Pearson r. Votes are compared within their thread, anything else within its site and fold."""

    chance = 0.0

    def __init__(self, table: Table, target: str) -> None:
        super().__init__(table, table.labelled(target), by_question=target == "benefit")
        self._values, self._weights = table.values[target], table.weights[target]
        if target in VOTE_TARGETS:
            self.name, self._circle = "correlation within threads", table.inputs.thread
        else:
            self.name, self._circle = "correlation", np.unique(table.site, return_inverse=True)[1] * FOLDS + table.fold

    def marks(self, predicted: Floats, rows: Bools) -> Marks:
        rows = rows & self.evidence
        weights, circle, cluster = self._weights[rows], self._circle[rows], self._clusters(rows)[rows]

        def standard(values: Floats) -> Floats:
            centred = values - ratio(np.bincount(circle, weights * values), np.bincount(circle, weights))[circle]
            spread = float(np.sqrt(weights @ centred**2 / weights.sum())) if len(values) else 0.0
            return centred / spread if spread > 1e-9 else np.zeros(len(values))

        x, y = standard(predicted[rows]), standard(self._values[rows])
        r = float(np.average(x * y, weights=weights)) if len(weights) else 0.0
        # Each comment's influence on r: these average to r, and their spread is its error.
        return Marks(x * y + r * (1 - (x**2 + y**2) / 2), weights, cluster, cluster)
