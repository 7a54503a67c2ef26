"""Questions to resolve, correct, annul or remove."""

import time

from flask import Blueprint, flash, redirect, render_template, request, url_for
from werkzeug import Response

from readworthy_server import limits
from readworthy_server.api.context import current_store
from readworthy_server.dashboard import fields
from readworthy_server.dashboard.paging import newest_first
from readworthy_server.store import questions

blueprint = Blueprint("questions", __name__, url_prefix="/questions")

STATES = {"unresolved": "Unresolved", "due": "Past their closing date", "settled": "Resolved or annulled"}
UNSETTLED = "outcome is null and not annulled"  # worded as in the two indexes on questions
CONDITIONS = {"unresolved": UNSETTLED, "due": f"{UNSETTLED} and closed <= :now", "settled": f"not ({UNSETTLED})"}


@blueprint.get("")
def show() -> str:
    state = fields.choice("state", STATES)
    with current_store().read() as db:
        page = newest_first(
            db,
            f"""select thread as id, (select site from threads where id = thread) as site,
                (select count(*) from forecasts where thread = questions.thread) as forecasts
            from questions where thread < :before and {CONDITIONS[state]}""",
            now=time.time(),
        )
        listed = [(questions.get_question(db, row["id"]), row) for row in page.items]
    return render_template("questions.html", page=page, listed=listed, states=STATES, state=state)


@blueprint.get("/<row:thread>")
def detail(thread: int) -> str:
    with current_store().read() as db:
        question = questions.get_question(db, thread)
        forecasts = db["forecasts"].count_where("thread = ?", [thread])
        [market] = db.execute("select market from questions where thread = ?", [thread]).fetchone()
    return render_template("question.html", question=question, forecasts=forecasts, market=market)


@blueprint.post("/<row:thread>/resolve")
def resolve(thread: int) -> Response:
    outcome, known_at = request.form.get("outcome", type=int), fields.moment("known_at")
    if outcome is None:
        raise fields.FieldError("no outcome was chosen; choose one")
    with current_store().write() as db:
        questions.resolve(db, thread, outcome, known_at)
    return _back(
        thread, "Outcome saved. Its comments now show whether they helped, and the next retrain learns from them."
    )


@blueprint.post("/<row:thread>/annul")
def annul(thread: int) -> Response:
    with current_store().write() as db:
        questions.annul(db, thread)
    return _back(thread, "Annulled. Its forecasts are kept, and none counts as right or wrong.")


@blueprint.post("/<row:thread>/reopen")
def reopen(thread: int) -> Response:
    with current_store().write() as db:
        questions.reopen(db, thread)
    return _back(thread, "The question is unresolved again.")


@blueprint.post("/<row:thread>/reword")
def reword(thread: int) -> Response:
    title = fields.text("title", limits.TITLE_CHARACTERS, required=True)
    details, closes = fields.text("details", limits.ARTICLE_CHARACTERS), fields.moment("closes")
    with current_store().write() as db:
        stored = questions.get_question(db, thread).closes
        if closes is not None and stored is not None and 0 <= stored - closes < 60:
            closes = stored  # the field shows no seconds, and leaving it alone must not move the close
        questions.reword(db, thread, title, details or None, closes)
    return _back(thread, "Question saved.")


@blueprint.post("/<row:thread>/remove")
def remove(thread: int) -> Response:
    with current_store().write() as db:
        questions.remove(db, thread)
    flash("The question and its forecasts are removed. Readers can attach another to the thread.")
    return redirect(url_for(".show"), 303)


def _back(thread: int, message: str) -> Response:
    flash(message)
    return redirect(url_for(".detail", thread=thread), 303)
