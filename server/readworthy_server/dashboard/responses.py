"""What dashboard replies have in common: their content policy, failures and downloads."""

import io
from collections.abc import Iterable

import humanize
from flask import Response, render_template, request, send_file
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from readworthy_server import limits
from readworthy_server.errors import ReadworthyError
from readworthy_server.tables.spreadsheets import write_csv

FAILURES = (ReadworthyError, HTTPException)
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def add_policy(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    return response


def failure_page(error: ReadworthyError | HTTPException) -> tuple[str, int]:
    if isinstance(error, ReadworthyError):
        status, message = error.status, str(error)
    elif isinstance(error, RequestEntityTooLarge):
        limit = humanize.naturalsize(request.max_content_length or limits.UPLOAD_BYTES, binary=True, format="%.0f")
        status, message = 413, f"that is over this form's limit of {limit}; `readworthy import` takes files of any size"
    else:
        status, message = error.code or 500, error.description or error.name
    return render_template("failure.html", status=status, message=message), status


def download(name: str, content: bytes) -> Response:
    return send_file(io.BytesIO(content), as_attachment=True, download_name=f"readworthy-{name}")


def csv_download(name: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> Response:
    text = io.StringIO()
    write_csv(text, header, rows)
    return download(f"{name}.csv", text.getvalue().encode("utf-8-sig"))
