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
    manifold:SLUG fetches a Manifold market, which the server then keeps up to date.
    """
    from readworthy_server.importers import import_paths
    from readworthy_server.settings import load_settings
    from readworthy_server.store.database import Store

    markets = [path for path in paths if path.startswith(("manifold:", "https://manifold.markets/"))]
    if markets and len(paths) > 1:
        raise click.UsageError("import one market at a time, and files apart from it")
    with Store(load_settings()) as store, progress_bar() as progress:
        if markets:
            from readworthy_server.importers.manifold import import_market

            summary = import_market(store, markets[0], progress)
        else:
            summary = import_paths(store, map(source_or_path, paths), ReadOptions(**options), progress)
    for line in (*summary.notes, summary):
        click.echo(line, err=True)
