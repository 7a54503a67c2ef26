from pathlib import Path

import click

from readworthy_server.operations.backup import restore
from readworthy_server.settings import load_settings


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Restore a backup FILE into a home folder that has no database."""
    settings = load_settings()
    restore(settings, file)
    click.echo(f"Restored to {settings.home}", err=True)
