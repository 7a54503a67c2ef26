import click

from readworthy_server.settings import load_settings
from readworthy_server.store import readers
from readworthy_server.store.database import Store


def sign_in_link(store: Store) -> str:
    with store.write() as db:
        return f"{store.settings.url}/sign-in?code={readers.create_sign_in_code(db)}"


@click.command("sign-in")
@click.option("--port", type=click.IntRange(1, 65535), help="The port that `serve` was given, if any.")
def command(port: int | None) -> None:
    """Print a link that signs one browser in to the dashboard. It works once, within a day."""
    with Store(load_settings(port=port)) as store:
        click.echo(sign_in_link(store))
