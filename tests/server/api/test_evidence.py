import json

import pytest

from readworthy_server import limits
from tests.pages import event, page


@pytest.fixture
def key(reader):
    return reader.post("/threads", json=page()).json()["thread"]


@pytest.fixture
def question(reader, key):
    return reader.put(f"/threads/{key}/question", json={"title": "Will it be built?"}).json()


def send(client, *events):
    results = client.post("/events", json={"events": events}).raise_for_status().json()["results"]
    return [result["status"] for result in results]


def column(store, table, name):
    return [row[name] for row in store.db[table].rows]


def test_a_rating_can_be_changed_and_undone(reader, key, store):
    for stars, stored in ((2, [2]), (5, [5]), (None, [])):
        assert send(reader, event("rating", key, comment_id="c0", stars=stars)) == ["applied"]
        assert column(store, "ratings", "stars") == stored


def test_a_resent_event_cannot_overwrite_a_later_one(reader, key, store):
    first, second = (event("rating", key, comment_id="c0", stars=stars) for stars in (1, 4))
    assert send(reader, first, second, first) == ["applied", "applied", "duplicate"]
    assert column(store, "ratings", "stars") == [4]


@pytest.mark.usefixtures("question")
def test_a_resent_forecast_is_stored_once(reader, key, store):
    forecast = event("forecast", key, probabilities=[0.3, 0.7])
    assert send(reader, forecast) + send(reader, forecast) == ["applied", "duplicate"]
    assert store.db["forecasts"].count == 1
    assert reader.get(f"/threads/{key}").json()["question"]["my_forecast"] == [0.3, 0.7]


def test_a_rejected_event_does_not_hold_up_the_others(reader, key, store):
    unknown, fine = (event("rating", key, comment_id=name, stars=3) for name in ("gone", "c1"))
    unasked = event("forecast", key, probabilities=[0.5, 0.5])
    assert send(reader, unknown, unasked, fine) == ["rejected", "rejected", "applied"]
    assert column(store, "events", "id") == [fine["id"]]


@pytest.mark.parametrize("probabilities", [[0.9, 0.9], [float("nan"), 1], [-0.5, 1.5], [1]])
def test_impossible_probabilities_name_the_field(reader, key, probabilities):
    body = json.dumps({"events": [event("forecast", key, probabilities=probabilities)]})
    reply = reader.post("/events", content=body)
    assert reply.status_code == 422
    assert "probabilities" in reply.json()["message"]


def test_readings_are_kept_only_once_the_reader_forecasts(reader, key, store):
    def read():
        send(reader, event("reading", key, comment_ids=["c0", "c1"]))
        return store.db["readings"].count

    assert read() == 0
    reader.put(f"/threads/{key}/question", json={"title": "Will it be built?"})
    assert read() == 0
    send(reader, event("forecast", key, probabilities=[0.5, 0.5]))
    assert (read(), read()) == (2, 2)
    send(reader, event("rating", key, comment_id="c2", stars=4))
    assert store.db["readings"].count == 3


@pytest.mark.usefixtures("question")
def test_a_thread_keeps_its_first_question(reader, key):
    assert reader.put(f"/threads/{key}/question", json={"title": "Will it be built?"}).status_code == 200
    assert reader.put(f"/threads/{key}/question", json={"title": "Something else?"}).status_code == 409


def test_one_reader_cannot_pile_up_evidence_on_a_question(reader, key, store, monkeypatch):
    monkeypatch.setattr(limits, "READER_FORECASTS", 2)
    monkeypatch.setattr(limits, "READER_READINGS", 4)
    reader.put(f"/threads/{key}/question", json={"title": "Will it be built?"})
    for status in ("applied", "applied", "rejected"):
        assert send(reader, event("forecast", key, probabilities=[0.5, 0.5])) == [status]
        send(reader, event("reading", key, comment_ids=["c0", "c1", "c2"]))
    assert (store.db["forecasts"].count, store.db["readings"].count) == (2, 4)


def test_a_forecast_must_cover_every_option(reader, key):
    reader.put(f"/threads/{key}/question", json={"title": "Which route?", "options": ["North", "South", "Neither"]})
    forecasts = [event("forecast", key, probabilities=given) for given in ([0.5, 0.5], [0.2, 0.3, 0.5])]
    assert send(reader, *forecasts) == ["rejected", "applied"]


@pytest.mark.usefixtures("question")
def test_an_admin_resolves_corrects_annuls_and_reopens(connect, reader, key):
    admin = connect("admin")
    [question] = admin.get("/admin/questions").json()["questions"]
    send(reader, event("forecast", key, probabilities=[0.2, 0.8]))

    def settle(outcome):
        reply = admin.put(f"/admin/questions/{question['id']}/outcome", json={"outcome": outcome}).json()
        return reply["state"], reader.get("/me/record").json()["brier"]

    (state, right), (_, wrong) = settle(1), settle(0)
    assert state == "resolved"
    assert wrong / right == pytest.approx(0.8**2 / 0.2**2)
    assert send(reader, event("forecast", key, probabilities=[1, 0])) == ["rejected"]
    assert (settle("annulled"), settle(None)) == (("annulled", None), ("open", None))
    assert admin.put(f"/admin/questions/{question['id']}/outcome", json={"outcome": 2}).status_code == 409
    future = {"outcome": 1, "known_at": "2400-01-01T00:00:00Z"}
    assert "future" in admin.put(f"/admin/questions/{question['id']}/outcome", json=future).json()["message"]


def test_tips_come_once_each_with_their_chance_logged(reader, key, store):
    tips = [reader.post(f"/threads/{key}/tips", json={"exclude": ["c1"]}).json() for _ in range(3)]
    assert {tip["comment_id"] for tip in tips[:2]} == {"c0", "c2"}
    assert tips[2]["tip"] is None
    assert column(store, "tips", "chance") == [0.5, 1]

    drawn, other = (event("rating", key, comment_id=tip["comment_id"], stars=4, tip=tips[0]["tip"]) for tip in tips[:2])
    assert send(reader, drawn, other) == ["applied", "rejected"]
    assert column(store, "ratings", "tip") == [tips[0]["tip"]]


@pytest.mark.usefixtures("question")
def test_a_reader_exports_and_then_deletes_their_data(reader, key, store):
    send(reader, event("forecast", key, probabilities=[0.4, 0.6]), event("rating", key, comment_id="c1", stars=5))
    exported = reader.get("/me/export").json()
    assert [(row["comment_id"], row["stars"]) for row in exported["ratings"]] == [("c1", 5)]
    assert [row["probabilities"] for row in exported["forecasts"]] == [[0.4, 0.6]]

    assert reader.delete("/me").status_code == 204
    assert reader.get("/me").status_code == 401
    assert [store.db[table].count for table in ("readers", "ratings", "forecasts", "readings", "events")] == [0] * 5
