"""Thousands of regressions at once: the outcome on one feature, a constant and a control.

By the Frisch-Waugh-Lovell theorem each slope comes from the residuals of feature and outcome on the controls.
A feature's residual is sparse minus low-rank, and so are its sums within threads, so nothing dense is ever built.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.special import stdtr, stdtrit

from readworthy_worker.text.arrays import Floats, Ints, owners

_BLOCK_ENTRIES = 2_000_000  # features are taken in blocks of about so many non-zeros, to bound memory
_COLLINEAR = 1e-9


@dataclass(frozen=True)
class Effects:
    """Standardised slopes, with NaN for a feature that the controls already explain.

    `clustered_se` is the usual cluster-robust error. It collapses for a rare word that happens to sit in a few
    alike threads, and then finds effects in pure noise. `pooled_se` assumes one variance for threads and one for
    comments, which cannot collapse but misses unequal variances. Tests use the larger of the two.
    """

    beta: Floats
    clustered_se: Floats
    pooled_se: Floats
    degrees: int

    @property
    def se(self) -> Floats:
        return np.maximum(self.clustered_se, self.pooled_se)

    @property
    def p(self) -> Floats:
        return np.asarray(2 * stdtr(self.degrees, -np.abs(self.beta) / self.se))

    @property
    def margin(self) -> Floats:
        """Half the width of a 95% interval."""
        return np.asarray(stdtrit(self.degrees, 0.975) * self.se)


def regress(
    features: "csc_array[np.float32]", outcome: Floats, control: Floats, cluster: Ints, weights: Floats
) -> Effects:
    """Clusters are numbered from 0 without gaps. There must be at least two, and the outcome must vary."""
    design = _Design(outcome, control, cluster, weights)
    cuts = np.searchsorted(features.indptr, np.arange(0, features.nnz, _BLOCK_ENTRIES)[1:]).tolist()
    edges = zip([0, *cuts], [*cuts, features.shape[1]], strict=True)
    beta, clustered, pooled = np.hstack([design.fit(features[:, first:end]) for first, end in edges])
    return Effects(beta, clustered, pooled, design.clusters - 1)


class _Design:
    """Every row is scaled by the root of its weight, which turns weighted least squares into ordinary."""

    def __init__(self, outcome: Floats, control: Floats, cluster: Ints, weights: Floats) -> None:
        self.size, self.clusters, self.cluster = len(outcome), int(cluster.max()) + 1, cluster
        self.weights = weights / weights.mean()
        self.root = np.sqrt(self.weights)
        # Orthonormal controls, so that projecting on them is a plain product.
        basis = [self.root] + ([self._centred(control)] if np.ptp(control) > 0 else [])
        self.z = np.column_stack([column / np.linalg.norm(column) for column in basis])
        centred = self._centred(outcome)
        standard = centred / np.sqrt(np.mean(centred**2))
        self.y = standard - self.z @ (self.z.T @ standard)

        members = csr_array((np.ones(self.size), (cluster, np.arange(self.size))))
        self.sum_z = members @ (self.z * self.root[:, None])
        self.sum_zy = members @ (self.z * self.y[:, None])
        self.sum_zz = np.asarray(members @ _outer(self.z))

        def within_clusters(values: Floats) -> float:
            """The sum of the products of all pairs that share a cluster."""
            return float((np.bincount(cluster, values) ** 2).sum() - values @ values)

        variance = self.y @ self.y / (self.size - len(basis))
        shared = within_clusters(self.root * self.y) / max(within_clusters(self.weights), 1)
        self.cluster_variance = float(np.clip(shared, 0, variance))
        self.comment_variance = variance - self.cluster_variance

    def _centred(self, values: Floats) -> Floats:
        centred: Floats = self.root * (values - np.average(values, weights=self.weights))
        return centred

    def fit(self, block: "csc_array[np.float32]") -> Floats:
        count, column, row = block.shape[1], owners(block.indptr), block.indices
        x = csc_array((block.data * self.root[row], row, block.indptr), shape=block.shape)
        gamma = x.T @ self.z
        squares = np.bincount(column, x.data**2, count).astype(np.float64)
        spread = squares - (gamma**2).sum(axis=1)
        spread[spread <= _COLLINEAR * squares] = np.nan
        slope = x.T @ self.y / spread

        # A cluster's score is the sum of residual feature times residual outcome, after the fit.
        # A squared residual is `x * excess` plus the square of the fitted value, which is the low-rank part.
        excess = x.data - 2 * np.einsum("ij,ij->i", self.z[row], gamma[column])
        scores = x.data * (self.y[row] - slope[column] * excess)
        dense_scores = np.hstack([-gamma, -slope[:, None] * _outer(gamma)])
        meat = self._squared_sums(x, scores, np.hstack([self.sum_zy, self.sum_zz]), dense_scores)
        correction = self.clusters / (self.clusters - 1) * (self.size - 1) / (self.size - self.z.shape[1] - 1)

        within = _outer(gamma) @ (self.weights @ _outer(self.z))
        within += np.bincount(column, self.weights[row] * x.data * excess, count)
        between = self._squared_sums(x, x.data * self.root[row], self.sum_z, -gamma)
        pooled = self.comment_variance * np.maximum(within, 0) + self.cluster_variance * between

        deviation = np.sqrt(np.maximum(squares - gamma[:, 0] ** 2, 0) / self.size)
        return np.asarray(deviation * [slope, np.sqrt(correction * meat) / spread, np.sqrt(pooled) / spread])

    def _squared_sums(self, x: "csc_array[np.float64]", entries: Floats, left: Floats, right: Floats) -> Floats:
        """For each feature j: the sum over clusters g of (`entries` summed in g and j + left[g] · right[j])²."""
        sums = csc_array((entries.copy(), self.cluster[x.indices], x.indptr.copy()), shape=(self.clusters, x.shape[1]))
        sums.sum_duplicates()
        sparse = np.bincount(owners(sums.indptr), sums.data**2, x.shape[1])
        total: Floats = sparse + ((2 * (sums.T @ left) + right @ (left.T @ left)) * right).sum(axis=1)
        return np.maximum(total, 0)


def _outer(rows: Floats) -> Floats:
    return (rows[:, :, None] * rows[:, None, :]).reshape(len(rows), rows.shape[1] ** 2)


def benjamini_hochberg(p: Floats) -> Floats:
    """The smallest false-discovery rate at which each test would count as a finding."""
    order = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q
