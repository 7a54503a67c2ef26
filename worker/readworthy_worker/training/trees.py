"""Grow boosted trees with scikit-learn, and copy them into plain arrays."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from readworthy_worker.models.forest import LEAVES, Forest, tree_input
from readworthy_worker.models.inputs import Columns
from readworthy_worker.text.arrays import Floats, Ints

TREES = 150
LEARNING_RATE = 0.08
_Split = tuple[int, int, float, int, int, int, float, float]  # in the order of Forest's arrays


def grow_forest(columns: Columns, features: Sequence[str], rows: Ints, counts: Floats) -> tuple[Forest | None, float]:
    """Trees and an intercept that add up to the logarithm of the expected count. Too few rows give no trees."""
    matrix = np.array([tree_input(columns[name][rows]) for name in features]).T
    booster = HistGradientBoostingRegressor(
        loss="poisson",
        max_iter=TREES,
        learning_rate=LEARNING_RATE,
        max_leaf_nodes=LEAVES,
        min_samples_leaf=int(np.clip(len(rows) // 50, 20, 100)),
        l2_regularization=40,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(matrix, counts)
    return as_forest(booster, features)


def as_forest(booster: HistGradientBoostingRegressor, features: Sequence[str]) -> tuple[Forest | None, float]:
    splits: list[_Split] = []
    intercept, tree = float(booster._baseline_prediction.item()), 0
    for (predictor,) in booster._predictors:  # scikit-learn has no public view of these trees
        leaves, mean = _visit(predictor.nodes, 0, tree, 0, splits)
        intercept += mean
        tree += leaves > 1
    return (Forest(list(features), *map(np.array, zip(*splits, strict=True))) if splits else None), intercept


def _visit(nodes: np.ndarray, index: int, tree: int, first: int, splits: list[_Split]) -> tuple[int, float]:
    """Append the splits under a node. Returns the number after its last leaf, and its mean prediction."""
    node = nodes[index]
    if node["is_leaf"]:
        return first + 1, float(node["value"])
    middle, left = _visit(nodes, node["left"], tree, first, splits)
    end, right = _visit(nodes, node["right"], tree, middle, splits)
    mean = right + (left - right) * float(nodes[node["left"]]["count"] / node["count"])
    threshold = float(node["num_threshold"])
    splits.append((tree, int(node["feature_idx"]), threshold, first, middle, end, left - mean, right - mean))
    return end, mean
