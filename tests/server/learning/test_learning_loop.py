"""From evidence in the store to scores on unseen threads. `benchmarks/learning.py` runs the same on more seeds."""

import pytest

from benchmarks import trials
from readworthy_server.settings import Settings
from readworthy_server.simulation import ALL_EFFECTS
from readworthy_server.store.database import Store


@pytest.fixture(scope="module")
def unattacked(tmp_path_factory):
    with Store(Settings(home=tmp_path_factory.mktemp("unattacked"))) as store:
        return trials.hostile_trial(store, 0, None)[0]


@pytest.mark.parametrize("seed", [1, 2])
def test_planted_effects_are_found(store, seed):
    accuracy = trials.planted_trial(store, seed)
    assert min(accuracy[target] for target in ALL_EFFECTS) >= 0.8, accuracy


def test_benefit_stays_null_where_comments_persuade_but_none_helps_more_than_another(store):
    accuracy = trials.planted_trial(store, 0, effects=("rating", "influence"))
    assert accuracy["benefit"] is None
    assert accuracy["influence"] >= 0.8


def test_a_lone_readers_hundred_ratings_move_the_badges_towards_their_taste(store):
    before, after = trials.lone_reader_trial(store, 0)
    assert after > max(before, 0) + 10


@pytest.mark.parametrize("attack", [trials.hostile_ratings, trials.hostile_votes])
def test_one_hostile_reader_among_fifty_hardly_moves_accuracy(store, unattacked, attack):
    accuracy, sent = trials.hostile_trial(store, 0, attack)
    assert sent > 5000
    assert min(unattacked[target] for target in ALL_EFFECTS) >= 0.8
    assert accuracy == pytest.approx(unattacked, abs=0.01)
