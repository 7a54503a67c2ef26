import numpy as np
import pytest
import statsmodels.api as sm

from readworthy_worker.training.measures import Correlation, Marks, PairAccuracy
from readworthy_worker.training.pairs import timing_balanced, vote_pairs
from readworthy_worker.training.table import tabulate
from tests.worker.communities import judged, voted


def test_the_error_is_the_cluster_robust_one():
    random = np.random.default_rng(0)
    cluster = np.repeat(np.arange(30), 10)
    values = random.normal(size=30)[cluster] + random.normal(size=300)
    expected = sm.OLS(values, np.ones(300)).fit(cov_type="cluster", cov_kwds={"groups": cluster})
    found = Marks(values, np.ones(300), cluster, cluster).estimate()
    assert (found.value, found.error) == pytest.approx((expected.params[0], expected.bse[0]))


def test_within_one_fold_the_correlation_is_pearsons():
    table = tabulate(judged(8, lambda text: 1 + len(text) % 5), ())
    rows, predicted = table.fold == 0, table.inputs.columns["words"]
    found = Correlation(table, "rating").marks(predicted, rows).estimate().value
    assert found == pytest.approx(np.corrcoef(predicted[rows], table.values["rating"][rows])[0, 1])


def test_knowing_who_came_first_is_worth_nothing_on_balanced_pairs():
    table = tabulate(voted(10), ())
    time, everything = table.inputs.columns["time"], np.ones(len(table), bool)

    def accuracy(pairs):
        return PairAccuracy("", table, pairs).marks(-time, everything).estimate().value

    assert accuracy(vote_pairs(table)) > 0.65
    assert accuracy(timing_balanced(vote_pairs(table), time)) == pytest.approx(0.5)


def test_a_thread_with_wildly_more_votes_than_its_sites_others_is_not_learned_from():
    data = voted(25)
    for comment in data[3].thread.comments:
        comment.likes = 5000
    table = tabulate(data, ())
    assert (table.labelled("popularity") == (table.inputs.columns["likes"] != 5000)).all()
