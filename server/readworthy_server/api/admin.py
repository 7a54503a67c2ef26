"""Retraining, questions and invitations, for an admin's token."""

from apiflask import APIBlueprint
from flask import url_for

from readworthy_server.api.auth import auth
from readworthy_server.api.bodies import InvitationIn, OutcomeIn, Paging
from readworthy_server.api.context import current_store, wake_dispatcher
from readworthy_server.api.fields import seconds
from readworthy_server.api.replies import AdminQuestionOut, HealthOut, InvitationOut, JobOut, QuestionsOut
from readworthy_server.learning import jobs
from readworthy_server.queueing.health import check_health
from readworthy_server.store import questions, readers

blueprint = APIBlueprint("admin", __name__, tag="Admin")
admin_only = blueprint.auth_required(auth, roles=["admin"])


@blueprint.post("/admin/retrain")
@admin_only
@blueprint.output(JobOut, status_code=202)
def retrain() -> tuple[JobOut, int, dict[str, str]]:
    """Start retraining, or get the job that is already under way."""
    job = jobs.request_retrain(current_store())
    wake_dispatcher()
    return JobOut.model_validate(job, from_attributes=True), 202, {"Location": url_for(".get_job", job=job.id)}


@blueprint.get("/admin/jobs/<row:job>")
@admin_only
@blueprint.output(JobOut)
def get_job(job: int) -> JobOut:
    """Follow a retraining job."""
    return JobOut.model_validate(jobs.get_job(current_store().db, job), from_attributes=True)


@blueprint.get("/admin/questions")
@admin_only
@blueprint.input(Paging, location="query", arg_name="page")
@blueprint.output(QuestionsOut)
def list_questions(page: Paging) -> QuestionsOut:
    """List the questions."""
    with current_store().read() as db:
        return QuestionsOut(
            questions=[AdminQuestionOut.of(found) for found in questions.list_questions(db, page.after, page.limit)]
        )


@blueprint.put("/admin/questions/<row:question>/outcome")
@admin_only
@blueprint.input(OutcomeIn, arg_name="verdict")
@blueprint.output(AdminQuestionOut)
def settle_question(question: int, verdict: OutcomeIn) -> AdminQuestionOut:
    """Resolve, correct, annul or reopen a question."""
    with current_store().write() as db:
        match verdict.outcome:
            case None:
                questions.reopen(db, question)
            case "annulled":
                questions.annul(db, question)
            case outcome:
                questions.resolve(db, question, outcome, seconds(verdict.known_at))
        return AdminQuestionOut.of(questions.get_question(db, question))


@blueprint.post("/admin/invitations")
@admin_only
@blueprint.input(InvitationIn, arg_name="invitation")
@blueprint.output(InvitationOut, status_code=201)
def invite(invitation: InvitationIn) -> InvitationOut:
    """Make a pairing code for one new reader."""
    with current_store().write() as db:
        return InvitationOut(code=readers.invite(db, invitation.name))


@blueprint.get("/admin/health")
@admin_only
@blueprint.output(HealthOut)
def get_health() -> HealthOut:
    """Get the workers, the backlog and any problems."""
    return HealthOut(check_health(current_store().db, current_store().settings))
