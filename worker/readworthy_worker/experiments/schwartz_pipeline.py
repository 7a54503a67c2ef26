"""The paper's model: thresholds, family-wise selection, randomized SVD and ridge, all within the fold."""

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_selection import f_regression
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline

from readworthy_worker.analysis.sample import Sample
from readworthy_worker.experiments.trial import Method, fitting
from readworthy_worker.text.arrays import Floats, Ints

COMMENT_SHARES = {"ngram": 0.01, "pos": 0.05, "concept": 0.05}
TASK_SHARE = 0.5
FAMILY_WISE_ERROR = 60
SVD_SHARE = 0.2
WANTED_NGRAMS = 300  # the paper had 1,202; short threads leave only a few dozen in half of them
_CANDIDATES = 20_000  # far more than can pass the thresholds


class SchwartzPipeline:
    def __init__(self, sample: Sample, seed: int) -> None:
        self.sample, self.seed = sample, seed
        self.families = {family: sample.sparse(family, max_size=_CANDIDATES)[1] for family in COMMENT_SHARES}

    def method(self, y: Floats, task_shares: list[float]) -> Method:
        """Each fit appends to `task_shares` the share of threads that it asked of an n-gram."""

        def predict(train: Ints, test: Ints) -> Floats:
            rows, blocks, original = np.concatenate([train, test]), [], 0
            for family, matrix in self.families.items():
                seen = matrix[train]
                counts = np.bincount(seen.indices, minlength=seen.shape[1])
                columns = np.flatnonzero(counts >= COMMENT_SHARES[family] * len(train))
                if family == "ngram":
                    columns = columns[self._widespread(seen[:, columns], train, task_shares)]
                original += len(columns)
                blocks.append(matrix[:, columns[_correlated(seen[:, columns], y[train])]][rows])
            x = hstack(blocks).toarray().astype(np.float64)
            if not x.shape[1]:
                return np.full(len(test), y[train].mean())
            size = max(1, int(SVD_SHARE * original))
            steps = [TruncatedSVD(size, random_state=self.seed)] if size < min(x.shape[1], len(train)) else []
            estimator = make_pipeline(*steps, RidgeCV(np.logspace(0, 6, 13)))
            return fitting(estimator, x, y[rows])(np.arange(len(train)), np.arange(len(train), len(rows)))

        return predict

    def _widespread(self, ngrams: "csr_array[np.float32]", train: Ints, task_shares: list[float]) -> Ints:
        shares = self.sample.threads_using(ngrams, train) / len(np.unique(self.sample.thread[train]))
        needed = min(TASK_SHARE, float(np.sort(shares)[-WANTED_NGRAMS:].min(initial=1)))
        task_shares.append(needed)
        return np.flatnonzero(shares >= needed)


def _correlated(x: "csr_array[np.float32]", y: Floats) -> Ints:
    """Bonferroni's rule. scikit-learn's SelectFwe refuses an error rate above 1."""
    if not x.shape[1] or np.ptp(y) == 0:
        return np.empty(0, np.intp)
    with np.errstate(all="ignore"):
        p = f_regression(x.astype(np.float64), y)[1]
    return np.flatnonzero(p < min(FAMILY_WISE_ERROR / len(p), 1))
