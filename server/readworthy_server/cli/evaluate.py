from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from readworthy_server.cli.reading import progress_bar
from readworthy_server.cli.studies import stored_threads, study_options, write_rows

if TYPE_CHECKING:
    from readworthy_worker.experiments import Figure, Report


@click.command("evaluate", context_settings={"show_default": True})
@study_options
@click.option(
    "--paper",
    "papers",
    multiple=True,
    type=click.Choice(["schwartz", "brand"]),
    default=["schwartz", "brand"],
    help="Whose experiments to run.",
)
@click.option("--folds", type=click.IntRange(2, 50), default=10, help="Folds of cross-validation.")
@click.option("--max-comments", type=click.IntRange(100), default=10_000, help="Sample threads beyond so many labels.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Deals the folds differently.")
def command(style: str, site: str | None, tips: bool, **options: Any) -> None:
    """Run both papers' experiments on the stored data, beside length and Readworthy's own model.

    This takes a few minutes and changes nothing: the models trained here never serve.
    """
    data = stored_threads(site, tips)
    from readworthy_worker.experiments import evaluate

    with progress_bar() as progress:
        report = evaluate(data, progress=progress, **options)
    if not report.tables:
        raise click.ClickException(" ".join(report.notes))
    if style == "table":
        _print_report(report)
        return
    cells = (
        (table.name, row, column, *astuple(figure))
        for table in report.tables
        for row, figures in table.rows.items()
        for column, figure in figures.items()
    )
    write_rows(style, ("table", "row", "column", "value", "low", "high", "published"), cells)
    for note in (*report.notes, *(f"{table.name}: {note}" for table in report.tables for note in table.notes)):
        click.echo(note, err=True)


def _print_report(report: "Report") -> None:
    console = Console(highlight=False, markup=False)
    console.print(*report.notes, sep="\n")
    for table in report.tables:
        console.print(f"\n{table.title}", style="bold")
        if table.rows:
            shown = Table("", *table.columns, box=box.SIMPLE_HEAD)
            for row, figures in table.rows.items():
                shown.add_row(row, *(_cell(figures.get(column)) for column in table.columns))
            console.print(shown)
        for note in table.notes:
            console.print(note)


def _cell(figure: "Figure | None") -> Text:
    if figure is None:
        return Text("–")
    published = "" if figure.published is None else f"\npaper: {figure.published:g}"
    return Text.assemble(f"{figure.value:.3f} ", (f"[{figure.low:.2f},\xa0{figure.high:.2f}]{published}", "dim"))
