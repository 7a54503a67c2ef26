import time

import click

from readworthy_server.queueing.children import Child, supervise
from readworthy_server.settings import load_settings
from readworthy_worker.tasks.broker import SCORER, TRAINER
from readworthy_worker.tasks.consumer import DEAD_AFTER_SECONDS, pulse_path


@click.command("worker")
@click.option(
    "--role",
    type=click.Choice([SCORER, TRAINER]),
    default=SCORER,
    show_default=True,
    help="A trainer must share the server's host and home folder.",
)
@click.option(
    "--processes", type=click.IntRange(1, 64), default=1, show_default=True, help="How many to run; one for each core."
)
@click.option("--check", is_flag=True, help="Only check that a worker here is reaching its broker.")
def command(role: str, processes: int, check: bool) -> None:
    """Run a worker until Ctrl-C. A scorer needs only READWORTHY_BROKER_URL, and never opens the database."""
    settings = load_settings()
    if check:
        pulse = pulse_path(settings.home, role)
        if not pulse.exists() or time.time() - pulse.stat().st_mtime > DEAD_AFTER_SECONDS:
            raise click.ClickException(f"no {role} here has reached its broker in {DEAD_AFTER_SECONDS} seconds")
        return
    if not settings.broker_url and not settings.database_path.exists():
        raise click.ClickException("there is no server to work for; set READWORTHY_BROKER_URL to its Redis")
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    click.echo(f"Running as a {role} (Ctrl-C stops it).", err=True)
    supervise([Child(settings, role) for _ in range(processes)])
