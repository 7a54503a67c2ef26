"""Model versions beside their baselines, retraining and rollback."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from sqlite_utils import Database
from werkzeug import Response

from readworthy_server.api.context import current_store, wake_dispatcher
from readworthy_server.dashboard import fields
from readworthy_server.dashboard.paging import page_of
from readworthy_server.dashboard.responses import csv_download
from readworthy_server.learning import jobs, registry
from readworthy_server.queueing.health import count_alive
from readworthy_worker.tasks.broker import TRAINER

blueprint = Blueprint("models", __name__, url_prefix="/models")

SITES_A_PAGE = 5
VERDICT_COLUMNS = ("target", "promoted", "reason", "measure", "winner", "comments", "threads", "proxy")


@dataclass(slots=True)
class SiteModels:
    site: str = ""
    verdicts: list[dict[str, Any]] = field(default_factory=list)  # of the last retrain
    versions: list[registry.Promotion] = field(default_factory=list)


@blueprint.get("")
def show() -> str:
    with current_store().read() as db:
        job = next(iter(jobs.recent_jobs(db, 1)), None)
        page = page_of(models_by_site(db), SITES_A_PAGE)
        return render_template("models.html", job=job, state=job and _state(db, job), page=page)


@blueprint.post("/retrain")
def retrain() -> Response:
    jobs.request_retrain(current_store())
    wake_dispatcher()
    return redirect(url_for(".show"), 303)


@blueprint.get("/jobs/<row:job>")
def progress(job: int) -> dict[str, object]:
    db = current_store().db
    return _state(db, jobs.get_job(db, job))


@blueprint.post("/rollback")
def rollback() -> Response:
    switches = registry.rollback(current_store(), fields.site() or None, request.form["version"])
    flash(" ".join(f"{switch.site} now uses {switch.new[:8]}." for switch in switches) or "It was serving already.")
    return redirect(url_for(".show", page=request.args.get("page")), 303)


@blueprint.get("/accuracy.csv")
def export() -> Response:
    rows = (
        [each.site, each.version, each.serving, *(verdict[name] for name in VERDICT_COLUMNS), candidate, figure]
        for each in registry.promotions(current_store().db)
        for verdict in each.report
        for candidate, figure in verdict["figures"].items() or [(None, None)]
    )
    return csv_download("accuracy", ["site", "version", "serving", *VERDICT_COLUMNS, "candidate", "figure"], rows)


def models_by_site(db: Database) -> list[SiteModels]:
    """Every site that has had a model of its own or was in the last retrain, those with most evidence first."""
    sites: defaultdict[str, SiteModels] = defaultdict(SiteModels)
    for promotion in registry.promotions(db):
        sites[promotion.site].versions.append(promotion)
    for (last,) in db.execute("select id from jobs where state = 'done' order by id desc limit 1"):
        for site, verdicts in (jobs.get_job(db, last).report or {}).items():
            sites[site].verdicts = verdicts
    for site, models in sites.items():
        models.site = site
    return sorted(sites.values(), key=lambda models: -sum(verdict["comments"] for verdict in models.verdicts))


def _state(db: Database, job: jobs.Job) -> dict[str, object]:
    stage = job.stage[:1].upper() + job.stage[1:]
    if job.state == "waiting" and not count_alive(db, TRAINER):
        stage = "Waiting, because no trainer is running. Start one, or run readworthy retrain."
    return {"finished": job.finished, "stage": stage, "fraction": job.progress}
