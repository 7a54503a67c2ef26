"""The Flask app: the API and the dashboard, behind one set of guards."""

import time
from functools import partial
from importlib.metadata import version

from apiflask import APIFlask, HTTPError
from flask import Response, g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.routing import IntegerConverter

from readworthy_server import dashboard, limits
from readworthy_server.api import admin, events, failures, guards, monitoring, readers, threads
from readworthy_server.api.auth import auth
from readworthy_server.api.context import Services
from readworthy_server.api.metrics import Metrics
from readworthy_server.api.rates import Rates
from readworthy_server.dashboard.responses import failure_page
from readworthy_server.errors import ReadworthyError
from readworthy_server.queueing.dispatcher import Dispatcher
from readworthy_server.settings import Settings
from readworthy_server.store.database import Store

API_ROOT = "/api/v1"
WRITE_PATIENCE_SECONDS = 1.5


class RowConverter(IntegerConverter):
    """A number small enough to be a row's id."""

    regex = r"[0-9]{1,15}"


def create_app(settings: Settings) -> APIFlask:
    """The app stores work but sends none until its dispatcher runs, as it does under `readworthy serve`."""
    app = APIFlask(
        __name__,
        title="Readworthy",
        version=version("readworthy"),
        spec_path=f"{API_ROOT}/openapi.json",
        docs_path=None,
        static_folder=None,  # type: ignore[arg-type]
    )
    app.config.update(
        MAX_CONTENT_LENGTH=limits.REQUEST_BYTES, OPENAPI_VERSION="3.1.0", SPEC_DECORATORS=[app.auth_required(auth)]
    )
    app.json = guards.BoundedJSON(app)
    app.url_map.converters["row"] = RowConverter

    store = Store(settings, WRITE_PATIENCE_SECONDS)
    metrics = Metrics(store)
    app.extensions["readworthy"] = Services(store, Dispatcher(store), Rates(settings), metrics)

    app.before_request(_start_clock)
    app.before_request(guards.check_request)
    app.after_request(guards.add_headers)
    app.after_request(partial(_stop_clock, metrics))
    app.error_processor(failures.describe_http_error)
    app.register_error_handler(HTTPException, _describe_refusal)
    app.register_error_handler(ReadworthyError, failures.describe_own_error)
    app.spec_processor(failures.document_failures)

    for module in (threads, events, readers, admin):
        app.register_blueprint(module.blueprint, url_prefix=API_ROOT)
    app.register_blueprint(monitoring.blueprint)
    dashboard.register(app)
    for blueprint in app.blueprints.values():
        vars(blueprint).setdefault("enable_openapi", False)  # APIFlask expects this of the pages' plain blueprints too
    return app


def _describe_refusal(error: HTTPException) -> ResponseReturnValue:
    if error.code == 404 and request.accept_mimetypes.best == "text/html":
        return failure_page(error)
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    return failures.describe_http_error(HTTPError(error.code, error.description, headers=headers))


def _start_clock() -> None:
    g.started = time.perf_counter()


def _stop_clock(metrics: Metrics, response: Response) -> Response:
    route = request.url_rule.rule if request.url_rule else "unknown"
    metrics.requests.labels(route, response.status_code).observe(time.perf_counter() - g.started)
    return response
