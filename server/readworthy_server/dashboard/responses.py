"""What every dashboard reply has in common: its headers, and how it reports a failure."""

from flask import Response, render_template
from werkzeug.exceptions import HTTPException

from readworthy_server.errors import ReadworthyError

FAILURES = (ReadworthyError, HTTPException)
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"  # under no-referrer, forms would post with Origin: null
    return response


def failure_page(error: ReadworthyError | HTTPException) -> tuple[str, int]:
    if isinstance(error, ReadworthyError):
        status, message = error.status, str(error)
    else:
        status, message = error.code or 500, error.description or error.name
    return render_template("failure.html", status=status, message=message), status
