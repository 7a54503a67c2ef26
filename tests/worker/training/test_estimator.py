import numpy as np
import pytest
from sklearn.model_selection import GroupKFold, cross_val_score

from readworthy_worker.features.transformers import places
from readworthy_worker.training.estimator import ScoreRegressor, TargetError
from tests.worker.communities import threads


def test_the_estimator_cross_validates_on_places():
    samples = places(threads(12))
    stars = [min(1 + len(place.thread.comments[place.index].text) / 100, 5) for place in samples]
    groups = [place.thread.thread_id for place in samples]
    assert cross_val_score(ScoreRegressor("rating"), samples, stars, groups=groups, cv=GroupKFold(2)).min() > 0.8


def test_it_takes_plain_texts_and_weights():
    texts = ["Yes.", "The bridge carries far more cyclists than it did before the lane was built."] * 40
    picks, weights = [0, 1] * 20 + [1, 0] * 20, [1] * 40 + [0.01] * 40
    short, long = ScoreRegressor("editor_pick").fit(texts, picks, weights).predict(texts[:2])
    assert short < 0.3 < 0.7 < long


@pytest.mark.parametrize(
    ("target", "label", "problem"),
    [("quality", 1, "not a measured score"), ("rating", np.float64(80), "scale y"), ("popularity", 0.5, "likes")],
)
def test_unusable_labels_are_refused_with_the_cure(target, label, problem):
    with pytest.raises(TargetError, match=problem):
        ScoreRegressor(target).fit(["A comment."], [label])
