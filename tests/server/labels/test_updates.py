import pytest
from hypothesis import given
from hypothesis import strategies as st

from readworthy_server.labels.activity import Activity, Forecast, Reading, brier
from readworthy_server.labels.effects import effects
from readworthy_server.labels.updates import JUST_READ_SECONDS, Ledger, credit_readings
from readworthy_server.store import questions, readers
from readworthy_worker.records import Label, Observed


def test_a_thread_without_evidence_has_no_observations(asked):
    assert asked.observed() == {}


def test_influence_is_the_share_of_readers_who_update_and_benefit_the_share_of_updates_that_help(asked):
    for reader, p in (("r1", 0.8), ("r2", 0.6), ("r3", 0.1)):
        asked.update(reader, "a", p)
    asked.forecast("r4", 1, 0.5)
    asked.read("r4", 2, "a")
    assert asked.observed() == {"a": Observed(influence=0.75, readers=4)}

    asked.resolve(1)
    assert asked.observed() == {"a": Observed(influence=0.75, readers=4, benefit=0.667, updates=3)}
    assert asked.labels("influence") == {"a": Label(0.75, weight=4, count=4)}


def test_an_update_made_from_a_comment_credits_no_other(asked):
    asked.forecast("r", 1, 0.5)
    asked.read("r", 2, "a", "b")
    asked.forecast("r", 3, 0.7, made_from="b")
    assert asked.values("influence") == {"a": 0, "b": 1}


def test_any_other_update_is_shared_among_the_comments_just_read(asked):
    asked.forecast("r", 1, 0.5)
    asked.read("r", 2, "c")
    asked.read("r", 2 + JUST_READ_SECONDS, "a", "b")
    asked.forecast("r", 3 + JUST_READ_SECONDS, 0.7)
    labels = asked.labels("influence")
    assert [(labels[name].value, labels[name].weight) for name in "abc"] == [(1, 0.5), (1, 0.5), (0, 1)]


def test_a_sliver_of_an_update_shows_no_benefit(asked):
    asked.forecast("r", 1, 0.5)
    asked.read("r", 2, "a", "b", "c")
    asked.forecast("r", 3, 0.7)
    asked.resolve()
    assert asked.observed()["a"].benefit is None
    assert asked.labels("benefit").keys() == {"a", "b", "c"}


def test_a_reading_is_spent_by_the_next_forecast(asked):
    asked.forecast("r", 1, 0.5)
    asked.read("r", 2, "a")
    asked.forecast("r", 3, 0.5)
    asked.forecast("r", 4, 0.9)
    assert asked.values("influence") == {"a": 0}


def test_a_first_forecast_is_no_update(asked):
    asked.read("r", 1, "a")
    asked.forecast("r", 2, 0.9, made_from="a")
    assert asked.observed() == {}


def test_events_with_one_timestamp_keep_their_natural_order(asked):
    asked.forecast("r", 1, 0.5)
    asked.read("r", 1, "a")
    asked.forecast("r", 1, 0.7)
    assert asked.values("influence") == {"a": 1}


def test_going_back_and_forth_counts_as_one_reader_and_one_update(asked):
    for time in range(1, 42):
        asked.forecast("r", time, 0.2 if time % 2 else 0.8, made_from="a")
    asked.resolve()
    assert asked.observed() == {"a": Observed(influence=1, readers=1, benefit=0.5, updates=1)}


def test_authors_never_count_for_their_own_comments(asked):
    asked.forecast("Author-A", 1, 0.5)
    asked.read("Author-A", 2, "a", "b")
    asked.forecast("Author-A", 3, 0.9, made_from="a")
    asked.rate("Author-A", "a", 5)
    assert asked.observed() == {"b": Observed(influence=0, readers=1)}


def test_a_banned_reader_counts_again_once_the_ban_is_lifted(asked):
    asked.update("r", "a", 0.9)
    asked.rate("r", "a", 5)
    asked.report("r", "a", 7)
    readers.set_banned(asked.db, asked.reader("r"), True)
    assert (asked.observed(), asked.labels("rating"), asked.labels("popularity")) == ({}, {}, {})
    readers.set_banned(asked.db, asked.reader("r"), False)
    assert asked.observed() == {"a": Observed(rating=5, raters=1, influence=1, readers=1)}


@pytest.mark.parametrize(("closes", "resolved"), [(100, 500), (500, 100), (None, 100)])
def test_nothing_counts_after_the_close_or_the_resolution(forum, closes, resolved):
    forum.post("early", "late", "backdated")
    forum.ask(closes=closes)
    forum.resolve(at=resolved)
    forum.update("r1", "early", 0.9, time=99)
    forum.update("r2", "late", 0.9, time=101)
    forum.read("r2", 101, "late")
    forum.forecast("r3", 1, 0.5)
    forum.forecast("r3", 2, 0.9, made_from="backdated", received_at=101)
    assert forum.observed().keys() == {"early"}


def test_a_corrected_outcome_turns_benefit_round_and_annulling_removes_it(asked):
    asked.update("r", "a", 0.9)
    asked.resolve(1)
    asked.resolve(0)
    assert asked.observed()["a"].benefit == 0
    questions.annul(asked.db, asked.thread)
    assert asked.observed() == {"a": Observed(influence=1, readers=1)}
    assert asked.labels("benefit") == {}


def test_with_several_options_benefit_follows_the_whole_brier_score(forum):
    forum.post("a", "b")
    forum.ask(options=["red", "green", "blue"])
    forum.resolve(0)
    forum.forecast("r", 1, [0.4, 0.3, 0.3])
    forum.forecast("r", 2, [0.42, 0.58, 0.0], made_from="a")  # more on the winner, yet a worse score
    forum.forecast("r", 3, [0.42, 0.29, 0.29], made_from="b")
    assert {name: seen.benefit for name, seen in forum.observed().items()} == {"a": 0, "b": 1}


def test_a_market_resolved_to_its_price_rewards_moves_towards_that_price(asked):
    asked.db["questions"].update(asked.thread, {"outcome": "[0.4, 0.6]", "resolved": 100})
    asked.update("r1", "a", 0.65)
    asked.update("r2", "b", 0.95)
    assert {name: seen.benefit for name, seen in asked.observed().items()} == {"a": 1, "b": 0}


def test_imported_readings_state_their_own_updates(asked):
    asked.resolve(1)
    asked.read("judge", 1, "a", "b", before=0.5, after=0.3)
    asked.read("judge", 2, "c", before=0.3, after=0.3)
    asked.trade("judge", 0, 0.5)
    asked.trade("judge", 1, 0.3)
    moved = Observed(influence=1, readers=1, benefit=0, updates=1)
    assert asked.observed() == {"a": moved, "b": moved, "c": Observed(influence=0, readers=1)}


def test_the_brier_score_runs_from_zero_to_one():
    assert brier([0.3, 0.7], [0, 1]) == pytest.approx(0.09)
    assert brier([1, 0, 0], [0, 0, 1]) == brier([1, 0], [0, 0, 1]) == 1


times, rows, people = st.integers(0, 4000), st.integers(1, 4), st.integers(1, 3)


@given(
    st.lists(st.tuples(times, people, st.sampled_from([0.2, 0.5, 0.8]), st.none() | rows)),
    st.lists(st.tuples(times, people, rows)),
)
def test_no_update_is_credited_more_than_once_and_every_share_is_a_share(forecasts, readings):
    made = [Forecast(who, "", at, [1 - p, p], None, row, False, None) for at, who, p, row in forecasts]
    made.sort(key=lambda forecast: forecast.time)
    read = [Reading(who, row, at, None, None, None, None) for at, who, row in readings]
    ledger = Ledger([0, 1])
    credit_readings(ledger, Activity(None, made, read))

    assert all(sum(update.credits.values()) == pytest.approx(1) for update in ledger.updates if update.credits)
    found = effects(ledger.exposures).values()
    assert sum(effect.moved for effect in found) <= len(ledger.updates) + 1e-9
    assert all(0 <= effect.influence <= 1 and 0 <= (effect.benefit or 0) <= 1 for effect in found)
