import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline, make_union

from readworthy_worker.features.transformers import (
    DenseFeatures,
    SampleTypeError,
    SparseFeatures,
    UnknownFeatureError,
    places,
)
from readworthy_worker.records import Comment, Thread

THREAD = Thread([Comment("a", "Oil will fall"), Comment("b", "Secret", parent_id="a")])


def test_the_features_work_in_a_cross_validated_pipeline():
    texts = [f"{verdict} number {number}" for number in range(10) for verdict in ("Sound source", "Wild guess")]
    features = make_union(DenseFeatures(["words"]), SparseFeatures("ngram", min_comments=3))
    assert cross_val_score(make_pipeline(features, LogisticRegression()), texts, [1, 0] * 10).mean() == 1
    assert features.fit(texts).get_feature_names_out()[:2].tolist() == [
        "densefeatures__words",
        "sparsefeatures__number",
    ]


def test_places_see_their_whole_thread_and_keep_their_order():
    first, second = places([THREAD])
    assert DenseFeatures(["words", "replies"]).fit_transform([second, first]).tolist() == [[1, 0], [3, 1]]
    assert DenseFeatures(["replies"]).fit_transform([first]).tolist() == [[1]]


def test_a_held_out_comment_adds_nothing_to_the_vocabulary():
    assert set(SparseFeatures("stem").fit(places([THREAD])[:1]).get_feature_names_out()) == {"oil", "fall"}


def test_misuse_is_explained():
    with pytest.raises(NotFittedError):
        SparseFeatures().transform(["Hi"])
    with pytest.raises(UnknownFeatureError, match="'size'"):
        DenseFeatures(["size"]).fit(["Hi"])
    for samples in ("one text", [THREAD]):
        with pytest.raises(SampleTypeError, match="places"):
            SparseFeatures().fit(samples)
