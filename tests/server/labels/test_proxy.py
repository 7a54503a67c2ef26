import pytest

from readworthy_server.labels import labelled_threads
from readworthy_server.labels.observations import LONG_HISTORY
from readworthy_server.labels.proxy import NEAREST_FORECASTS, WINDOW_SECONDS
from readworthy_worker.records import Observed

POSTED = 10 * WINDOW_SECONDS


@pytest.fixture
def history(forum):
    forum.post("a", time=POSTED, imported=1)
    forum.ask()
    forum.resolve(1)
    return forum


def test_those_who_forecast_near_a_comment_stand_for_its_readers(history):
    history.trade("long before", POSTED - WINDOW_SECONDS - 1, 0.4)
    history.trade("before", POSTED - 600, 0.5)
    history.trade("both", POSTED - 300, 0.7)
    history.trade("both", POSTED + 300, 0.6)  # down from their own forecast
    history.trade("after", POSTED + 600, 0.65)  # up from the latest one
    history.trade("long after", POSTED + WINDOW_SECONDS + 1, 0.9)
    assert history.observed() == {"a": Observed(influence=0.667, readers=3, benefit=0.5, updates=2, proxy=True)}
    assert [labelled.proxy for labelled in labelled_threads(history.db)] == [True]


def test_the_authors_trades_are_left_out_even_when_anonymous(history):
    history.trade(None, 0, 0.5)
    history.trade(None, POSTED + 30, 0.6)
    history.trade("author-a", POSTED + 600, 0.7)
    assert history.observed() == {}


def test_anonymous_trades_move_the_last_price(history):
    history.trade("r", 0, 0.1)
    history.trade(None, 1, 0.9)
    history.trade("r", POSTED + 600, 0.8)
    assert history.observed()["a"].benefit == 0


def test_a_bet_in_reply_is_credited_to_that_comment_alone_however_late(history):
    history.post("b", time=3 * POSTED, imported=1)
    history.trade("passer-by", POSTED + 600, 0.1, previous=0.5)
    history.trade("r", 3 * POSTED + 600, 0.6, made_from="a", previous=0.5)
    seen = history.observed()
    assert seen["a"] == Observed(influence=1, readers=1, benefit=1, updates=1, proxy=False)
    assert seen["b"] == Observed(influence=0, readers=1, proxy=True)


def test_comments_whose_windows_overlap_share_an_update(history):
    history.post("b", time=POSTED + 60, imported=1)
    history.trade("r", POSTED + 600, 0.6, previous=0.5)
    assert {name: label.weight for name, label in history.labels("influence").items()} == {"a": 0.5, "b": 0.5}


def test_a_busy_market_narrows_the_window(history):
    for number in range(100):
        history.trade(f"r{number}", POSTED + number + 1, 0.6, previous=0.5)
    assert history.observed()["a"].readers == NEAREST_FORECASTS


def test_an_announcement_after_the_outcome_gets_no_label(history):
    history.resolve(1, at=POSTED - 10)
    history.trade("r1", POSTED - 600, 0.6, previous=0.5)
    history.trade("r2", POSTED + 600, 0.99, previous=0.6)
    assert history.observed() == {}


def test_a_comment_that_a_page_adds_takes_no_credit_from_the_history(history):
    history.post("invented", time=POSTED)
    history.trade("r", POSTED + 600, 0.6, previous=0.5)
    assert history.observed().keys() == {"a"}


def test_a_live_reader_does_not_displace_the_history(history):
    history.post("b", time=5 * POSTED, imported=1)
    history.trade("r", POSTED + 600, 0.6, previous=0.5)
    history.forecast("live", 6 * POSTED, 0.5)
    history.read("live", 6 * POSTED + 1, "b")
    assert {name: seen.proxy for name, seen in history.observed().items()} == {"a": True, "b": False}


def test_there_is_no_proxy_for_forecasters_whose_readings_are_recorded(history):
    history.trade("judge", POSTED + 600, 0.6, previous=0.5)
    history.post("elsewhere", thread="other")
    history.read("judge", 1, "elsewhere", before=0.5, after=0.6)
    history.post()
    assert history.observed() == {}


def test_a_real_reading_replaces_the_proxy_for_that_comment(history):
    for number in range(10):
        history.trade(f"r{number}", POSTED - 600, 0.5)
    history.update("live", "a", 0.9, time=2 * POSTED)
    assert history.observed() == {"a": Observed(influence=1, readers=1, benefit=1, updates=1)}
    assert history.values("influence") == {"a": 1}


def test_a_long_history_is_credited_afresh_when_it_or_its_outcome_changes(history):
    for number in range(LONG_HISTORY):
        history.trade("r", number, 0.5)
    assert history.observed() == {}
    history.trade("r", POSTED + 600, 0.6)
    assert history.observed()["a"].benefit == 1
    history.resolve(0)
    assert history.observed()["a"].benefit == 0
