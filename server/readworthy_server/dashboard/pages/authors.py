"""Authors whose comments are consistently poor."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from readworthy_server.api.context import current_store
from readworthy_server.dashboard import fields
from readworthy_server.dashboard.background import reports, results
from readworthy_server.dashboard.background.census import site_names
from readworthy_server.dashboard.background.results import AuthorReport, PoorAuthor
from readworthy_server.dashboard.background.runs import current_runs
from readworthy_server.dashboard.paging import page_of
from readworthy_server.dashboard.responses import csv_download
from readworthy_server.errors import NotFoundError

blueprint = Blueprint("authors", __name__, url_prefix="/authors")

AUTHORS_A_PAGE = 20
COLUMNS = [name for name in PoorAuthor.__match_args__ if name != "examples"]


@blueprint.get("")
def show() -> str:
    db, site = current_store().db, fields.site()
    report = reports.load(db, "authors", site, AuthorReport)
    return render_template(
        "authors.html",
        report=report,
        page=page_of(report.body.poor if report else [], AUTHORS_A_PAGE),
        run=current_runs().latest.get("authors"),
        sites=site_names(db),
        site=site,
        rules=results,
    )


@blueprint.post("")
def start() -> Response:
    current_runs().start("authors", site=fields.site())
    return redirect(url_for(".show", site=fields.site() or None), 303)


@blueprint.get("/poor.csv")
def export() -> Response:
    if not (report := reports.load(current_store().db, "authors", fields.site(), AuthorReport)):
        raise NotFoundError("there is nothing to export; review the authors first")
    rows = (
        [*(getattr(author, name) for name in COLUMNS), next((sample.excerpt for sample in author.examples), None)]
        for author in report.body.poor
    )
    return csv_download("authors", [*COLUMNS, "example"], rows)
