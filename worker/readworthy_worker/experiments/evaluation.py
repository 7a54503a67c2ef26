"""Runs the experiments."""

from collections.abc import Sequence

from readworthy_worker.analysis.sample import Progress, no_progress, subsample
from readworthy_worker.experiments.brand import brand_tables
from readworthy_worker.experiments.report import Report
from readworthy_worker.experiments.schwartz import schwartz_tables
from readworthy_worker.experiments.trial import MIN_COMMENTS, MIN_GROUPS, OURS, Trial
from readworthy_worker.records import TARGETS, LabelledThread

PAPERS = {"schwartz": schwartz_tables, "brand": brand_tables}


class EvaluationOptionError(ValueError):
    """An argument of `evaluate` cannot be used."""


def evaluate(
    data: Sequence[LabelledThread],
    *,
    papers: Sequence[str] = tuple(PAPERS),
    folds: int = 10,
    max_comments: int = 10_000,
    seed: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Cross-validate the papers' recipes, the baselines and our model on the same folds of whole threads.

    A score with more than `max_comments` labels is tested on a sample of whole threads, and the report says so.
    """
    if folds < 2 or not papers or not set(papers) <= set(PAPERS):
        raise EvaluationOptionError(f"use at least 2 folds, and papers from {', '.join(PAPERS)}")
    papers, report_progress = list(dict.fromkeys(papers)), progress or no_progress

    def part(number: int) -> Progress:
        return lambda stage, share: report_progress(stage, (number + share) / (len(papers) + 1))

    report_progress("Reading comments", 0)
    chosen = subsample(data, TARGETS, max_comments)
    trial = Trial(chosen, folds, seed)
    if not any(trial.is_enough(trial.labelled(target)) for target in trial.labels):
        needed = f"{MIN_COMMENTS} labelled comments in {MIN_GROUPS} unrelated threads"
        return Report([], [f"Too little evidence: the experiments take {needed}."])

    notes = [
        f"{len(trial.sample):,} comments in {trial.sample.thread.max() + 1:,} threads, in {trial.fold.max() + 1} folds "
        "that keep threads whole. Intervals are 95%, from resampling threads.",
        f"{OURS} is trained afresh in each fold on all labelled comments, and scores with the votes hidden.",
        "Published figures come from other data, so they show the pattern to expect and are no target.",
    ]
    if len(chosen) < (labelled := sum(any(item.labels.values()) for item in data)):
        notes.append(f"To save time, this is a random sample of the {labelled:,} labelled threads.")
    if (sites := trial.sample.site.max() + 1) > 1:
        notes.append(f"{sites:,} sites are pooled, so a model gains from telling them apart.")
    trial.predict_with_ours(part(0))
    tables = [table for number, paper in enumerate(papers, 1) for table in PAPERS[paper](trial, part(number))]
    report_progress("Done", 1)
    return Report(tables, notes)
