"""The simulated forum. Its pages run the extension's own overlay, which talks to the real API."""

from collections import defaultdict

from flask import Blueprint, Response, redirect, render_template, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from readworthy_server.api.context import current_store
from readworthy_server.dashboard.paging import newest_first
from readworthy_server.errors import NotFoundError
from readworthy_server.extension_package import extension_folder
from readworthy_server.labels import load_thread
from readworthy_server.simulation import SITE
from readworthy_server.store import questions, readers
from readworthy_worker.records import Comment

blueprint = Blueprint("forum", __name__, url_prefix="/forum", template_folder="templates", static_folder="assets")


@blueprint.get("")
def show() -> str:
    with current_store().read() as db:
        page = newest_first(
            db,
            """select id, thread_id, title, time, (select count(*) from comments where thread = threads.id) as comments
            from threads where site = :site and id < :before""",
            site=SITE,
        )
        asked = {thread["id"]: questions.find_question(db, thread["id"]) for thread in page.items}
    return render_template("demo/forum.html", page=page, asked=asked)


@blueprint.get("/latest/<any(open, resolved):state>")
def latest(state: str) -> ResponseReturnValue:
    query = """select thread_id from threads join questions on thread = id
        where site = ? and (outcome is null) = ? and not annulled order by id desc limit 1"""
    found = current_store().db.execute(query, [SITE, state == "open"]).fetchone()
    return redirect(url_for(".thread", thread_id=found[0]) if found else url_for(".show"))


@blueprint.get("/<thread_id>")
def thread(thread_id: str) -> str:
    with current_store().read() as db:
        query = "select id from threads where site = ? and thread_id = ?"
        if not (found := db.execute(query, [SITE, thread_id]).fetchone()):
            raise NotFoundError("the simulated forum has no such thread")
        record, question = load_thread(db, found[0])[0], questions.find_question(db, found[0])
    replies: defaultdict[str | None, list[Comment]] = defaultdict(list)
    for comment in record.comments:
        replies[comment.parent_id].append(comment)
    return render_template(
        "demo/thread.html", thread=record, row=found[0], question=question, replies=replies, token=_visitor_token()
    )


@blueprint.get("/extension/<path:name>")
def extension_file(name: str) -> Response:
    return send_from_directory(extension_folder(), name)


def _visitor_token() -> str:
    """The visitor is one reader throughout. The page stands in for the extension, so it has to hold their token."""
    store = current_store()
    kept = store.settings.home / "visitor-token"
    if not kept.exists() or not readers.find_by_token(store.db, kept.read_text()):
        with store.write() as db:
            kept.write_text(readers.create_token(db, "reader", "you"))
    return kept.read_text()
