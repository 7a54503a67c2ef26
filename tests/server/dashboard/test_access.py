import re

import pytest

from readworthy_server.app import create_app
from readworthy_server.settings import Settings
from readworthy_server.store import readers
from tests.server.dashboard.support import Admin, form_token, words


def every_route(app):
    filled = {"any(chrome, firefox):browser": "chrome", "any(open, resolved):state": "open"}
    return [
        (method, re.sub(r"<(.*?)>", lambda argument: filled.get(argument[1], "1"), rule.rule))
        for rule in app.url_map.iter_rules()
        if rule.endpoint.startswith("dashboard.") and rule.rule != "/sign-in"
        for method in rule.methods - {"OPTIONS"}
    ]


@pytest.fixture
def visitor(settings):
    return create_app(settings).test_client()


@pytest.fixture
def code(store):
    with store.write() as db:
        return readers.create_sign_in_code(db)


def sign_in_with(visitor, secret):
    return visitor.post("/sign-in", data={"form_token": form_token(visitor.get("/sign-in")), "code": secret})


def test_every_route_refuses_a_visitor_without_a_session(settings):
    app = create_app(Settings(demo=True))
    visitor = app.test_client()
    token = form_token(visitor.get("/sign-in"))  # the cookie that comes with the form is no session
    routes = every_route(app)
    assert {("GET", "/forum"), ("POST", "/models/retrain"), ("GET", "/assets/1")} < set(routes)
    for method, path in routes:
        reply = visitor.open(path, method=method, data={"form_token": token})
        assert (reply.status_code, reply.location) == ((401, None) if method == "POST" else (302, "/sign-in")), path


def test_only_the_sign_in_pages_stylesheet_is_public(visitor):
    assert visitor.get("/assets/dashboard.css").status_code == 200
    assert visitor.get("/assets/dashboard.js").status_code == 302


def test_every_form_refuses_a_missing_token_and_another_sessions(admin, settings):
    forms = [path for method, path in every_route(admin.app) if method == "POST"]
    assert len(forms) > 15
    for token in ("", "é", Admin(settings).token):
        assert {admin.client.post(path, data={"form_token": token}).status_code for path in forms} == {403}


def test_the_sign_in_form_needs_its_token_too(visitor, code):
    assert visitor.post("/sign-in", data={"code": code, "form_token": readers.digest("form:")}).status_code == 403


def test_a_link_signs_in_one_browser_once(visitor, code, settings):
    visitor.head(f"/sign-in?code={code}")
    assert visitor.get(f"/sign-in?code={code}").location == "/"
    assert visitor.get("/overview").status_code == 200
    assert visitor.get(f"/sign-in?code={code}").location == "/"  # from the terminal again, while signed in

    refused = create_app(settings).test_client().get(f"/sign-in?code={code}")
    assert refused.status_code == 401
    assert "readworthy sign-in for a new link" in words(refused)


def test_the_whole_link_can_be_pasted_into_the_form(visitor, code):
    assert sign_in_with(visitor, f" http://127.0.0.1:8377/sign-in?code={code}\n").location == "/"


@pytest.mark.parametrize(("role", "status"), [("admin", 303), ("reader", 401)])
def test_only_an_admins_token_signs_in(visitor, store, role, status):
    with store.write() as db:
        token = readers.create_token(db, role)
    assert sign_in_with(visitor, token).status_code == status


@pytest.mark.parametrize("public_url", [None, "https://readworthy.example"])
def test_the_cookie_is_private_to_its_port_and_secure_behind_https(code, public_url):
    visitor = create_app(Settings(port=9001, public_url=public_url)).test_client()
    visitor.get(f"/sign-in?code={code}")
    cookie = visitor.get_cookie("readworthy_session_9001")
    assert (cookie.http_only, cookie.same_site, cookie.secure) == (True, "Lax", bool(public_url))


def test_signing_out_ends_the_session_on_the_server(admin):
    cookie = admin.client.get_cookie("readworthy_session_8377")
    admin.post("/sign-out")
    admin.client.set_cookie(cookie.key, cookie.value)
    assert admin.client.get("/overview").location == "/sign-in"


def test_pages_allow_no_inline_code_and_no_other_host(admin):
    for path in ("/", "/threads/1"):
        policy = admin.get(path).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert not re.search(r"unsafe|\*|http", policy)
