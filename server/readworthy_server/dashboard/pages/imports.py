"""Importing a file: upload it, say what its columns hold, then follow the import."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.utils import secure_filename

from readworthy_server import limits
from readworthy_server.api.context import current_store
from readworthy_server.dashboard import fields
from readworthy_server.dashboard.background.runs import current_runs
from readworthy_server.errors import ConflictError, NotFoundError, UnavailableError
from readworthy_server.settings import Settings
from readworthy_server.tables.options import InputError, ReadOptions
from readworthy_server.tables.reading import TableReader
from readworthy_server.tables.schema import TABLES, CommentRow, Row, fields_of
from readworthy_server.tables.sources import Source

blueprint = Blueprint("imports", __name__, url_prefix="/import")

PREVIEW_ROWS = 3
COLUMNS_SHOWN = 200
NAME_CHARACTERS = 100
UNUSUAL_FIELDS = {
    *("site", "version", "versions", "by_op", "raters", "from_page", "thread_text", "thread_time", "thread_url"),
    *("outcome_probabilities", "group", "market", "previous", "received", "tip"),
}
ENCODINGS = {"utf-8-sig": "UTF-8", "cp1252": "Windows (cp1252)", "mac-roman": "Mac Roman", "utf-16": "UTF-16"}
DATE_ORDERS: dict[str, Literal["dmy", "mdy"]] = {"dmy": "dmy", "mdy": "mdy"}
DECIMALS: dict[str, Literal["point", "comma"]] = {"point": "point", "comma": "comma"}


@blueprint.get("")
def show() -> str:
    return render_template("import.html", run=current_runs().latest.get("import"), upload=_waiting_upload())


@blueprint.post("")
def upload() -> Response:
    file = request.files.get("file")
    if not file or not file.filename:
        raise fields.FieldError("no file was chosen; choose a CSV or JSON Lines file")
    _start_afresh()
    folder = _folder(current_store().settings)
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        file.save(folder / (secure_filename(file.filename)[-NAME_CHARACTERS:] or "upload"))
    except OSError as error:
        _start_afresh()
        raise UnavailableError(f"the file was not saved ({error.strerror}); check the server's disk") from None
    return redirect(url_for(".columns"), 303)


@blueprint.get("/columns")
def columns() -> ResponseReturnValue:
    """The mapping form. It submits to itself when the table or the encoding changes."""
    if not (path := _waiting_upload()):
        return redirect(url_for(".show"))
    run = current_runs().latest.get("import")
    failed: Any = run.arguments["options"] if run and run.error and "table" not in request.args else None
    options = ReadOptions(**failed) if failed else _chosen_options()
    page = {"upload": path, "options": options, "tables": TABLES, "encodings": ENCODINGS}
    try:
        reader = TableReader(Source(path.name, path), options)
        names, rows = reader.preview(PREVIEW_ROWS)
        if not reader.kind:
            raise InputError(f"{path.name} has no rows; check that the export finished")
    except InputError as error:
        return render_template("columns.html", problem=str(error), **page), error.status
    return render_template(
        "columns.html",
        problem=run.error if run and failed else None,
        table=reader.kind.table,
        names=names[:COLUMNS_SHOWN],
        rows=rows,
        **_fields_to_offer(reader.kind, reader.matches()),
        **page,
    )


@blueprint.post("/columns")
def start() -> Response:
    if not (path := _waiting_upload()):
        raise NotFoundError("no file is waiting to be imported; upload it again")
    current_runs().start("import", path=str(path), options=asdict(_chosen_options()))
    return redirect(url_for(".show"), 303)


@blueprint.post("/discard")
def discard() -> Response:
    _start_afresh()
    flash("The file is discarded. Nothing was imported from it.")
    return redirect(url_for(".show"), 303)


def discard_upload(settings: Settings) -> None:
    shutil.rmtree(_folder(settings), ignore_errors=True)


def _folder(settings: Settings) -> Path:
    return settings.home / "upload"


def _waiting_upload() -> Path | None:
    return next(_folder(current_store().settings).glob("*"), None)


def _start_afresh() -> None:
    latest = current_runs().latest
    if (run := latest.get("import")) and not run.finished:
        raise ConflictError("an import is under way; wait until it ends")
    latest.pop("import", None)
    discard_upload(current_store().settings)


def _fields_to_offer(kind: type[Row], matched: dict[str, str]) -> dict[str, object]:
    names = [field.name for field in fields_of(kind) if field.name == field.column]
    # A thread's id can be typed in instead, and a comment's text may be empty but needs its column.
    required = {field.name for field in fields_of(kind) if field.required} - {"thread_id"}
    required |= {"text"} if kind is CommentRow else set()
    unusual = [name for name in names if name in UNUSUAL_FIELDS and name not in required and name not in matched]
    usual = sorted((name for name in names if name not in unusual), key=lambda name: name not in required)
    return {"required": required, "usual": usual, "unusual": unusual, "matched": matched}


def _chosen_options() -> ReadOptions:
    table, encoding = request.values.get("table", ""), request.values.get("encoding", "")
    offered = fields_of(TABLES[table]) if table in TABLES else []
    return ReadOptions(
        table=table if table in TABLES else None,
        columns={
            field.column: column
            for field in offered
            if (column := request.form.get(f"column-{field.column}", "")[: limits.NAME_CHARACTERS])
        },
        site=fields.site() or None,
        thread_id=fields.text("thread_id", limits.NAME_CHARACTERS) or None,
        encoding=encoding if encoding in ENCODINGS else ReadOptions.encoding,
        date_order=DATE_ORDERS.get(request.form.get("date_order", "")),
        decimal=DECIMALS.get(request.form.get("decimal", "")),
    )
