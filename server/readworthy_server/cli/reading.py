"""What the commands that read files share: their options, standard input and a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from readworthy_server.tables.sources import Source


def _mapping(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"{wrong[0]!r} names no column; write FIELD=COLUMN, like text=Body")
    return {field.strip().lower(): column for field, column in (pair.split("=", 1) for pair in pairs)}


def read_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives the command the fields of ReadOptions as keyword arguments."""
    for option in (
        click.option("--encoding", default="utf-8-sig", metavar="NAME", help="If not UTF-8: cp1252, utf-16 and so on."),
        click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, to settle 1,000."),
        click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="Day or month first, to settle 01/02/24."),
        click.option("--thread-id", metavar="ID", help="The thread of rows that name none."),
        click.option("--site", metavar="SITE", help="The site of rows that name none."),
        click.option(
            "--map",
            "columns",
            multiple=True,
            metavar="FIELD=COLUMN",
            callback=_mapping,
            help="Take a field from a column of another name. Repeat for each.",
        ),
    ):
        command = option(command)
    return command


def source_or_path(argument: str) -> Source | str:
    return Source("standard input", sys.stdin.buffer) if argument == "-" else argument


@contextmanager
def progress_bar(log: bool = True) -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal. Elsewhere, if `log` is set, a line for each stage and each tenth."""
    if not sys.stderr.isatty():
        last: list[tuple[str, int]] = []

        def line(stage: str, share: float) -> None:
            if log and share < 1 and last != [now := (stage, int(share * 10))]:
                last[:] = [now]
                click.echo(f"{share:4.0%} {stage}", err=True)

        yield line
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda stage, share: bar.update(task, description=stage, completed=share)
