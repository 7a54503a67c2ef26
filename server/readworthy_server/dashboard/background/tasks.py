"""The tasks. Each imports its own libraries, so that a quick one starts quickly."""

from collections.abc import Callable
from dataclasses import asdict
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec

from readworthy_server.dashboard.background import reports
from readworthy_server.dashboard.background.census import take_census
from readworthy_server.dashboard.background.reports import Progress
from readworthy_server.dashboard.background.results import FINDING_COLUMNS, Section
from readworthy_server.store.database import Store

HEADLINES = 120
_row_of = attrgetter(*FINDING_COLUMNS)


def count_everything(store: Store, progress: Progress) -> None:
    progress("Counting", 0)
    reports.refresh(store, "census", "", lambda: take_census(store.db))


def analyze_language(store: Store, progress: Progress, site: str) -> None:
    from readworthy_server.labels import labelled_threads
    from readworthy_worker.analysis import analyze

    def make() -> list[Section]:
        progress("Gathering the evidence", 0)
        with store.read() as db:
            data = labelled_threads(db, site or None)
        analysis = analyze(data, progress=progress)
        sections = []
        for coverage in analysis.coverage:
            headlines = [asdict(finding) for finding in analysis.headlines(coverage.target, HEADLINES)]
            rows = [_row_of(finding) for finding in analysis.significant if finding.target == coverage.target]
            sections.append(Section(asdict(coverage), headlines, msgspec.Raw(msgspec.json.encode(rows))))
        return sections

    reports.refresh(store, "analysis", site, make)


def review_authors(store: Store, progress: Progress, site: str) -> None:
    from readworthy_server.dashboard.background.author_report import report_on_authors

    reports.refresh(store, "authors", site, lambda: report_on_authors(store, site, progress))


def import_upload(store: Store, progress: Progress, path: str, options: dict[str, Any]) -> str:
    from readworthy_server.importers import import_paths
    from readworthy_server.tables.options import ReadOptions
    from readworthy_server.tables.sources import Source

    upload = Path(path)
    summary = import_paths(store, [Source(upload.name, upload)], ReadOptions(**options), progress)
    upload.unlink(missing_ok=True)
    return " ".join([str(summary), *summary.notes])


TASKS: dict[str, Callable[..., str | None]] = {
    "analysis": analyze_language,
    "authors": review_authors,
    "census": count_everything,
    "import": import_upload,
}
