import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from readworthy_server import limits
from tests.pages import page

TABLES = ("threads", "comments", "snapshots", "snapshot_pages", "vote_reports")


def counts(store):
    return [store.db[table].count for table in TABLES]


def with_comment(**fields):
    return page() | {"comments": [{"id": "a", "text": "Fine."} | fields]}


def test_a_thread_is_stored_before_the_reply_and_an_outage_is_named(reader, store):
    reply = reader.post("/threads", json=page(comments=4))
    assert (reply.status_code, reply.json()["pending"], reply.json()["scores"]) == (202, 4, [])
    assert "not answering" in reply.json()["problem"]
    assert counts(store) == [1, 4, 1, 1, 0]


def test_sending_a_thread_twice_stores_nothing_twice(reader, store):
    sent = with_comment(time="2020-01-01T00:00:00Z", score=4)
    keys = {reader.post("/threads", json=sent).json()["thread"] for _ in range(2)}
    assert (len(keys), counts(store)) == (1, [1, 1, 1, 1, 1])


def test_a_second_reader_shares_the_comments_but_not_the_snapshot(connect, store):
    keys = {connect().post("/threads", json=page()).json()["thread"] for _ in range(2)}
    assert (len(keys), counts(store)) == (2, [1, 3, 2, 2, 0])


def test_a_thread_without_comments_has_nothing_pending(reader):
    reply = reader.post("/threads", json={"url": "https://forum.example/empty"})
    assert (reply.status_code, reply.json()["pending"], reply.json()["scores"]) == (200, 0, [])


def test_mirrors_sort_orders_and_tracking_parameters_are_one_thread(reader, store):
    for url in ("https://www.forum.example/t/1/?utm_source=x#c2", "http://old.forum.example/t/1?sort=new"):
        reader.post("/threads", json=page(url=url))
    assert list(store.db.execute("select site, thread_id from threads")) == [("forum.example", "/t/1")]


def test_only_votes_over_a_day_old_are_kept_against_the_reader(reader, store):
    old = {"id": "old", "text": "One.", "time": "2020-01-01T00:00:00Z", "score": -3}
    young = {"id": "young", "text": "Two.", "time": "2400-01-01T00:00:00Z", "score": 9}
    reader.post("/threads", json=page() | {"comments": [old, young, {"id": "undated", "text": "Three.", "score": 1}]})
    assert list(store.db.execute("select likes, dislikes from vote_reports")) == [(0, 3)]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"comments": []}, "url"),
        (page(url="javascript:alert(1)"), "url"),
        (page(url="http://[broken"), "url"),
        (page() | {"comments": [{"id": "a"}]}, "comments.0.text"),
        (page() | {"comments": [{"id": "a", "text": ""}] * 2}, "comments"),
        (with_comment(time="yesterday"), "comments.0.time"),
        (with_comment(time=1e300), "comments.0.time"),
        (with_comment(likes=-1), "comments.0.likes"),
        (with_comment(score=float("nan")), "comments.0.score"),
        (with_comment(score=10**30), "comments.0.score"),
        (with_comment(text="x" * (limits.COMMENT_CHARACTERS + 1)), "comments.0.text"),
        (page(comments=limits.THREAD_COMMENTS + 1), "comments"),
    ],
)
def test_bad_input_names_the_field_and_stores_nothing(reader, store, body, field):
    reply = reader.post("/threads", content=json.dumps(body))
    assert reply.status_code == 422
    assert reply.json()["message"].startswith(f"{field}: ")
    assert counts(store) == [0] * len(TABLES)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        pytest.param(b"{not json", 400, "not JSON", id="broken"),
        pytest.param(b"\xff\xfe\xfd", 400, "not JSON", id="binary"),
        pytest.param(b"[" * 200_000, 400, "nested", id="deep"),
        pytest.param(b"[" + b"[]," * limits.REQUEST_VALUES + b"0]", 413, "commas", id="many values"),
        pytest.param(b" " * (limits.REQUEST_BYTES + 1), 413, "16 MiB", id="large"),
    ],
)
def test_a_body_past_a_limit_is_refused_with_the_cause(reader, body, status, cause):
    reply = reader.post("/threads", content=body)
    assert reply.status_code == status
    assert cause in reply.json()["message"]


def test_a_compressed_body_is_never_unpacked(reader):
    assert reader.post("/threads", content=b"\x1f\x8b", headers={"Content-Encoding": "gzip"}).status_code == 415


any_text = st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\ud800"), max_size=20)
any_comment = st.fixed_dictionaries(
    {"text": any_text},
    optional={
        "parent_id": st.sampled_from(["0", "1", "2", "gone", ""]),
        "author": any_text,
        "time": st.datetimes().map(lambda moment: moment.isoformat() + "+14:00"),
        "score": st.integers(-limits.VOTES, limits.VOTES),
    },
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(any_comment, min_size=1, max_size=3), any_text)
def test_odd_text_dates_and_parents_are_accepted(reader, comments, title):
    body = page(title=title) | {"comments": [comment | {"id": number} for number, comment in enumerate(comments)]}
    assert reader.post("/threads", content=json.dumps(body)).json()["pending"] == len(comments)
