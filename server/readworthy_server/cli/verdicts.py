"""The table of verdicts that `retrain` and `models` print."""

from collections import defaultdict
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from readworthy_server.terminal import inert


def plain(text: str) -> Text:
    """Pages choose their site's name, so it must not be able to style or drive the terminal."""
    return Text(inert(text))


def print_verdicts(title: str, verdicts: list[dict[str, Any]]) -> None:
    table = Table(box=box.HORIZONTALS, show_lines=True, title=plain(title), title_justify="left", title_style="bold")
    table.add_column("Score", no_wrap=True)
    table.add_column("On held-out threads", no_wrap=True)
    table.add_column("Verdict")
    untested: defaultdict[str, list[str]] = defaultdict(list)
    for verdict in verdicts:
        if verdict["figures"]:
            table.add_row(verdict["target"] + " (proxy)" * verdict["proxy"], _figures(verdict), _outcome(verdict))
        else:
            untested[verdict["reason"]].append(verdict["target"])

    console = Console(highlight=False)
    console.print(table if table.rows else plain(title))
    for reason, targets in untested.items():
        console.print(plain(f"{', '.join(targets)}: {reason}"))
    console.print()


def _figures(verdict: dict[str, Any]) -> Text:
    ranked = sorted(verdict["figures"].items(), key=lambda entry: -entry[1])
    return Text("\n".join(f"{value:6.3f} {name}" for name, value in ranked))


def _outcome(verdict: dict[str, Any]) -> Text:
    return Text.assemble(
        ("Promoted", "bold green") if verdict["promoted"] else ("Unchanged", "bold"),
        f": {verdict['reason']}.\n",
        (f"Measure: {verdict['measure']}; {verdict['comments']:,} comments, {verdict['threads']:,} threads.", "dim"),
    )
