import json
import time
from dataclasses import asdict

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table

from readworthy_server.cli.verdicts import plain, print_verdicts
from readworthy_server.identity import canonical_site
from readworthy_server.learning import registry
from readworthy_server.settings import Settings, load_settings
from readworthy_server.store.database import Store


@click.command("models")
@click.argument("version", required=False)
@click.option("--site", metavar="SITE", help="Only this site's versions.")
@click.option("--format", "style", type=click.Choice(["table", "jsonl"]), default="table", help="How to list.")
def command(version: str | None, site: str | None, style: str) -> None:
    """List model versions and where they serve, or show the figures of one VERSION (its first few characters do)."""
    settings = load_settings()
    with Store(settings) as store:
        history = registry.promotions(store.db, site and canonical_site(site))
    if version is not None:
        history = registry.with_version(history, version)

    if style == "jsonl":
        for promotion in history:
            click.echo(json.dumps(asdict(promotion)))
    elif version is not None:
        for promotion in history:
            print_verdicts(f"{promotion.site}: {promotion.version}, {_state(settings, promotion)}", promotion.report)
    elif history:
        _print_history(settings, history)
    else:
        click.echo("The starter model is serving; `readworthy retrain` trains others.", err=True)


def _print_history(settings: Settings, history: list[registry.Promotion]) -> None:
    table = Table(
        Column("Site", overflow="fold"),
        Column("Version", no_wrap=True),
        "Trained (UTC)",
        "State",
        "Promoted",
        caption="A site with none serving uses the starter model.",
        caption_justify="left",
        box=box.SIMPLE_HEAD,
    )
    for promotion in sorted(history, key=lambda promotion: promotion.site):
        table.add_row(
            plain(promotion.site),
            promotion.version[:12],
            time.strftime("%Y-%m-%d %H:%M", time.gmtime(promotion.created_at)),
            _state(settings, promotion),
            ", ".join(verdict["target"] for verdict in promotion.report if verdict["promoted"]),
        )
    Console().print(table)


def _state(settings: Settings, promotion: registry.Promotion) -> str:
    if not promotion.serving:
        return "rolled back" if promotion.rolled_back_at else "replaced"
    return "serving" if registry.is_intact(settings, promotion.version) else "damaged"
