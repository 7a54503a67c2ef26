import click

from readworthy_server.settings import load_settings
from readworthy_server.store import readers
from readworthy_server.store.database import Store


@click.command("token")
@click.option(
    "--role", type=click.Choice(["reader", "admin"]), default="reader", show_default=True, help="What it may do."
)
@click.option("--name", default="", help="Whose it is, as the dashboard will show.")
def command(role: readers.Role, name: str) -> None:
    """Print a new API token. Only its hash is stored, so it cannot be shown again."""
    with Store(load_settings()) as store, store.write() as db:
        token = readers.create_token(db, role, name)
    click.echo(token)
