"""Signing in and out, and the check that stands before every page and form."""

import hmac
import secrets

from flask import Blueprint, abort, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from readworthy_server import limits
from readworthy_server.api.context import current_store
from readworthy_server.errors import NotFoundError
from readworthy_server.settings import Settings
from readworthy_server.store import readers

blueprint = Blueprint("access", __name__)

SIGN_IN_BYTES = 4096


def admit() -> ResponseReturnValue | None:
    """Refuse a request that has no session, and a form that one of our own pages did not supply."""
    g.cookie = request.cookies.get(_cookie_name(), "")
    g.signed_in = readers.is_signed_in(current_store().db, g.cookie)
    if not g.signed_in and request.path not in (url_for("dashboard.access.sign_in"), _stylesheet()):
        if request.method in ("GET", "HEAD"):
            return redirect(url_for("dashboard.access.sign_in"))
        abort(401, "You are signed out, so nothing was changed. Sign in and try again.")
    if request.method == "POST":
        allowed = limits.UPLOAD_BYTES if request.endpoint == "dashboard.imports.upload" else limits.REQUEST_BYTES
        request.max_content_length = request.max_form_memory_size = allowed if g.signed_in else SIGN_IN_BYTES
        sent = request.form.get("form_token", "")
        if not g.cookie or not hmac.compare_digest(sent.encode(), form_token().encode()):
            abort(403, "That form was out of date, so nothing was changed. Go back, reload the page and try again.")
    return None


def form_token() -> str:
    """Only a page that was served to this browser can know it."""
    return readers.digest(f"form:{g.cookie}")


def is_https(settings: Settings) -> bool:
    return settings.url.startswith("https:")


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    # A link checker's HEAD must not spend a one-time link.
    secret = "" if request.method == "HEAD" else request.values.get("code", "").strip()
    problem = None
    if secret:
        try:
            with current_store().write() as db:
                cookie = readers.sign_in(db, secret.rpartition("?code=")[2])
            return _with_cookie(redirect(url_for("dashboard.start.show"), 303), cookie)
        except NotFoundError as error:
            problem = str(error)
    if g.signed_in:
        return redirect(url_for("dashboard.start.show"), 303)
    g.cookie = g.cookie or secrets.token_urlsafe(32)  # not a session: it only ties the form to this browser
    page = render_template("sign_in.html", problem=problem)
    return _with_cookie(Response(page, 401 if problem else 200, mimetype="text/html"), g.cookie)


@blueprint.post("/sign-out")
def sign_out() -> Response:
    with current_store().write() as db:
        readers.sign_out(db, g.cookie)
    session.clear()
    response = redirect(url_for("dashboard.access.sign_in"), 303)
    response.delete_cookie(_cookie_name())
    return response


def _stylesheet() -> str:
    return url_for("dashboard.static", filename="dashboard.css")


def _cookie_name() -> str:
    # Browsers share cookies between ports, and the demo runs beside a real server.
    return f"readworthy_session_{current_store().settings.port}"


def _with_cookie(response: Response, value: str) -> Response:
    secure = is_https(current_store().settings)
    response.set_cookie(
        _cookie_name(), value, max_age=readers.LIFETIMES["session"], secure=secure, httponly=True, samesite="Lax"
    )
    return response
