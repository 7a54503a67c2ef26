"""What is stored, and whether the workers keep up."""

import time
from dataclasses import astuple

from flask import Blueprint, Response, render_template
from sqlite_utils import Database

from readworthy_server.api.context import current_store
from readworthy_server.dashboard.background import census, reports
from readworthy_server.dashboard.background.census import Holdings
from readworthy_server.dashboard.background.reports import Report
from readworthy_server.dashboard.background.runs import current_runs
from readworthy_server.dashboard.paging import page_of
from readworthy_server.dashboard.responses import csv_download
from readworthy_server.learning.registry import serving_version
from readworthy_server.queueing.health import check_health
from readworthy_server.store import counters

blueprint = Blueprint("overview", __name__, url_prefix="/overview")

RECOUNT_SECONDS = 60


@blueprint.get("")
def show() -> str:
    store = current_store()
    with store.read() as db:
        holdings = current_census(db)
        page = page_of(holdings.body if holdings else [])
        return render_template(
            "overview.html",
            health=check_health(db, store.settings),
            scored=counters.total(db, counters.SCORED),
            holdings=holdings,
            counting=current_runs().latest.get("census"),
            page=page,
            serving={each.site: serving_version(db, each.site) for each in page.items},
        )


@blueprint.get("/sites.csv")
def export() -> Response:
    holdings = current_census(current_store().db)
    return csv_download("sites", Holdings.__match_args__, map(astuple, holdings.body if holdings else []))


def current_census(db: Database) -> Report[list[Holdings]] | None:
    """Counted afresh while that is quick. After that, the last count, with a new one started if it is behind."""
    if census.is_small(db):
        return Report(census.take_census(db), time.time(), stale=False)
    counted = reports.load(db, "census", "", list[Holdings])
    last = current_runs().latest.get("census")
    due = not counted or (counted.stale and counted.created_at < time.time() - RECOUNT_SECONDS)
    if due and not (last and last.error and last.started_at > time.time() - RECOUNT_SECONDS):
        current_runs().start("census")
    return counted
