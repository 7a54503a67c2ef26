"""One sample and one set of folds, which every method in every table shares."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from readworthy_worker.analysis.sample import Progress, Sample
from readworthy_worker.records import TARGETS, LabelledThread, Thread
from readworthy_worker.text.arrays import Bools, Floats, Ints
from readworthy_worker.training import fit_model

MIN_COMMENTS = 50
MIN_GROUPS = 5
OURS = "Readworthy"

Method = Callable[[Ints, Ints], Floats]  # from training rows and test rows to predictions for the test rows


class Trial:
    def __init__(self, data: Sequence[LabelledThread], folds: int, seed: int) -> None:
        self.sample = Sample(data)
        self.seed = seed
        self.labels = {target: self.sample.labels(target) for target in TARGETS if target != "quality"}
        self.fold = self._deal(folds)
        self.ours: dict[str, Floats] = {}

    def _deal(self, folds: int) -> Ints:
        """Groups go round the folds in random order, like with like, so that a scarce score reaches every fold."""
        group = self.sample.group
        has = [np.bincount(group, np.isfinite(labels.values)) > 0 for labels in self.labels.values()]
        order = np.lexsort([np.random.default_rng(self.seed).random(len(has[0])), *sorted(has, key=sum, reverse=True)])
        return (np.argsort(order) % folds)[group]

    def labelled(self, target: str) -> Bools:
        return np.isfinite(self.labels[target].values)

    def is_enough(self, chosen: Bools, comments: int = MIN_COMMENTS) -> bool:
        spread = len(np.unique(self.sample.group[chosen])) >= MIN_GROUPS and len(np.unique(self.fold[chosen])) > 1
        return bool(spread and chosen.sum() >= comments)

    def relax(self, filters: dict[str, Bools], wanted: int) -> tuple[Bools, str]:
        """The first filter to leave `wanted` comments, or else the last, with a note on it. The paper's comes first."""
        names = list(filters)
        name = next((name for name in names if self.is_enough(filters[name], wanted)), names[-1])
        note = f"{filters[name].sum():,} comments ({name})"
        if filters[name].sum() > filters[names[0]].sum():
            note += f"; relaxed, as the paper's filter ({names[0]}) leaves {filters[names[0]].sum():,}"
        return filters[name], note + "."

    def out_of_fold(self, method: Method, rows: Ints, max_training: int | None = None) -> Floats:
        """A prediction for each of `rows`, learned from those of them in the other folds."""
        predicted = np.empty(len(rows))
        random = np.random.default_rng(self.seed)
        for fold in np.unique(self.fold[rows]):
            held = self.fold[rows] == fold
            predicted[held] = method(random.permutation(rows[~held])[:max_training], rows[held])
        return predicted

    def predict_with_ours(self, progress: Progress) -> None:
        """Train the product's model on each fold's complement, and score the fold with its votes hidden."""
        data, sample = self.sample.data, self.sample
        fold_of = dict(zip(sample.item.tolist(), self.fold.tolist(), strict=True))
        folds = np.unique(self.fold).tolist()
        predicted = {target: np.full(len(sample), np.nan) for target in self.labels}
        for fold in folds:
            progress(f"Training {OURS}", fold / len(folds))
            model = fit_model([data[item] for item, own in fold_of.items() if own != fold])
            unseen = [_without_votes(data[item].thread) for item, own in fold_of.items() if own == fold]
            scores = [score for thread in model.score(unseen) for score in thread]
            for target, values in predicted.items():
                values[self.fold == fold] = np.array([getattr(score, target) for score in scores], np.float64)
        for target, values in predicted.items():
            if (known := np.isfinite(values)).any():
                self.ours[target] = np.where(known, values, np.median(values[known]))


def fitting(estimator: Any, x: Floats, y: Floats | Ints) -> Method:
    """A scikit-learn estimator as a method, on features that are standardised within the fold."""

    def predict(train: Ints, test: Ints) -> Floats:
        if np.ptp(y[train]) == 0:  # classifiers refuse a single class
            return np.full(len(test), y[train[0]], np.float64)
        model = make_pipeline(StandardScaler(), clone(estimator)).fit(x[train], y[train])
        return np.asarray(model.predict(x[test]), np.float64)

    return predict


def least_squares() -> Any:
    """The slight penalty only keeps collinear columns solvable."""
    return Ridge(alpha=0.01)


def _without_votes(thread: Thread) -> Thread:
    return replace(thread, comments=[replace(comment, likes=None, dislikes=None) for comment in thread.comments])
