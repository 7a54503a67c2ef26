import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor

from readworthy_worker.models.forest import LEAVES, tree_input
from readworthy_worker.training.trees import as_forest


def test_the_arrays_predict_what_scikit_learn_does_and_credit_the_right_feature():
    random = np.random.default_rng(0)
    columns = {"a": random.normal(size=2000), "b": random.integers(0, 4, 2000) * 1.0, "idle": random.normal(size=2000)}
    target = np.sin(2 * columns["a"]) * columns["b"]
    columns["b"][:50] = np.nan
    matrix = np.array([tree_input(column) for column in columns.values()]).T
    booster = HistGradientBoostingRegressor(max_iter=30, max_leaf_nodes=LEAVES).fit(matrix, target)

    forest, intercept = as_forest(booster, list(columns))
    parts = forest.contributions(columns)
    assert intercept + parts.sum(axis=1) == pytest.approx(booster.predict(matrix), abs=1e-5)
    assert np.abs(parts[:, 2]).mean() < np.abs(parts[:, 0]).mean() / 20


def test_trees_that_never_split_leave_only_an_intercept():
    booster = HistGradientBoostingRegressor(max_iter=3).fit([[0], [1]], [2, 4])
    assert as_forest(booster, ["a"]) == (None, 3)
