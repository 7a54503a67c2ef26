from typing import Any

import click

from readworthy_server.cli.reading import progress_bar, read_options, source_or_path
from readworthy_server.tables.options import ReadOptions
from readworthy_server.tables.schema import TABLES


@click.command("import")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--table", type=click.Choice(list(TABLES)), help="What the files hold, if their columns do not say.")
@read_options
def command(paths: tuple[str, ...], **options: Any) -> None:
    """Import comments and evidence: all of it, or on an error none. Importing again changes nothing.

    A PATH is a CSV or JSON Lines file, plain or gzipped, a folder of them, or - for standard input.
    """
    from readworthy_server.importers import import_paths
    from readworthy_server.settings import load_settings
    from readworthy_server.store.database import Store

    with Store(load_settings()) as store, progress_bar() as progress:
        summary = import_paths(store, map(source_or_path, paths), ReadOptions(**options), progress)
    for line in (*summary.notes, summary):
        click.echo(line, err=True)
