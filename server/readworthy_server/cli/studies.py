"""What `analyze` and `evaluate` share: choosing the labelled data, and writing rows for other programs."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click
import msgspec

from readworthy_server.errors import NotFoundError
from readworthy_server.identity import canonical_site
from readworthy_server.settings import load_settings
from readworthy_server.store.database import Store
from readworthy_server.tables.spreadsheets import write_csv
from readworthy_worker.records import LabelledThread


def study_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option("--tips", is_flag=True, help="Take rating, influence and benefit from randomised tips alone."),
        click.option("--site", metavar="SITE", help="Use one site's threads, not all."),
        click.option(
            "--format", "style", type=click.Choice(["table", "jsonl", "csv"]), default="table", help="How to report."
        ),
    ):
        command = option(command)
    return command


def stored_threads(site: str | None, tips: bool) -> list[LabelledThread]:
    from readworthy_server.labels import labelled_threads

    with Store(load_settings()) as store, store.read() as db:
        data = labelled_threads(db, site and canonical_site(site), tips)
    if not data:
        where = f" on {site!r}" if site else ""
        raise NotFoundError(
            f"no comment{where} has votes, ratings or readings yet; rate some, or run `readworthy import`"
        )
    return data


def write_rows(style: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if style == "csv":
        write_csv(sys.stdout, header, rows)
    else:
        sys.stdout.buffer.writelines(msgspec.json.encode(dict(zip(header, row, strict=True))) + b"\n" for row in rows)
    sys.stdout.flush()
