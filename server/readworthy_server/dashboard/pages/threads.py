"""Threads, their ranked comments, and editors' picks."""

from dataclasses import astuple

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlite_utils import Database
from werkzeug import Response

from readworthy_server import limits
from readworthy_server.api.context import current_store
from readworthy_server.dashboard import fields, paging, pasting, ranking
from readworthy_server.dashboard.background.census import site_names
from readworthy_server.dashboard.formats import score_name
from readworthy_server.dashboard.responses import csv_download
from readworthy_server.errors import NotFoundError, UnavailableError
from readworthy_server.identity import canonical_site
from readworthy_server.operations.deletion import delete_thread
from readworthy_server.queueing.health import scoring_problem
from readworthy_server.store import counters, questions
from readworthy_worker.records import TARGETS, Observed

blueprint = Blueprint("threads", __name__, url_prefix="/threads")

SEARCHED_AT_ONCE = 20_000
TITLE = "coalesce(threads.title, (select title from questions where thread = threads.id))"


@blueprint.get("")
def show() -> str:
    site, words = fields.site(), request.args.get("q", "").strip()[: limits.TITLE_CHARACTERS]
    narrowed = "site = :site and id < :before" if site else "id < :before"
    with current_store().read() as db:
        floor = _search_floor(db, narrowed, site) if words else 0
        page = paging.newest_first(
            db,
            f"""select id, site, thread_id, {TITLE} as title, coalesce(time, seen_at) as time,
                (select count(distinct comment_id) from comments where thread = threads.id) as comments,
                exists (select 1 from questions where thread = threads.id) as asked
            from threads where {narrowed} and id > :floor
                and instr(lower(coalesce({TITLE}, '') || ' ' || thread_id), lower(:words))""",
            site=site,
            words=words,
            floor=floor,
        )
        if floor and "Older" not in page.links:
            page.links["Search older threads"] = paging.this_page(before=floor + 1)
        return render_template("threads.html", page=page, sites=site_names(db), site=site, words=words)


@blueprint.get("/<row:thread>")
def detail(thread: int) -> str:
    return ranked(ranking.submit_stored(thread))


@blueprint.get("/ranked/<key>")
def ranked(key: str) -> str:
    """Also where a pasted thread is shown, since only its snapshot has the pasted votes."""
    snapshot, db = ranking.find_snapshot(key), current_store().db
    entries = ranking.entries_of(snapshot)
    scores = [name for name in TARGETS[1:] if any(getattr(entry.badge, name) is not None for entry in entries)]
    orders = {"quality": "Quality"} | {name: f"Predicted {score_name(name)}" for name in scores}
    orders |= {"thread": "As in the thread", "picks": "Editors’ picks only"}
    order = fields.choice("order", orders)
    if order != "thread":
        entries = ranking.best_first(entries, order if order in TARGETS else "quality")
    return render_template(
        "thread.html",
        key=key,
        snapshot=snapshot,
        thread=_heading(db, snapshot.thread),
        pasted=snapshot.site == pasting.SITE,
        question=questions.find_question(db, snapshot.thread),
        page=paging.page_of([entry for entry in entries if entry.picked or order != "picks"]),
        orders=orders,
        order=order,
        scores=scores,
    )


@blueprint.get("/ranked/<key>/progress")
def progress(key: str) -> dict[str, object]:
    store = current_store()
    finished = ranking.find_snapshot(key).queued_at is None
    return {"finished": finished, "stage": scoring_problem(store.db, store.settings) or "Scoring"}


@blueprint.get("/ranked/<key>/comments.csv")
def export(key: str) -> Response:
    snapshot = ranking.find_snapshot(key)
    if snapshot.queued_at is not None:
        raise UnavailableError("the thread is still being scored; try again in a moment")
    header = [
        *("id", "parent_id", "author", "text", "likes", "dislikes", "picked", "model", "quality"),
        *(f"predicted_{name}" for name in TARGETS[1:]),
        *(f"observed_{name}" for name in Observed.__match_args__),
        *("reasons", "flags"),
    ]
    rows = (
        [
            *(each.comment.id, each.comment.parent_id, each.comment.author, each.comment.text),
            *(each.comment.likes, each.comment.dislikes, each.picked, snapshot.model),
            *(getattr(each.badge, name) for name in TARGETS),
            *astuple(each.badge.observed or Observed()),
            *("; ".join(each.badge.reasons.get("quality", [])), " ".join(each.badge.flags)),
        ]
        for each in ranking.best_first(ranking.entries_of(snapshot), "quality")
    )
    return csv_download(f"thread-{snapshot.thread}", header, rows)


@blueprint.post("/ranked/<key>/picks/<row:comment>")
def pick(key: str, comment: int) -> Response:
    thread, picked = ranking.find_snapshot(key).thread, request.form.get("picked") == "yes"
    with current_store().write() as db:
        query = "update comments set editor_pick = ? where id = ? and thread = ?"
        if not db.execute(query, [picked or None, comment, thread]).rowcount:
            raise NotFoundError("that comment is no longer stored; reload the thread")
        counters.add(db, counters.EVIDENCE)
    order, page = request.args.get("order"), request.args.get("page")
    return redirect(url_for(".ranked", key=key, order=order, page=page, _anchor=f"comment-{comment}"), 303)


@blueprint.get("/find")
def find() -> ResponseReturnValue:
    """A thread by the site's own name for it, as reports cite it."""
    query = "select id from threads where site = ? and thread_id = ?"
    named = [canonical_site(request.args.get("site")), request.args.get("thread_id")]
    if not (row := current_store().db.execute(query, named).fetchone()):
        raise NotFoundError("that thread is no longer stored")
    return redirect(url_for(".detail", thread=row[0]))


@blueprint.post("/<row:thread>/delete")
def delete(thread: int) -> Response:
    heading = _heading(current_store().db, thread)
    delete_thread(current_store(), heading["site"], heading["thread_id"])
    flash("The thread and its evidence are deleted.")
    return redirect(url_for(".show"), 303)


def _heading(db: Database, thread: int) -> dict[str, str]:
    for row in db.query(f"select site, thread_id, {TITLE} as title, text, url from threads where id = ?", [thread]):
        return dict(row)
    raise NotFoundError(f"there is no thread {thread}")


def _search_floor(db: Database, narrowed: str, site: str) -> int:
    """No index can find words inside titles, so one request searches only the threads above this id."""
    query = f"select id from threads where {narrowed} order by id desc limit 1 offset {SEARCHED_AT_ONCE}"
    row = db.execute(query, {"site": site, "before": paging.cursor()}).fetchone()
    return int(row[0]) if row else 0
