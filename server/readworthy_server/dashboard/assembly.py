"""Putting the pages into an app, all behind one check."""

import secrets

from flask import Blueprint, Flask

from readworthy_server import limits
from readworthy_server.api.context import services_of
from readworthy_server.dashboard import access, clouds, formats, paging, responses
from readworthy_server.dashboard.background.runs import Runs
from readworthy_server.dashboard.pages import (
    analysis,
    authors,
    imports,
    models,
    overview,
    questions,
    readers,
    report,
    running,
    start,
    threads,
)

MENU = (start, overview, threads, questions, analysis, authors, models, readers, imports)
MENU_NAMES = {"imports": "Import"}


def assemble(app: Flask) -> None:
    settings = services_of(app).store.settings
    menu = list(MENU)
    if settings.demo:
        from readworthy_server.demo import forum

        menu.insert(1, forum)
    app.extensions["dashboard.runs"] = Runs(settings)
    imports.discard_upload(settings)

    # Flask's own cookie carries only passing notices, so its key need not outlive the process.
    app.secret_key = secrets.token_bytes(32)
    app.config.update(
        SESSION_COOKIE_NAME=f"readworthy_notices_{settings.port}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=access.is_https(settings),
    )
    app.jinja_env.filters.update({function.__name__: function for function in formats.FILTERS})
    app.jinja_env.globals.update(
        settings=settings,
        limits=limits,
        navigation=[(name := page.blueprint.name, MENU_NAMES.get(name, name.title())) for page in menu],
        form_token=access.form_token,
        this_page=paging.this_page,
        lay_out_cloud=clouds.lay_out,
    )

    dashboard = Blueprint(
        "dashboard", __name__, template_folder="templates", static_folder="assets", static_url_path="/assets"
    )
    dashboard.before_request(access.admit)
    dashboard.after_request(responses.add_policy)
    for failure in responses.FAILURES:
        dashboard.register_error_handler(failure, responses.failure_page)
    for page in (*menu, access, report, running):
        dashboard.register_blueprint(page.blueprint)
    app.register_blueprint(dashboard)
