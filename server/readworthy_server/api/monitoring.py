"""The two addresses that monitoring polls."""

from apiflask import APIBlueprint
from flask import Response, current_app
from prometheus_client import CONTENT_TYPE_LATEST

from readworthy_server.api.auth import auth
from readworthy_server.api.context import current_store, services_of
from readworthy_server.api.replies import StatusOut, also
from readworthy_server.queueing.health import scoring_problem

blueprint = APIBlueprint("monitoring", __name__, tag="Monitoring")


@blueprint.get("/healthz")
@blueprint.output(StatusOut)
@blueprint.doc(responses=also(503, "It cannot", StatusOut))
def get_status() -> tuple[StatusOut, int]:
    """Check that the server can score."""
    problem = scoring_problem(current_store().db, current_store().settings)
    return StatusOut(ok=not problem, problem=problem), 503 if problem else 200


@blueprint.get("/metrics")
@blueprint.auth_required(auth, roles=["admin"])
@blueprint.doc(responses=also(200, "The text format", {"type": "string"}, "text/plain"))
def get_metrics() -> Response:
    """Get Prometheus metrics."""
    return Response(services_of(current_app).metrics.render(), content_type=CONTENT_TYPE_LATEST)
