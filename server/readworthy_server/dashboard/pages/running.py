"""The progress of background tasks, for the pages that follow them."""

from flask import Blueprint

from readworthy_server.dashboard.background.runs import current_runs

blueprint = Blueprint("running", __name__, url_prefix="/running")


@blueprint.get("/<task>")
def progress(task: str) -> dict[str, object]:
    if not (run := current_runs().latest.get(task)):
        return {"finished": True}  # it ended with the process that started it
    return {"finished": run.finished, "stage": run.stage.capitalize(), "fraction": run.fraction}
