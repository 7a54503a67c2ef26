from pathlib import Path
from typing import Literal

import click

from readworthy_server.cli.reading import progress_bar
from readworthy_server.tables.schema import describe_counts


@click.command("export")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--format", "form", type=click.Choice(["jsonl", "csv"]), default="jsonl", show_default=True)
@click.option("--site", metavar="SITE", help="Only this site's threads.")
def command(folder: Path, form: Literal["jsonl", "csv"], site: str | None) -> None:
    """Write comments and evidence into a new FOLDER, one file a table, as `import` reads them."""
    from readworthy_server.exporting import export
    from readworthy_server.settings import load_settings
    from readworthy_server.store.database import Store

    with Store(load_settings()) as store, progress_bar(log=False) as progress:
        counts = export(store, folder, form, site, progress)
    click.echo(f"Wrote {describe_counts(counts)} to {folder}.", err=True)
