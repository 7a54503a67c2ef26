import re

import pytest

from readworthy_server.app import create_app
from readworthy_server.store import readers
from tests.pages import event, page

OPEN = {"/healthz", "/api/v1/pair", "/sign-in"}
FOR_READERS = ("/api/v1/threads", "/api/v1/events", "/api/v1/me", "/api/v1/openapi.json")


def guarded_routes(app):
    for rule in app.url_map.iter_rules():
        if rule.rule not in OPEN and not rule.rule.startswith("/assets/"):
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
                yield method, re.sub(r"<[^>]*>", "1", path)


def is_refusal(reply):
    return reply.status_code in (401, 403) or (reply.is_redirect and reply.headers["Location"].startswith("/sign-in"))


@pytest.mark.parametrize("authorization", [None, "Bearer ", "Bearer rw_wrong", "Basic YTpi"])
def test_every_route_refuses_a_missing_or_wrong_token(app, connect, authorization):
    client, routes = connect(None), list(guarded_routes(app))
    headers = {"Authorization": authorization} if authorization else {}
    let_in = [
        route
        for route in routes
        if not is_refusal(client.request(route[0], f"http://localhost{route[1]}", headers=headers))
    ]
    assert len(routes) > 15
    assert let_in == []


def test_a_reader_is_refused_everywhere_but_on_readers_routes(app, reader):
    routes = [route for route in guarded_routes(app) if not route[1].startswith(FOR_READERS)]
    assert ("POST", "/api/v1/admin/retrain") in routes
    assert [route for route in routes if not is_refusal(reader.request(route[0], f"http://localhost{route[1]}"))] == []
    assert reader.post("/admin/retrain").status_code == 403


def test_one_reader_cannot_open_or_alter_anothers_thread(connect, store):
    owner = connect()
    key = owner.post("/threads", json=page()).json()["thread"]
    rating = event("rating", key, comment_id="c0", stars=5)
    owner.post("/events", json={"events": [rating]})

    for other in (connect(), connect("admin")):
        assert other.get(f"/threads/{key}").status_code == 404
        assert other.post(f"/threads/{key}/tips", json={}).status_code == 404
        assert other.put(f"/threads/{key}/question", json={"title": "Mine now?"}).status_code == 404
        assert (
            other.post("/events", json={"events": [rating | {"stars": 1}]}).json()["results"][0]["status"] == "rejected"
        )
        own_key = other.post("/threads", json=page()).json()["thread"]
        other.post("/events", json={"events": [rating | {"thread": own_key, "stars": None}]})
        assert other.get("/me/export").json()["ratings"] == []
        other.delete("/me")
    assert [row["stars"] for row in store.db["ratings"].rows] == [5]


def test_opening_a_thread_ties_nothing_to_the_reader(reader, store):
    key = reader.post("/threads", json=page()).json()["thread"]
    assert "id" not in reader.put(f"/threads/{key}/question", json={"title": "The page's own?"}).json()
    assert [name for name, rows in reader.get("/me/export").json().items() if rows] == ["account"]
    dump = "\n".join(store.db.iterdump())
    assert key not in dump
    assert reader.headers["Authorization"].split()[1] not in dump


@pytest.mark.parametrize(
    "origin", ["https://forum.example", "null", "http://localhost:9999", "http://localhost.example"]
)
def test_a_web_page_is_refused_even_with_a_token(reader, store, origin):
    for reply in (
        reader.post("/threads", json=page(), headers={"Origin": origin}),
        reader.options("/threads", headers={"Origin": origin}),
    ):
        assert reply.status_code == 403
        assert "Access-Control-Allow-Origin" not in reply.headers
    assert store.db["threads"].count == 0


@pytest.mark.parametrize("origin", ["chrome-extension://abcdefgh", "moz-extension://1234"])
def test_an_extension_may_call_the_api(connect, origin):
    preflight = connect(None).options("/threads", headers={"Origin": origin})
    assert (preflight.status_code, preflight.headers["Access-Control-Allow-Origin"]) == (200, origin)


def test_a_name_rebound_to_loopback_is_refused_unless_it_is_the_public_one(settings):
    for public_url, status in ((None, 400), ("https://readers.example", 401)):
        client = create_app(settings.model_copy(update={"public_url": public_url})).test_client()
        assert client.get("/api/v1/me", headers={"Host": "readers.example"}).status_code == status


def test_an_unknown_address_answers_a_browser_with_a_page_and_a_program_with_json(app):
    replies = [app.test_client().get("/nowhere", headers={"Accept": kind}) for kind in ("text/html,*/*;q=0.8", "*/*")]
    assert [(reply.status_code, reply.mimetype) for reply in replies] == [(404, "text/html"), (404, "application/json")]


def test_a_pairing_code_works_once_however_it_is_typed(connect):
    code, newcomer = connect("admin").post("/admin/invitations", json={"name": "laptop"}).json()["code"], connect(None)
    paired = newcomer.post("/pair", json={"code": f" {code.lower().replace('-', ' ')} "}).json()
    assert "owner can see" in paired["notice"]
    me = newcomer.get("/me", headers={"Authorization": f"Bearer {paired['token']}"}).json()
    assert (me["name"], me["role"]) == ("laptop", "reader")
    assert newcomer.post("/pair", json={"code": code}).status_code == 404


def test_a_banned_reader_is_refused_until_the_ban_is_lifted(reader, store):
    for banned, status in ((True, 401), (False, 200)):
        with store.write() as db:
            readers.set_banned(db, 1, banned)
        assert reader.get("/me").status_code == status


class TestFlooding:
    @pytest.fixture
    def app(self, settings):
        return create_app(settings.model_copy(update={"requests_per_minute": 10, "comments_per_minute": 100}))

    def test_too_many_requests_get_429_and_others_are_served(self, connect, reader):
        replies = [reader.get("/me") for _ in range(14)]
        assert [reply.status_code for reply in replies[:10]] == [200] * 10
        refused = [reply for reply in replies if reply.status_code == 429]
        assert refused[0].headers["Retry-After"] == "10"
        assert connect().get("/me").status_code == 200

    def test_too_many_comments_get_429_and_are_not_stored(self, reader, store):
        assert [reader.post("/threads", json=page(name, comments=70)).status_code for name in "ab"] == [202, 429]
        assert store.db["comments"].count == 70

    def test_guessing_pairing_codes_is_cut_off(self, connect):
        stranger = connect(None)
        assert {stranger.post("/pair", json={"code": "AAAA"}).status_code for _ in range(70)} == {404, 429}
