"""The table of verdicts that `retrain` and `models` print."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def plain(text: str) -> Text:
    """Pages choose their site's name, so it must not be able to style or drive the terminal."""
    return Text("".join(character if character.isprintable() else " " for character in text))


def print_verdicts(title: str, verdicts: list[dict[str, Any]]) -> None:
    table = Table("Score", "Held out", "Verdict", title=plain(title), title_justify="left", box=box.SIMPLE_HEAD)
    for verdict in verdicts:
        figures = [f"{name} {value:.3f}" for name, value in verdict["figures"].items()]
        evidence = f"{verdict['comments']:,} comments in {verdict['threads']:,} threads" * bool(verdict["comments"])
        outcome = Text("Promoted", "bold green") if verdict["promoted"] else Text("Unchanged", "bold")
        table.add_row(
            verdict["target"] + " (proxy)" * verdict["proxy"],
            plain(f"{verdict['measure']}: {', '.join(figures)}" if figures else ""),
            outcome + plain(f": {verdict['reason']}" + f" ({evidence})" * bool(evidence)),
        )
    Console().print(table)
