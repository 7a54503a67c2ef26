import click

from readworthy_server.operations import deletion
from readworthy_server.settings import load_settings
from readworthy_server.store.database import Store

confirmed = click.confirmation_option(prompt="This cannot be undone. Delete?", help="Do not ask first.")


@click.group("delete")
def command() -> None:
    """Delete for good. Backups keep their copies, and models keep what they learned until retrained."""


@command.command()
@click.argument("number", type=click.IntRange(1, 2**53))
@confirmed
def reader(number: int) -> None:
    """Delete a reader's token and evidence. The dashboard shows each reader's NUMBER."""
    with Store(load_settings()) as store:
        deletion.delete_reader(store, number)


@command.command()
@click.argument("site")
@click.argument("thread_id")
@confirmed
def thread(site: str, thread_id: str) -> None:
    """Delete a thread with its comments, question and evidence."""
    with Store(load_settings()) as store:
        deletion.delete_thread(store, site, thread_id)


@command.command()
@click.argument("site")
@confirmed
def site(site: str) -> None:
    """Delete all of a site's threads, its imported readers and its models."""
    with Store(load_settings()) as store:
        deletion.delete_site(store, site)
