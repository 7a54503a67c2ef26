"""Readers, invitations, bans and deletion."""

import time

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from werkzeug import Response

from readworthy_server import limits
from readworthy_server.api.context import current_store
from readworthy_server.dashboard import fields
from readworthy_server.dashboard.paging import PAGE_SIZE, newest_first
from readworthy_server.operations.deletion import delete_reader
from readworthy_server.store import readers

blueprint = Blueprint("readers", __name__, url_prefix="/readers")

KINDS = {"paired": "With a token", "imported": "From imports"}


@blueprint.get("")
def show() -> str:
    db = current_store().db
    kind = fields.choice("kind", KINDS)
    page = newest_first(
        db,
        f"""select id, role, name, site, created_at, banned_at,
            (select count(*) from ratings where reader = readers.id) as ratings,
            (select count(*) from forecasts where reader = readers.id) as forecasts
        from readers where id < :before and role {"=" if kind == "imported" else "!="} 'imported'""",
    )
    invitations = db.query(
        "select hash, name, expires_at from passes where kind = 'invitation' and expires_at > ?"
        " order by expires_at desc limit ?",
        [time.time(), PAGE_SIZE],
    )
    return render_template(
        "readers.html",
        page=page,
        kinds=KINDS,
        kind=kind,
        invitations=list(invitations),
        new_code=session.pop("invitation", None),
    )


@blueprint.post("/invitations")
def invite() -> Response:
    name = fields.text("name", limits.NAME_CHARACTERS)
    with current_store().write() as db:
        session["invitation"] = readers.invite(db, name)
    return _back()


@blueprint.post("/invitations/<hashed>/withdraw")
def withdraw(hashed: str) -> Response:
    with current_store().write() as db:
        db.execute("delete from passes where kind = 'invitation' and hash = ?", [hashed])
    flash("That pairing code no longer works.")
    return _back()


@blueprint.post("/<row:reader>/ban")
def ban(reader: int) -> Response:
    banned = request.form.get("banned") == "yes"
    with current_store().write() as db:
        readers.set_banned(db, reader, banned)
    flash("Banned. Their evidence no longer counts, and the next retrain leaves it out." if banned else "Ban lifted.")
    return _back()


@blueprint.post("/<row:reader>/delete")
def delete(reader: int) -> Response:
    delete_reader(current_store(), reader)
    flash("The reader and their evidence are deleted.")
    return _back()


def _back() -> Response:
    return redirect(url_for(".show", kind=request.args.get("kind"), before=request.args.get("before")), 303)
