"""Boosted trees as plain arrays, evaluated without walking them.

Each tree's leaves are numbered from left to right and held as the bits of one integer. A split whose feature exceeds
its threshold clears the leaves of its left branch, and the lowest bit left is the comment's leaf (the idea of
QuickScorer). One table look-up per feature therefore serves every tree at once.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from readworthy_worker.models.inputs import Columns
from readworthy_worker.models.storage import require
from readworthy_worker.text.arrays import Floats, Ints

LEAVES = 16
_PATTERNS = np.arange(1 << LEAVES)
_LOWEST_BIT = np.minimum(np.bitwise_count((_PATTERNS & -_PATTERNS) - 1), LEAVES - 1).astype(np.int32)


def tree_input(values: Floats) -> Floats:
    """Values as trees see them: at the precision of a stored threshold, with unknowns below everything else."""
    return np.fmax(values, -1e6).astype(np.float32).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Forest:
    """One entry per split. Its left branch holds leaves `first` to `middle - 1`, its right branch those up to `end`."""

    features: list[str]
    tree: Ints
    feature: Ints
    threshold: Floats
    first: Ints
    middle: Ints
    end: Ints
    left: Floats  # how far taking each branch moves the prediction
    right: Floats

    def __post_init__(self) -> None:
        splits = len(self.tree)
        others = (self.feature, self.threshold, self.first, self.middle, self.end, self.left, self.right)
        require(splits > 0 and all(len(array) == splits for array in others), "a forest's arrays differ in length")
        require(((self.tree >= 0) & (self.tree < splits)).all(), "a split belongs to no tree")
        require(((self.feature >= 0) & (self.feature < len(self.features))).all(), "a split has no feature")
        in_order = (self.first >= 0) & (self.first < self.middle) & (self.middle < self.end) & (self.end <= LEAVES)
        require(in_order.all(), "a split's leaves are out of order")

    def contributions(self, columns: Columns) -> Floats:
        """What each feature adds along each comment's paths, as [comments, features]. A row sums to the prediction."""
        rows, trees = len(columns[self.features[0]]), self._trees
        alive = np.full((rows, trees), (1 << LEAVES) - 1, np.uint16)
        for name, thresholds, masks in self._masks:
            alive &= masks.take(thresholds.searchsorted(tree_input(columns[name])), axis=0)
        leaves = _LOWEST_BIT.take(alive) + np.arange(trees, dtype=np.int32) * LEAVES
        reached = sparse.csr_array(
            (np.ones(leaves.size, np.float32), leaves.ravel(), np.arange(rows + 1, dtype=np.int32) * trees),
            shape=(rows, trees * LEAVES),
        )
        return np.asarray(reached @ self._by_leaf)

    @cached_property
    def _trees(self) -> int:
        return int(self.tree.max()) + 1

    @cached_property
    def _masks(self) -> list[tuple[str, Floats, np.ndarray]]:
        """Per feature: its thresholds, and the leaves still possible once the first k of them are exceeded."""
        cleared = (~((1 << self.middle) - (1 << self.first))).astype(np.uint16)
        tables = []
        for number, name in enumerate(self.features):
            own = self.feature == number
            thresholds, step = np.unique(self.threshold[own], return_inverse=True)
            masks = np.full((len(thresholds) + 1, self._trees), (1 << LEAVES) - 1, np.uint16)
            np.bitwise_and.at(masks, (step + 1, self.tree[own]), cleared[own])
            tables.append((name, thresholds, np.bitwise_and.accumulate(masks)))
        return tables

    @cached_property
    def _by_leaf(self) -> np.ndarray:
        leaf = np.arange(LEAVES)
        inside = (leaf >= self.first[:, None]) & (leaf < self.end[:, None])
        moves = np.where(leaf < self.middle[:, None], self.left[:, None], self.right[:, None]) * inside
        table = np.zeros((self._trees * LEAVES, len(self.features)), np.float32)
        np.add.at(table, (self.tree[:, None] * LEAVES + leaf, self.feature[:, None]), moves)
        return table
