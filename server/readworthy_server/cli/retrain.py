import json
from dataclasses import asdict

import click

from readworthy_server.cli.reading import progress_bar
from readworthy_server.cli.verdicts import print_verdicts
from readworthy_server.learning import jobs, registry
from readworthy_server.learning.retraining import retrain
from readworthy_server.settings import load_settings
from readworthy_server.store.database import Store


@click.command("retrain")
@click.option("--format", "style", type=click.Choice(["table", "json"]), default="table", help="How to report.")
def command(style: str) -> None:
    """Train on the stored evidence, and promote each score that wins on held-out threads. Needs no server."""
    with Store(load_settings()) as store:
        with progress_bar() as progress:
            job = jobs.request_retrain(store)
            if job.state == "running":
                click.echo("Finishing the retrain that has already started.", err=True)
                job = retrain(store, job.id, progress, wait=True)
                if job.state == "failed" or jobs.new_evidence(store.db):
                    job = jobs.request_retrain(store)
            job = retrain(store, job.id, progress, wait=True)
        if job.report is None:
            raise click.ClickException(job.error or "training failed")

        if style == "json":
            click.echo(json.dumps(asdict(job)))
        else:
            for site, verdicts in job.report.items():
                print_verdicts(f"{site} serves {registry.serving_version(store.db, site)}", verdicts)

    if not job.report:
        click.echo("There is no evidence to learn from yet. Rate some comments, or run `readworthy import`.", err=True)
    elif any(verdict["promoted"] for verdicts in job.report.values() for verdict in verdicts):
        click.echo("The new models are serving. `readworthy rollback` undoes this.", err=True)
    else:
        click.echo("Nothing was promoted, so no score changes.", err=True)
