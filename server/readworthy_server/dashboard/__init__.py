"""The admin's dashboard: server-rendered pages behind a sign-in, which ask nothing of any other host."""

import secrets

from flask import Blueprint, Flask

from readworthy_server.api.context import current_store
from readworthy_server.dashboard import access, responses
from readworthy_server.dashboard.pages import start


def register(app: Flask) -> None:
    with app.app_context():
        settings = current_store().settings
    # Flask's own cookie carries only passing notices, so its key need not outlive the process.
    app.secret_key = secrets.token_bytes(32)
    app.config.update(
        SESSION_COOKIE_NAME=f"readworthy_notices_{settings.port}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.url.startswith("https:"),
    )
    dashboard = Blueprint(
        "dashboard", __name__, template_folder="templates", static_folder="assets", static_url_path="/assets"
    )
    dashboard.before_request(access.admit)
    dashboard.after_request(responses.add_headers)
    dashboard.context_processor(lambda: {"settings": settings, "form_token": access.form_token})
    for failure in responses.FAILURES:
        dashboard.register_error_handler(failure, responses.failure_page)
    for part in (access, start):
        dashboard.register_blueprint(part.blueprint)
    app.register_blueprint(dashboard)
