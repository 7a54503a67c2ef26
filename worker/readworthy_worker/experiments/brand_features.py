"""Brand's three feature sets, with the top six quality features and the commonest stems chosen within the fold."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.feature_selection import f_regression

from readworthy_worker.analysis.sample import Sample
from readworthy_worker.experiments.trial import Method, fitting
from readworthy_worker.text.arrays import Floats, Ints

QUALITY_FEATURES = (
    "timeliness",
    "lengthiness",
    "uppercase",
    "questions",
    "exclamations",
    "complexity",
    "spelling",
    "profanity",
    "informativeness",
    "reading_ease",
    "thread_relevance",
    "article_relevance",
    "sentiment",
    "subjectivity",
    "replies",
)
BEST = 6
_CANDIDATE_STEMS = 20_000


@dataclass(frozen=True)
class FeatureSet:
    quality: bool
    stems: int


FEATURE_SETS = {"Quality": FeatureSet(True, 0), "Content": FeatureSet(False, 100), "Both": FeatureSet(True, 100)}


class BrandFeatures:
    def __init__(self, sample: Sample) -> None:
        self.quality = sample.matrix(QUALITY_FEATURES)
        self.stems = sample.sparse("stem", max_size=_CANDIDATE_STEMS)[1]

    def best(self, rows: Ints, y: Floats | Ints) -> Ints:
        """The quality features with the highest F-scores, best first."""
        with np.errstate(all="ignore"):
            return np.argsort(-f_regression(self.quality[rows], y[rows])[0], kind="stable")[:BEST]

    def method(self, estimator: Any, chosen: FeatureSet, y: Floats | Ints) -> Method:
        def predict(train: Ints, test: Ints) -> Floats:
            rows = np.concatenate([train, test])
            columns = [np.ones((len(rows), 1))]  # so that text without one content word still leaves a column
            if chosen.quality:
                best = self.quality[:, self.best(train, y)]
                best = best[rows] - best[train].mean(axis=0)
                columns += [self.quality[rows], *(a * b for a, b in combinations(best.T, 2))]
            if chosen.stems:
                commonest = np.argsort(-self.stems[train].sum(axis=0), kind="stable")[: chosen.stems]
                columns.append(self.stems[rows][:, commonest].toarray().astype(np.float64))
            places = np.arange(len(rows))
            return fitting(estimator, np.column_stack(columns), y[rows])(places[: len(train)], places[len(train) :])

        return predict
