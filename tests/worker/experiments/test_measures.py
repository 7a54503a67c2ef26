from math import log2

import numpy as np
import pytest
from sklearn.metrics import r2_score

from readworthy_worker.experiments import measures

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.normal(size=600)
GOOD, POOR = TRUTH + RANDOM.normal(size=600), TRUTH + 3 * RANDOM.normal(size=600)
SINGLES = np.arange(600)


def test_values_agree_with_numpy_and_scikit_learn():
    good, poor = (np.corrcoef(predicted, TRUTH)[0, 1] for predicted in (GOOD, POOR))
    assert measures.correlation(GOOD, TRUTH, SINGLES // 7).value == pytest.approx(good)
    assert measures.correlation_gain(GOOD, POOR, TRUTH, SINGLES // 7).value == pytest.approx(good - poor)
    assert measures.r_squared(GOOD / 2, TRUTH, SINGLES // 7).value == pytest.approx(r2_score(TRUTH, GOOD / 2))


def test_an_interval_is_as_wide_as_theory_says_and_copies_within_a_thread_do_not_narrow_it():
    alone = measures.mean(TRUTH, SINGLES)
    assert alone.high - alone.low == pytest.approx(2 * 1.96 * TRUTH.std() / 600**0.5, rel=0.1)
    copied = measures.mean(np.repeat(TRUTH, 9), np.repeat(SINGLES, 9))
    assert (copied.low, copied.high) == pytest.approx((alone.low, alone.high))


def test_a_constant_has_no_correlation_and_no_r_squared():
    assert measures.correlation(np.full(600, 0.1), TRUTH, SINGLES) is None
    assert measures.r_squared(GOOD, np.full(600, 0.1), SINGLES) is None


def test_predicting_the_training_mean_shows_no_skill_rather_than_a_negative_one():
    folds = SINGLES % 10
    predicted = np.array([TRUTH[folds != fold].mean() for fold in folds])
    assert measures.correlation(predicted, TRUTH, SINGLES).value < -0.05
    assert not measures.within_folds(predicted, folds).any()


def test_ndcg_matches_a_count_on_paper():
    # The gains are 0.2, 0.1 and 0, and the prediction puts the best comment last.
    found = measures.ndcg(np.array([1.0, 3, 2]), np.array([0.7, 0.6, 0.5]))
    assert found == pytest.approx((0.1 + 0.2 / log2(4)) / (0.2 + 0.1 / log2(3)))
