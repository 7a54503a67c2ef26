import numpy as np
import pytest

from readworthy_server.dashboard.background.poor_authors import compare_authors


def community(seed, authors=200):
    """Authors who are all alike, with 4 to 30 threads each."""
    random = np.random.default_rng(seed)
    return {f"author {n}": list(random.normal(50, 20, random.integers(4, 31)).clip(0, 100)) for n in range(authors)}


def test_a_habit_is_found_with_an_interval_around_its_true_level():
    habit = list(np.random.default_rng(1).normal(20, 10, 15))
    [found] = compare_authors(community(0) | {"rude": habit}).poor
    assert found.author == "rude"
    assert found.low < 20 < found.high < 35


def test_where_authors_do_not_differ_anyone_is_rarely_accused():
    assert sum(bool(compare_authors(community(seed)).poor) for seed in range(100)) <= 5


@pytest.mark.parametrize(
    "threads",
    [[0, 0, 0], [0, 0, 0, 100, 90], [44] * 2000],
    ids=["too few threads", "uneven", "surely but only slightly below"],
)
def test_weak_cases_are_left_alone(threads):
    assert compare_authors(community(0) | {"suspect": threads}).poor == []


def test_identical_scores_and_lone_authors_give_no_verdict():
    assert compare_authors({"a": [5] * 4, "b": [5] * 4}).poor == []
    assert compare_authors({"a": [5] * 40}).tested == 0
