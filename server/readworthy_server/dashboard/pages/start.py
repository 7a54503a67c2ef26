"""The start page: setting up the extension, and pasting a thread to see it ranked."""

import time
from contextlib import suppress
from typing import Literal

from flask import Blueprint, Response, redirect, render_template, session, url_for
from flask.typing import ResponseReturnValue

from readworthy_server import limits
from readworthy_server.api.context import current_store
from readworthy_server.dashboard import fields, pasting, ranking
from readworthy_server.dashboard.responses import download
from readworthy_server.errors import ReadworthyError, UnavailableError
from readworthy_server.extension_package import build_package
from readworthy_server.store import readers

blueprint = Blueprint("start", __name__)


@blueprint.get("/")
def show(problem: str | None = None) -> str:
    if current_store().settings.demo:
        return render_template("demo/start.html", problem=problem)
    return render_template("start.html", problem=problem, code=_pairing_code())


@blueprint.get("/extension/<any(chrome, firefox):browser>.zip")
def extension(browser: Literal["chrome", "firefox"]) -> Response:
    return download(f"{browser}.zip", build_package(browser, current_store().settings.url))


@blueprint.post("/")
def paste() -> ResponseReturnValue:
    try:
        text = fields.text("comments", limits.REQUEST_BYTES, required=True)
        key = ranking.submit(pasting.read_pasted(text, fields.text("title", limits.TITLE_CHARACTERS)))
    except ReadworthyError as error:
        return show(str(error)), error.status  # with what was pasted still in the form
    return redirect(url_for("dashboard.threads.ranked", key=key), 303)


def _pairing_code() -> str | None:
    """The same code until it is spent, so that reloading the page does not pile up invitations."""
    store = current_store()
    hashed = readers.digest(session.get("pairing_code", "").replace("-", ""))
    if not store.db["passes"].count_where("hash = ? and expires_at > ?", [hashed, time.time()]):
        session.pop("pairing_code", None)
        with suppress(UnavailableError), store.write() as db:
            session["pairing_code"] = readers.invite(db)
    return session.get("pairing_code")
