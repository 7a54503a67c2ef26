import pytest

from readworthy_server.labels import Record, forecaster_record
from readworthy_server.labels.record import CalibrationBin
from readworthy_server.store import questions


def record(forum, reader="r"):
    return forecaster_record(forum.db, forum.reader(reader))


def test_a_newcomer_has_an_empty_record(asked):
    asked.update("someone else", "a", 0.9)
    assert record(asked) == Record(None, 0, [], [], [], [])


def test_the_brier_score_is_the_mean_over_resolved_questions_of_the_last_forecast_that_counts(forum):
    for number, (p, outcome) in enumerate([(0.9, 1), (0.8, 0), (0.3, None), (0.3, "annulled")]):
        forum.post(thread=f"t{number}")
        forum.ask(closes=None if outcome is None else 100)
        forum.forecast("r", 1, 0.5)
        forum.forecast("r", 2 + number, p)
        if outcome == "annulled":
            questions.annul(forum.db, forum.thread)
        elif outcome is not None:
            forum.resolve(outcome)
            forum.forecast("r", 2 + number, outcome, received_at=101)

    found = record(forum)
    assert (found.brier, found.resolved) == (pytest.approx((0.01 + 0.64) / 2), 2)
    states = [(question.state, question.brier) for question in found.questions]
    assert states == [("annulled", None), ("open", None), ("resolved", 0.64), ("resolved", 0.01)]
    assert found.calibration == [CalibrationBin(0.8, 1.0, forecast=0.85, observed=0.5, count=2)]


def test_each_of_several_options_is_a_claim_to_calibrate(forum):
    forum.post()
    forum.ask(options=["red", "green", "blue"])
    forum.forecast("r", 1, [0, 0, 1])
    forum.resolve(2)
    assert record(forum).calibration == [CalibrationBin(0, 0.2, 0, 0, 2), CalibrationBin(0.8, 1, 1, 1, 1)]


def test_comments_get_their_share_of_each_change_once_the_question_resolves(asked):
    asked.update("r", "a", 0.3)
    asked.read("r", 11, "b", "c")
    asked.forecast("r", 12, 0.9)
    assert record(asked).helped == record(asked).misled == []

    asked.resolve(1)
    found = record(asked)
    assert [(effect.comment_id, effect.change) for effect in found.helped] == [("b", -0.24), ("c", -0.24)]
    assert [(effect.excerpt, effect.change) for effect in found.misled] == [("The text of a.", 0.24)]


def test_a_wording_that_the_reader_may_not_have_seen_is_not_quoted(asked):
    asked.update("r", "a", 0.9)
    asked.resolve(1)
    asked.db["comments"].update(asked.rows["a"], {"varies": 1})
    assert [(effect.comment_id, effect.excerpt) for effect in record(asked).helped] == [("a", "")]
