"""Sending a page, and getting its scores, question and tips."""

import msgspec
from apiflask import APIBlueprint
from flask import Response
from sqlite_utils import Database

from readworthy_server.api.auth import auth, charge_for, current_reader, current_token
from readworthy_server.api.bodies import QuestionIn, ThreadIn, TipRequest
from readworthy_server.api.context import current_store, wake_dispatcher
from readworthy_server.api.fields import seconds
from readworthy_server.api.replies import QuestionOut, ThreadOut, TipOut, also
from readworthy_server.badges import badges_of
from readworthy_server.identity import canonical_url
from readworthy_server.queueing.health import scoring_problem
from readworthy_server.store import questions, snapshots
from readworthy_server.store.evidence import Visit, own_forecast

blueprint = APIBlueprint("threads", __name__, tag="Threads")

COMMENTS_PER_MILLISECOND = 12
_PENDING = also(202, "Stored, and not scored yet", ThreadOut)


@blueprint.post("/threads")
@blueprint.auth_required(auth)
@blueprint.input(ThreadIn, arg_name="page")
@blueprint.output(ThreadOut)
@blueprint.doc(responses=_PENDING)
def send_thread(page: ThreadIn) -> Response:
    """Send a page's comments for scoring."""
    charge_for(len(page.comments))
    key = snapshots.submit(
        current_store(), current_token(), page.record(), canonical_url(page.url, page.thread_id), current_reader().id
    )
    wake_dispatcher()
    return _reply(key)


@blueprint.get("/threads/<key>")
@blueprint.auth_required(auth)
@blueprint.output(ThreadOut)
@blueprint.doc(responses=_PENDING)
def get_thread(key: str) -> Response:
    """Get a page's scores."""
    return _reply(key)


@blueprint.put("/threads/<key>/question")
@blueprint.auth_required(auth)
@blueprint.input(QuestionIn, arg_name="asked")
@blueprint.output(QuestionOut)
def attach_question(key: str, asked: QuestionIn) -> QuestionOut:
    """Attach a forecasting question to the thread."""
    with current_store().write() as db:
        visit = open_visit(db, key)
        questions.attach(db, visit.thread, asked.title, asked.text, asked.options, seconds(asked.closes))
        return _for_reader(db, questions.get_question(db, visit.thread))


@blueprint.post("/threads/<key>/tips")
@blueprint.auth_required(auth)
@blueprint.input(TipRequest, arg_name="wish")
@blueprint.output(TipOut)
def draw_tip(key: str, wish: TipRequest) -> TipOut:
    """Draw one of the page's comments at random, to be shown blind."""
    with current_store().write() as db:
        tip = open_visit(db, key).draw_tip(set(wish.exclude))
    if not tip:
        return TipOut(tip=None)
    return TipOut(tip=tip.id, comment_id=tip.comment_id, chance=tip.chance, remaining=tip.remaining)


def open_visit(db: Database, key: str) -> Visit:
    snapshot = snapshots.find(db, current_token(), key)
    return Visit(db, current_reader().id, snapshot.thread, snapshots.members_of(db, snapshot.id))


def _for_reader(db: Database, question: questions.Question) -> QuestionOut:
    return QuestionOut.of(question, my_forecast=own_forecast(db, current_reader().id, question))


def _reply(key: str) -> Response:
    store, reader = current_store(), current_reader().id
    snapshot = snapshots.find_current(store, current_token(), key)
    with store.read() as db:
        question = questions.find_question(db, snapshot.thread)
        reply = ThreadOut(
            thread=key,
            pending=0,
            retry_ms=None,
            problem=None,
            model=snapshot.model,
            question=_for_reader(db, question) if question else None,
            scores=[],
        )
        scores = []
        if snapshot.queued_at is None:
            scores = badges_of(db, snapshot, reader)
        else:
            reply.pending = snapshot.size
            reply.problem = scoring_problem(db, store.settings)
            ahead = snapshots.backlog(db, until=snapshot.queued_at).comments
            reply.retry_ms = 2000 if reply.problem else min(40 + ahead // COMMENTS_PER_MILLISECOND, 2000)
    # The scores skip pydantic: they were checked on their way in, and there may be thousands.
    body = msgspec.json.encode(reply.model_dump(mode="json") | {"scores": scores})
    return Response(body, 202 if reply.pending else 200, mimetype="application/json")
