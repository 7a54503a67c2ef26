import pytest

from readworthy_server.labels.benefit import QUESTION_WEIGHT
from readworthy_worker.records import Label, Observed


def test_a_rating_is_the_mean_of_imported_and_live_ratings_weighted_by_their_number(forum):
    forum.post("a", rating=2.0, raters=3)
    forum.rate("r", "a", 4)
    assert forum.observed() == {"a": Observed(rating=2.5, raters=4)}
    assert forum.labels("rating") == {"a": Label(2.5, 4, count=4)}


def test_a_lone_reader_is_taken_at_their_word_however_much_they_rate(forum):
    names = [f"c{number}" for number in range(3000)]
    forum.post(*names)
    for name in names:
        forum.rate("lone", name, 5)
    forum.reader("who never came back")
    assert list(forum.labels("rating").values()) == [Label(5, 1)] * 3000


def test_leniency_is_taken_out_of_labels_but_not_of_what_is_shown(forum):
    common = [f"c{number}" for number in range(40)]
    forum.post(*common, "a", "b")
    for name in common:
        forum.rate("kind", name, 4)
        forum.rate("harsh", name, 2)
    forum.rate("kind", "a", 4)
    forum.rate("harsh", "b", 3)
    values = forum.values("rating")
    assert (values["a"], values["b"]) == pytest.approx((3, 4), abs=0.15)
    assert (forum.observed()["a"].rating, forum.observed()["b"].rating) == (4, 3)


def test_a_reader_who_rates_only_the_best_comments_is_not_taken_for_lenient(forum):
    good, poor = ([f"{kind}{number}" for number in range(30)] for kind in ("good", "poor"))
    forum.post(*good, *poor, "find")
    for reader in range(8):
        for name in good + poor:
            forum.rate(f"r{reader}", name, 5 if name in good else 1)
    for name in [*good, "find"]:
        forum.rate("picky", name, 5)
    assert forum.values("rating")["find"] > 4.7


@pytest.mark.parametrize(("given", "weight"), [(15, 15), (200, 20), (2000, 2)])
def test_one_reader_among_many_weighs_at_most_the_others_average_and_a_flood_less(forum, given, weight):
    flood = [f"x{number}" for number in range(given)]
    usual = [f"c{number}" for number in range(20)]
    forum.post(*flood, *usual)
    for reader in range(49):
        for name in usual:
            forum.rate(f"r{reader}", name, 3)
    for name in flood:
        forum.rate("hostile", name, 1)
    labels = forum.labels("rating")
    assert sum(labels[name].weight for name in flood) == pytest.approx(weight)
    assert labels["c0"].weight == pytest.approx(49, rel=0.01)


def test_one_readers_updates_are_capped_too(forum):
    flood = [f"x{number}" for number in range(1000)]
    forum.post("a", *flood)
    forum.ask()
    for reader in range(49):
        forum.update(f"r{reader}", "a", 0.7)
    for time, name in enumerate(["a", *flood]):
        forum.forecast("hostile", time + 1, 0.2 if time % 2 else 0.8, made_from=name)
    labels = forum.labels("influence")
    assert sum(labels[name].weight for name in flood) < 4


def test_tips_can_be_taken_alone_and_then_weigh_inversely_to_their_chance(asked):
    asked.rate("r1", "a", 3)
    asked.rate("r1", "b", 3, chance=0.1)
    asked.rate("r1", "c", 3, chance=0.3)
    asked.update("r1", "a", 0.9)
    asked.update("r2", "b", 0.9, chance=0.1)
    asked.forecast("r3", 1, 0.5)
    asked.read("r3", 2, "b", chance=0.3)

    assert asked.values("influence") == {"a": 1, "b": 0.5}
    assert asked.values("influence", tips_only=True) == {"b": pytest.approx(0.75)}
    weights = {name: label.weight for name, label in asked.labels("rating", tips_only=True).items()}
    assert weights == pytest.approx({"b": 1.5, "c": 0.5})


def test_a_crowded_question_cannot_outweigh_many_small_ones(asked):
    asked.resolve()
    for reader in range(300):
        asked.update(f"r{reader}", "a" if reader % 3 else "b", 0.9)
    labels = asked.labels("benefit")
    assert labels["a"].weight == pytest.approx(2 * labels["b"].weight)
    assert (labels["a"].count, labels["b"].count) == (200, 100)
    assert 0.9 * QUESTION_WEIGHT < labels["a"].weight + labels["b"].weight < QUESTION_WEIGHT


def test_a_comment_earns_nothing_for_riding_the_drift_towards_resolution(forum):
    forum.post("early", "late")
    forum.ask()
    forum.resolve(1)
    for reader in range(90):  # early updates go either way; late ones all go right, whether or not anything was read
        comment = {5: "early", 85: "late"}.get(reader)
        forum.update(f"r{reader}", comment, 0.9 if reader >= 60 or reader % 2 else 0.1, time=10 + reader)

    assert forum.observed()["early"].benefit == forum.observed()["late"].benefit == 1
    usual, values = 2 / 3, forum.values("benefit")
    assert values == pytest.approx({"early": usual + 0.5, "late": usual}, abs=0.05)
