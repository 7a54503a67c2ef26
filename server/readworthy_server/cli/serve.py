import click

from readworthy_server.cli.sign_in import sign_in_link
from readworthy_server.queueing.supervisor import serve
from readworthy_server.settings import load_settings
from readworthy_server.store import readers
from readworthy_server.store.database import Store


@click.command("serve")
@click.option("--port", type=click.IntRange(1, 65535), help="Port to listen on, in place of READWORTHY_PORT.")
@click.option("--host", help="Address to listen on, in place of READWORTHY_HOST.")
def command(port: int | None, host: str | None) -> None:
    """Run the API, the dashboard, the workers and the schedule, until Ctrl-C."""
    settings = load_settings(port=port, host=host)

    def announce() -> None:
        click.echo(f"Readworthy is running at {settings.url} (Ctrl-C stops it).", err=True)
        with Store(settings) as store:
            if readers.anyone_signed_in(store.db):
                click.echo("Signed out? `readworthy sign-in` prints a new link.", err=True)
            else:
                click.echo(f"Open this one-time link to set it up:\n\n    {sign_in_link(store)}\n", err=True)

    click.echo(f"Starting, with data in {settings.home}", err=True)
    serve(settings, announce)
