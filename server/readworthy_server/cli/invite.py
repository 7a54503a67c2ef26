import click

from readworthy_server.settings import load_settings
from readworthy_server.store import readers
from readworthy_server.store.database import Store


@click.command("invite")
@click.option("--name", default="", help="Whom it is for, as the dashboard will show.")
def command(name: str) -> None:
    """Print a pairing code for one new reader. It works once, within a week."""
    with Store(load_settings()) as store, store.write() as db:
        code = readers.invite(db, name)
    click.echo(code)
