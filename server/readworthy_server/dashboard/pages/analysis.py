"""The language that goes with each measured score, and with the gaps between them."""

import msgspec
from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from readworthy_server.api.context import current_store
from readworthy_server.dashboard import fields
from readworthy_server.dashboard.background import reports
from readworthy_server.dashboard.background.census import site_names
from readworthy_server.dashboard.background.results import FINDING_COLUMNS, Section
from readworthy_server.dashboard.background.runs import current_runs
from readworthy_server.dashboard.formats import score_name
from readworthy_server.dashboard.responses import csv_download
from readworthy_server.errors import NotFoundError

blueprint = Blueprint("analysis", __name__, url_prefix="/analysis")


@blueprint.get("")
def show() -> str:
    db, site = current_store().db, fields.site()
    report = reports.load(db, "analysis", site, list[Section])
    sections = contrasts_first(report.body) if report else []
    tabs = {"summary": "Summary"} | {
        section.coverage["target"]: score_name(section.coverage["target"]).capitalize()
        for section in sections
        if section.headlines
    }
    return render_template(
        "analysis.html",
        report=report,
        sections=sections,
        tabs=tabs,
        target=fields.choice("target", tabs),
        run=current_runs().latest.get("analysis"),
        sites=site_names(db),
        site=site,
    )


@blueprint.post("")
def start() -> Response:
    current_runs().start("analysis", site=fields.site())
    return redirect(url_for(".show", site=fields.site() or None), 303)


@blueprint.get("/findings.csv")
def export() -> Response:
    if not (report := reports.load(current_store().db, "analysis", fields.site(), list[Section])):
        raise NotFoundError("there are no findings to export; run the analysis first")
    rows = (row for section in report.body for row in msgspec.json.decode(section.rows))
    return csv_download("findings", FINDING_COLUMNS, rows)


def contrasts_first(sections: list[Section]) -> list[Section]:
    """The gap between what readers like and what helps them is the headline."""
    return sorted(
        sections, key=lambda each: (each.coverage["target"] != "rating-benefit", "-" not in each.coverage["target"])
    )
