"""Schwartz et al. (2017), "Assessing Objective Recommendation Quality through Political Forecasting", tables 1-3."""

from itertools import combinations

import numpy as np

from readworthy_worker.analysis.sample import Progress
from readworthy_worker.experiments.measures import correlation, correlation_gain, within_folds
from readworthy_worker.experiments.report import Table
from readworthy_worker.experiments.schwartz_pipeline import TASK_SHARE, SchwartzPipeline
from readworthy_worker.experiments.trial import OURS, Trial, fitting, least_squares
from readworthy_worker.text.arrays import Bools

# The paper has the first three. Most communities have only the others, so its recipe runs on those too.
TARGETS = ("rating", "influence", "benefit", "popularity", "editor_pick")
WANTED_COMMENTS = 500
WANTED_TEST_COMMENTS = 100

LENGTH, PAPER = "Length", "Paper's model"
BASELINES = {LENGTH: ["sqrt_length"], "Readability": ["grade"], "Length and readability": ["sqrt_length", "grade"]}
PUBLISHED = {
    ("rating", "influence"): 0.45,
    ("rating", "benefit"): 0.01,
    ("influence", "benefit"): 0.06,
    ("rating", LENGTH): 0.59,
    ("influence", LENGTH): 0.24,
    ("benefit", LENGTH): 0.02,
    ("rating", PAPER): 0.76,
    ("influence", PAPER): 0.37,
    ("benefit", PAPER): 0.21,
    ("rating", "Readability"): 0.23,
    ("influence", "Readability"): 0.08,
    ("rating", "Length and readability"): 0.59,
    ("influence", "Length and readability"): 0.24,
}


def schwartz_tables(trial: Trial, progress: Progress) -> list[Table]:
    models = Table("schwartz-2", "Schwartz, table 2: out-of-sample correlation with each score")
    surface = Table("schwartz-3", "Schwartz, table 3: the same for length and readability")
    sample, pipeline = trial.sample, SchwartzPipeline(trial.sample, trial.seed)
    kept: dict[str, Bools] = {}
    for done, target in enumerate(TARGETS):
        progress("Running Schwartz's recipe", done / len(TARGETS))
        if not trial.is_enough(trial.labelled(target)):
            continue
        kept[target], note = _filter(trial, target)
        models.notes.append(f"{target}: {note}")
        rows, y = np.flatnonzero(kept[target]), trial.labels[target].values
        predicted = {
            name: trial.out_of_fold(fitting(least_squares(), sample.matrix(columns), y), rows)
            for name, columns in BASELINES.items()
        }
        shares: list[float] = []
        predicted[PAPER] = trial.out_of_fold(pipeline.method(y, shares), rows)
        if min(shares) < TASK_SHARE:
            models.notes.append(f"{target}: too few n-grams are in half of the threads, so {min(shares):.0%} will do.")
        if target in trial.ours:
            predicted[OURS] = trial.ours[target][rows]

        tested = kept[target]
        if target == "benefit":
            filters = {"over 3 updates": tested & (trial.labels[target].counts > 3), "any update": tested}
            tested, note = trial.relax(filters, WANTED_TEST_COMMENTS)
            models.notes.append(f"benefit is tested on {note}")
        predicted = {name: within_folds(values[tested[rows]], trial.fold[tested]) for name, values in predicted.items()}
        truth, groups = within_folds(y[tested], trial.fold[tested]), sample.group[tested]
        column = target + " (proxy)" * sample.is_proxy([target], rows)
        for name, values in predicted.items():
            figure = correlation(values, truth, groups)
            for table, names in ((models, (LENGTH, PAPER, OURS)), (surface, (*BASELINES, OURS))):
                if name in names:
                    table.add(name, column, figure, PUBLISHED.get((target, name)))
        for name in (name for name in (PAPER, OURS) if name in predicted):
            gain = correlation_gain(predicted[name], predicted[LENGTH], truth, groups)
            models.add(f"{name}: gain over length", column, gain)
    if missing := [target for target in TARGETS if target not in kept]:
        models.notes.append(f"Too few labels to test: {', '.join(missing)}.")
    surface.notes.append("The same comments as in table 2.")
    return [_label_correlations(trial, kept), models, surface]


def _filter(trial: Trial, target: str) -> tuple[Bools, str]:
    labelled = trial.labelled(target)
    long = labelled & (trial.sample.dense("words") >= 10)
    filters = {"10 or more words": long, "any length": labelled}
    if target in TARGETS[:3]:
        rated = trial.labelled("rating") & (trial.labels["rating"].counts >= 3)
        filters = {"10 or more words, 3 or more ratings": long & rated} | filters
    return trial.relax(filters, WANTED_COMMENTS)


def _label_correlations(trial: Trial, kept: dict[str, Bools]) -> Table:
    table = Table("schwartz-1", "Schwartz, table 1: correlations between the measured scores")
    for first, second in combinations(kept, 2):
        if trial.is_enough(both := kept[first] & kept[second]):
            values = [trial.labels[target].values[both] for target in (first, second)]
            row = f"{first} and {second}" + " (proxy)" * trial.sample.is_proxy((first, second), np.flatnonzero(both))
            figure = correlation(values[0], values[1], trial.sample.group[both])
            table.add(row, "r", figure, PUBLISHED.get((first, second)))
    if not table.rows:
        table.notes.append("Skipped: too few comments have two measured scores.")
    return table
