"""Scoring every stored comment, and gathering the scores by author."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import fmean

from sqlite_utils import Database

from readworthy_server import labels
from readworthy_server.dashboard.background.poor_authors import Estimate, compare_authors
from readworthy_server.dashboard.background.reports import Progress
from readworthy_server.dashboard.background.results import AuthorReport, PoorAuthor, Sample
from readworthy_server.errors import NotFoundError
from readworthy_server.learning.registry import load_model, serving_version
from readworthy_server.store.database import Store
from readworthy_worker.evidence import apply_evidence
from readworthy_worker.records import Comment, Observed, Thread

BATCH_COMMENTS = 2000
EXAMPLES = 3
EXCERPT_CHARACTERS = 300
NOBODY = {None, "", "[deleted]", "[removed]", "Anonymous", "anonymous"}  # each stands for many people

Stored = tuple[int, Thread, list[int]]


@dataclass(slots=True)
class _Tally:
    thread_means: list[float] = field(default_factory=list)
    comments: int = 0
    votes: tuple[int, int] | None = None
    stars: float = 0
    ratings: int = 0
    worst: list[tuple[float, int]] = field(default_factory=list)  # quality and comment row, one a thread

    def add_thread(self, written: list[tuple[float, int, Comment, Observed]]) -> None:
        self.thread_means.append(fmean(quality for quality, *_ in written))
        self.comments += len(written)
        self.worst = sorted([*self.worst, min(entry[:2] for entry in written)])[:EXAMPLES]
        for _, _, comment, seen in written:
            if comment.likes is not None or comment.dislikes is not None:
                likes, dislikes = self.votes or (0, 0)
                self.votes = likes + (comment.likes or 0), dislikes + (comment.dislikes or 0)
            self.stars += (seen.rating or 0) * seen.raters
            self.ratings += seen.raters


def report_on_authors(store: Store, site: str, progress: Progress) -> AuthorReport:
    """For one site, or all if it is empty. The clearest cases come first."""
    by_site: defaultdict[str, list[int]] = defaultdict(list)
    for name, thread in store.db.execute("select site, id from threads where :site in ('', site)", {"site": site}):
        by_site[name].append(thread)
    total, done = sum(map(len, by_site.values())), 0

    report = AuthorReport(0, 0, [])
    for name, threads in by_site.items():
        model = load_model(store.settings, serving_version(store.db, name))
        tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
        for batch in _batches(store.db, threads):
            for (thread, record, rows), scores in zip(batch, model.score([each[1] for each in batch]), strict=True):
                observed, written = labels.observed(store.db, thread), defaultdict(list)
                for comment, row, score in zip(record.comments, rows, scores, strict=True):
                    seen = observed.get(row) or Observed()
                    quality = apply_evidence(score, seen).quality
                    if quality is not None and comment.author not in NOBODY:
                        written[str(comment.author)].append((quality, row, comment, seen))
                for author, own in written.items():
                    tallies[author].add_thread(own)
            done += len(batch)
            progress(f"Scored {done:,} of {total:,} threads", done / total)

        comparison = compare_authors({author: tally.thread_means for author, tally in tallies.items()})
        report.comments += sum(tally.comments for tally in tallies.values())
        report.tested += comparison.tested
        report.poor += [
            _describe(store.db, name, comparison.average, estimate, tallies[estimate.author])
            for estimate in comparison.poor
        ]
    report.poor.sort(key=lambda author: author.high - author.site_average)
    return report


def _batches(db: Database, threads: list[int]) -> Iterator[list[Stored]]:
    batch: list[Stored] = []
    size = 0
    for thread in threads:
        with suppress(NotFoundError):  # pruned since the list was made
            record, rows = labels.load_thread(db, thread)
            batch.append((thread, record, rows))
            size += len(rows)
        if size >= BATCH_COMMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _describe(db: Database, site: str, average: float, estimate: Estimate, tally: _Tally) -> PoorAuthor:
    query = f"select thread, substr(text, 1, {EXCERPT_CHARACTERS + 1}) from comments where id = ?"
    examples = [
        Sample(thread, quality, text if len(text) <= EXCERPT_CHARACTERS else f"{text[:EXCERPT_CHARACTERS]}…")
        for quality, row in tally.worst
        for thread, text in db.execute(query, [row])
    ]
    likes, dislikes = tally.votes or (None, None)
    return PoorAuthor(
        site=site,
        author=estimate.author,
        comments=tally.comments,
        threads=len(tally.thread_means),
        quality=round(estimate.quality, 1),
        low=round(estimate.low, 1),
        high=round(estimate.high, 1),
        site_average=round(average, 1),
        q=estimate.q,
        likes=likes,
        dislikes=dislikes,
        stars=round(tally.stars / tally.ratings, 2) if tally.ratings else None,
        ratings=tally.ratings,
        examples=examples,
    )
