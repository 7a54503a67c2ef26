"""Every result in one HTML file that needs nothing else, for sharing."""

import time
from importlib.resources import files

from flask import Blueprint, Response, render_template
from markupsafe import Markup

from readworthy_server.api.context import current_store
from readworthy_server.dashboard import fields
from readworthy_server.dashboard.background import reports, results
from readworthy_server.dashboard.background.results import AuthorReport, Section
from readworthy_server.dashboard.pages.analysis import contrasts_first
from readworthy_server.dashboard.pages.models import models_by_site
from readworthy_server.dashboard.pages.overview import current_census
from readworthy_server.dashboard.responses import download

blueprint = Blueprint("report", __name__)

STYLESHEETS = ("dashboard.css", "results.css")


@blueprint.get("/report.html")
def export() -> Response:
    site, assets = fields.site(), files("readworthy_server.dashboard") / "assets"
    with current_store().read() as db:
        census = current_census(db)
        analysis = reports.load(db, "analysis", site, list[Section])
        page = render_template(
            "report.html",
            style=Markup("".join((assets / name).read_text("utf-8") for name in STYLESHEETS)),
            now=time.time(),
            site=site,
            holdings=[each for each in (census.body if census else []) if site in ("", each.site)],
            analysis=analysis,
            sections=contrasts_first(analysis.body) if analysis else [],
            models=[each for each in models_by_site(db) if site in ("", each.site)],
            authors=reports.load(db, "authors", site, AuthorReport),
            rules=results,
        )
    return download("report.html", page.encode())
