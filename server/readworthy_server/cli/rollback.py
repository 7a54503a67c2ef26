import click

from readworthy_server.cli.verdicts import plain
from readworthy_server.identity import canonical_site
from readworthy_server.learning.registry import rollback
from readworthy_server.settings import load_settings
from readworthy_server.store.database import Store


@click.command("rollback")
@click.option("--site", metavar="SITE", help="Change only this site.")
@click.option("--to", "version", metavar="VERSION", help="A version that `readworthy models` lists, or starter.")
def command(site: str | None, version: str | None) -> None:
    """Undo the last retrain, or return to a version. A running server switches by itself."""
    with Store(load_settings()) as store:
        switches = rollback(store, None if site is None else canonical_site(site), version)
    for switch in switches:
        click.echo(f"{plain(switch.site)} now serves {switch.new}, in place of {switch.old}.", err=True)
    if not switches:
        click.echo("That version is serving already.", err=True)
