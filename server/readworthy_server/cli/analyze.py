from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table

from readworthy_server.cli.reading import progress_bar
from readworthy_server.cli.studies import stored_threads, study_options, write_rows
from readworthy_server.cli.verdicts import plain
from readworthy_worker.records import CONTRASTS, TARGETS

if TYPE_CHECKING:
    from readworthy_worker.analysis import Analysis, Coverage


@click.command("analyze", context_settings={"show_default": True})
@study_options
@click.option(
    "--target",
    "targets",
    multiple=True,
    type=click.Choice([*(target for target in TARGETS if target != "quality"), *CONTRASTS]),
    help="Test only this score or contrast. Repeat for more.",
)
@click.option(
    "--family",
    "families",
    multiple=True,
    type=click.Choice(["ngram", "pos", "concept", "stem"]),
    default=["ngram", "pos", "concept"],
    help="The features to test. Repeat for more.",
)
@click.option("--min-threads", type=click.IntRange(2), default=10, help="Test features that so many threads use.")
@click.option("--fdr", type=click.FloatRange(0, 1, min_open=True), default=0.05, help="The false-discovery rate.")
@click.option("--max-comments", type=click.IntRange(100), default=200_000, help="Sample threads beyond so many labels.")
@click.option("--top", type=click.IntRange(1), default=10, help="Findings that the table shows for each target.")
@click.option("--significant", is_flag=True, help="In JSON Lines and CSV, leave out features that showed no effect.")
def command(style: str, site: str | None, tips: bool, top: int, significant: bool, **options: Any) -> None:
    """Find the words, parts of speech and concepts that go with each measured score, at equal length."""
    data = stored_threads(site, tips)
    from readworthy_worker.analysis import Finding, analyze

    with progress_bar() as progress:
        analysis = analyze(data, progress=progress, **options)
    if style == "table":
        _print_headlines(analysis, top)
        return
    header = [field.name for field in fields(Finding) if field.name != "examples"]
    findings = analysis.significant if significant else analysis.findings
    rows = ([*(getattr(found, name) for name in header), list(map(asdict, found.examples))] for found in findings)
    write_rows(style, [*header, "examples"], rows)
    for coverage in analysis.coverage:
        if coverage.comments:
            click.echo(f"{coverage.target}: {_summary(coverage)}", err=True)


def _summary(coverage: "Coverage") -> str:
    found = f" {coverage.found:,} of {coverage.features:,} features are significant." * bool(coverage.features)
    return f"{coverage.comments:,} comments in {coverage.threads:,} threads.{found} {coverage.note}".strip()


def _print_headlines(analysis: "Analysis", top: int) -> None:
    console = Console(highlight=False)
    for coverage in (coverage for coverage in analysis.coverage if coverage.comments):
        console.print(f"{coverage.title} ({coverage.target}{', a proxy' * coverage.proxy})", style="bold")
        console.print(_summary(coverage))
        numbers = (Column(name, justify="right", no_wrap=True) for name in ("Effect", "q", "Comments"))
        table = Table(*numbers, "Finding and example", box=box.SIMPLE_HEAD)
        for finding in analysis.headlines(coverage.target, top):
            words = plain(finding.sentence)
            if finding.examples:
                words.append("\n").append(plain(finding.examples[0].excerpt).plain, "dim")
            table.add_row(f"{finding.beta:+.3f}", f"{finding.q:.1g}", f"{finding.comments:,}", words)
        console.print(table if table.row_count else "")
    if missing := [coverage.target for coverage in analysis.coverage if not coverage.comments]:
        console.print(f"No evidence yet for: {', '.join(missing)}.")
    if analysis.significant:
        console.print("Effects are in standard deviations. They show what goes together, not what causes what.")
