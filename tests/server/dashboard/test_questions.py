from datetime import UTC, datetime

import pytest

from readworthy_server.store import questions
from tests.server.dashboard.support import add_thread, words

CLOSES = datetime(2020, 5, 1, 12, 30, 45, tzinfo=UTC).timestamp()


@pytest.fixture
def asked(store):
    thread = add_thread(store)
    with store.write() as db:
        questions.attach(db, thread, "Who wins?", None, ["Red", "Green", "Blue"], CLOSES)
    return thread


def listed_under(admin):
    return [
        state
        for state in ("unresolved", "due", "settled")
        if "Who wins?" in admin.get(f"/questions?state={state}").text
    ]


def test_a_question_is_resolved_corrected_annulled_and_reopened(admin, store, asked):
    assert listed_under(admin) == ["unresolved", "due"]

    assert "resolved Green" in words(
        admin.post(f"/questions/{asked}/resolve", outcome="1", known_at="2020-05-02T08:00")
    )
    assert listed_under(admin) == ["settled"]

    corrected = admin.post(f"/questions/{asked}/resolve", outcome="2", known_at="")
    assert questions.get_question(store.db, asked).outcome == [0, 0, 1]
    assert "known since 2020-05-02 08:00 UTC" in words(corrected)

    admin.post(f"/questions/{asked}/annul")
    assert questions.get_question(store.db, asked).state == "annulled"
    assert listed_under(admin) == ["settled"]

    admin.post(f"/questions/{asked}/reopen")
    assert listed_under(admin) == ["unresolved", "due"]


@pytest.mark.parametrize(
    "fields",
    [{}, {"outcome": "3"}, {"outcome": "1", "known_at": "2400-01-01T00:00"}, {"outcome": "1", "known_at": "soon"}],
)
def test_a_bad_outcome_changes_nothing(admin, store, asked, fields):
    assert admin.post(f"/questions/{asked}/resolve", **fields).status_code in (409, 422)
    assert questions.get_question(store.db, asked).outcome is None


def test_rewording_leaves_an_untouched_closing_date_exactly_as_it_was(admin, store, asked):
    assert 'value="2020-05-01T12:30"' in admin.get(f"/questions/{asked}").text
    admin.post(f"/questions/{asked}/reword", title="Who won?", details="In May.", closes="2020-05-01T12:30")
    question = questions.get_question(store.db, asked)
    assert (question.title, question.text, question.closes) == ("Who won?", "In May.", CLOSES)


def test_a_thread_without_a_title_goes_by_its_question(admin, asked):
    assert "Who wins?" in admin.get("/threads?q=wins").text


def test_removing_a_question_keeps_its_thread(admin, store, asked):
    admin.post(f"/questions/{asked}/remove")
    assert admin.get(f"/questions/{asked}").status_code == 404
    assert store.db["comments"].count == 1
