from pathlib import Path

import click

from readworthy_server.operations.backup import back_up
from readworthy_server.settings import load_settings


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Copy the database and models to a new zip FILE. The server can keep running."""
    back_up(load_settings(), file)
    click.echo(f"Backed up to {file}", err=True)
