import shutil
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

from readworthy_server.cli.reading import progress_bar, read_options, source_or_path
from readworthy_server.tables.options import ReadOptions

_LINES_A_WRITE = 1000


@click.command("score")
@click.argument("file", default="-")
@click.option("--format", "form", type=click.Choice(["table", "csv", "jsonl"]), default="table", show_default=True)
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="In the table, only each thread's best N.")
@read_options
def command(file: str, form: str, top: int | None, **options: Any) -> None:
    """Score the comments in FILE, or on standard input. Nothing is stored.

    FILE is CSV or JSON Lines, plain or gzipped, with a `text` column. The table ranks each thread's comments; CSV and
    JSON Lines give one row a comment, in input order.
    """
    if file == "-" and sys.stdin.isatty():
        raise click.UsageError("name a FILE of comments, or pipe one in")
    if top and form != "table":
        raise click.UsageError(f"--top is for the table; {form} always has every comment")

    from readworthy_server.scoring_files import rows
    from readworthy_server.scoring_files.scoring import Scored, score_rows
    from readworthy_server.scoring_files.serving import serving_models
    from readworthy_server.settings import load_settings
    from readworthy_server.tables.threads import read_comments

    notes: list[str] = []
    comments = read_comments(source_or_path(file), options=ReadOptions(**options), notes=notes)

    def scored() -> Iterator[Scored]:
        with progress_bar(log=False) as progress:  # gone before the first line is printed
            yield from score_rows(comments, serving_models(load_settings()), progress)

    if form == "table":
        from readworthy_server.scoring_files.ranking import ranked_lines

        lines = ranked_lines(scored(), shutil.get_terminal_size((120, 0)).columns, top)
        encoding = sys.stdout.encoding
        while chunk := list(islice(lines, _LINES_A_WRITE)):
            click.echo("\n".join(chunk).encode(encoding, errors="replace").decode(encoding))
    else:
        (rows.write_spreadsheet if form == "csv" else rows.write_json_lines)(scored(), sys.stdout.buffer)
    for note in notes:
        click.echo(note, err=True)
