import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.sparse import csc_array
from statsmodels.stats.multitest import multipletests

from readworthy_worker.analysis import regression
from readworthy_worker.analysis.regression import benjamini_hochberg, regress


@pytest.fixture(params=["equal", "unequal"])
def problem(request):
    random = np.random.default_rng(0)
    cluster = np.unique(random.integers(0, 40, 500), return_inverse=True)[1]
    length = random.normal(3, 1, 500)
    x = (random.random((500, 12)) < np.linspace(0.02, 0.2, 12) * length[:, None]).astype(np.float32)
    x[:, 6:] *= random.random((500, 6))
    y = x[:, 2] + 0.3 * length + random.normal(size=40)[cluster] + random.normal(size=500) * (1 + x[:, 3])
    return x, y, length, cluster, np.ones(500) if request.param == "equal" else random.uniform(0.05, 1, 500)


def standardised(values, weights):
    centred = values - np.average(values, weights=weights)
    return centred / np.sqrt(np.average(centred**2, weights=weights))


def test_slopes_errors_and_p_values_agree_with_statsmodels(problem):
    x, y, length, cluster, weights = problem
    ours = regress(csc_array(x), y, length, cluster, weights)
    guarded = ours.pooled_se > ours.clustered_se
    assert 0 < guarded.sum() < len(guarded)
    for column, feature in enumerate(x.T.astype(float)):
        design = sm.add_constant(np.column_stack([standardised(feature, weights), length]))
        model = sm.WLS(standardised(y, weights), design, weights)
        theirs = model.fit(cov_type="cluster", cov_kwds={"groups": cluster}, use_t=True)
        assert ours.beta[column] == pytest.approx(theirs.params[1])
        assert ours.clustered_se[column] == pytest.approx(theirs.bse[1])
        if guarded[column]:
            assert ours.p[column] > theirs.pvalues[1]
        else:
            assert ours.p[column] == pytest.approx(theirs.pvalues[1], rel=1e-6, abs=0)
            assert ours.beta[column] + ours.margin[column] == pytest.approx(theirs.conf_int()[1, 1])


def test_the_pooled_error_is_that_of_a_dense_random_effects_covariance(problem):
    x, y, length, cluster, weights = problem
    ours = regress(csc_array(x), y, length, cluster, weights)
    residual = sm.WLS(standardised(y, weights), sm.add_constant(length), weights).fit().resid
    pairs = np.equal.outer(cluster, cluster) & ~np.eye(500, dtype=bool)
    shared = np.average(np.outer(residual, residual)[pairs], weights=np.outer(weights, weights)[pairs])
    covariance = pairs * shared + np.eye(500) * np.average(residual**2, weights=weights) * 500 / 498
    for column, feature in enumerate(x.T.astype(float)):
        design = sm.add_constant(np.column_stack([standardised(feature, weights), length]))
        estimator = np.linalg.solve(design.T * weights @ design, design.T * weights)[1]
        assert ours.pooled_se[column] == pytest.approx(np.sqrt(estimator @ covariance @ estimator))
        assert ours.p[column] == pytest.approx(2 * stats.t.sf(abs(ours.beta[column]) / ours.se[column], 39))


def test_working_in_blocks_changes_nothing(problem, monkeypatch):
    x, *rest = problem
    whole = regress(csc_array(x), *rest)
    monkeypatch.setattr(regression, "_BLOCK_ENTRIES", 100)
    assert regress(csc_array(x), *rest).p == pytest.approx(whole.p)


def test_a_feature_that_never_varies_has_no_effect_size(problem):
    _, *rest = problem
    constant = np.column_stack([np.ones(500), np.zeros(500)]).astype(np.float32)
    assert np.isnan(regress(csc_array(constant), *rest).beta).all()


def test_q_values_agree_with_statsmodels():
    p = np.random.default_rng(1).random(200).round(2) ** 3
    assert benjamini_hochberg(p) == pytest.approx(multipletests(p, method="fdr_bh")[1])
