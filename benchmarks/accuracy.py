"""How well the scores rank threads that the model never saw, beside length and the order of arrival.

    python -m benchmarks.accuracy CORPUS              retrain on three quarters, score the rest without its labels
    python -m benchmarks.accuracy CORPUS --starter    no training: `quality` as a new user gets it
    python -m benchmarks.accuracy CORPUS --scratch    retrain without the starter model, for a corpus that it has seen

CORPUS is anything that `readworthy import` takes.
"""

import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import ndcg_score, roc_auc_score

from readworthy_server.importers import import_paths
from readworthy_server.labels import labelled_threads
from readworthy_server.settings import Settings
from readworthy_server.store.database import Store
from readworthy_server.tables.options import ReadOptions
from readworthy_worker.models import Model
from readworthy_worker.records import TARGETS, Comment, LabelledThread, Thread
from readworthy_worker.text.arrays import Floats, Ints
from readworthy_worker.training import train

FOLDS = 4
YOUNG_SHARE = 0.1  # of a comment's votes, shown to the model; it is judged against the rest
CLOSE_SECONDS = 3600
MIN_PAIRS = 30
Predictions = dict[str, Floats]  # by score, and "young" for quality with a few votes


def read_corpus(path: Path) -> list[LabelledThread]:
    with tempfile.TemporaryDirectory() as folder, Store(Settings(home=Path(folder))) as store:
        import_paths(store, [path], ReadOptions())
        return labelled_threads(store.db)


def net_votes(comment: Comment) -> int:
    return (comment.likes or 0) - (comment.dislikes or 0)


def showing(thread: Thread, likes: Iterator[int] | None = None) -> Thread:
    """The thread with no votes, or with these."""
    return replace(
        thread, comments=[replace(c, likes=next(likes) if likes else None, dislikes=None) for c in thread.comments]
    )


@dataclass
class Test:
    """Held-out threads, with a row for each comment."""

    data: Sequence[LabelledThread]

    def __post_init__(self) -> None:
        self.comments = [comment for labelled in self.data for comment in labelled.thread.comments]
        self.thread = np.repeat(np.arange(len(self.data)), [len(labelled.thread.comments) for labelled in self.data])
        self.votes = np.array([net_votes(comment) for comment in self.comments])
        self.early = np.random.default_rng(0).binomial(np.maximum(self.votes, 0), YOUNG_SHARE)
        self.time = np.array([comment.time or 0 for comment in self.comments])
        siblings = defaultdict(list)
        for row, comment in enumerate(self.comments):
            siblings[self.thread[row], comment.parent_id].append(row)
        self.siblings = [np.array(rows) for rows in siblings.values() if len(rows) > 1]

    def labels(self, target: str) -> Floats:
        found = [(t.labels.get(target, {}), len(t.thread.comments)) for t in self.data]
        return np.array([known[at].value if at in known else np.nan for known, size in found for at in range(size)])

    def ndcg(self, predicted: Floats) -> float:
        """At 20, over threads of ten comments or more, with the net score above zero as the gain."""
        threads = np.split(np.arange(len(self.thread)), np.flatnonzero(np.diff(self.thread)) + 1)
        gains = np.maximum(self.votes, 0)
        found = [ndcg_score([gains[rows]], [predicted[rows]], k=20) for rows in threads if len(rows) >= 10]
        return float(np.mean(found)) if found else np.nan

    def pairs(self, predicted: Floats, votes: Ints, gap: int) -> float:
        """Siblings within an hour and `gap` votes apart. Early and late winners count equally, so timing gets 0.5."""
        early_wins: list[float] = []
        late_wins: list[float] = []
        for rows in self.siblings:
            winner, loser = (rows[side] for side in np.nonzero(votes[rows, None] - votes[rows] >= gap))
            lag = self.time[winner] - self.time[loser]
            right = (predicted[winner] > predicted[loser]) + 0.5 * (predicted[winner] == predicted[loser])
            for wins, chosen in ((early_wins, lag <= 0), (late_wins, lag >= 0)):
                if len(marks := right[chosen & (np.abs(lag) <= CLOSE_SECONDS)]):
                    wins.append(marks.mean())
        enough = min(len(early_wins), len(late_wins)) >= MIN_PAIRS
        return float(np.mean(early_wins) + np.mean(late_wins)) / 2 if enough else np.nan

    def against(self, target: str, predicted: Floats) -> float:
        labels = self.labels(target)
        labels, predicted = labels[~np.isnan(labels)], predicted[~np.isnan(labels)]
        if len(set(labels)) < 2:
            return np.nan
        return float(
            roc_auc_score(labels, predicted) if target == "editor_pick" else np.corrcoef(labels, predicted)[0, 1]
        )

    def figures(self, predictions: Predictions) -> dict[str, float]:
        """A score that is null for more than a twentieth of the comments has no figure."""
        measures: dict[str, tuple[str, Callable[[Floats], float]]] = {
            "NDCG@20": ("popularity", self.ndcg),
            "fair pairs": ("quality", lambda p: self.pairs(p, self.votes, 2)),
            "clear pairs": ("quality", lambda p: self.pairs(p, self.votes, 20)),
            "young pairs": ("young", lambda p: self.pairs(p, self.votes - self.early, 2)),
            "pick AUC": ("editor_pick", lambda p: self.against("editor_pick", p)),
            "rating r": ("rating", lambda p: self.against("rating", p)),
            "influence r": ("influence", lambda p: self.against("influence", p)),
            "benefit r": ("benefit", lambda p: self.against("benefit", p)),
        }
        return {
            name: measure(np.nan_to_num(values, nan=float(np.nanmedian(values))))
            for name, (score, measure) in measures.items()
            if (values := predictions.get(score)) is not None
            and np.isnan(values).mean() <= 0.05
            and (self.votes.any() or name.endswith(("AUC", " r")))
        }


def predict(test: Test, model_of: Callable[[LabelledThread], Model]) -> Predictions:
    early = iter(test.early.tolist())
    plain, young = [], []
    for model, run in groupby(test.data, model_of):
        threads = [labelled.thread for labelled in run]
        plain += [score for scores in model.score([showing(t) for t in threads]) for score in scores]
        young += [score for scores in model.score([showing(t, early) for t in threads]) for score in scores]
    predictions = {target: np.array([getattr(score, target) for score in plain], np.float64) for target in TARGETS}
    return predictions | {"young": np.array([score.quality for score in young], np.float64)}


def fold_of(labelled: LabelledThread) -> int:
    return zlib.crc32(labelled.group.encode()) % FOLDS


def retrained(data: Sequence[LabelledThread], starter: Model, outcomes: Counter[str]) -> dict[str, Model]:
    results = train(data, lambda _site: starter, starter=starter)
    outcomes.update(f"{v.target}: {v.reason}" for result in results for v in result.report if v.figures)
    return {result.site: result.model for result in results if result.model}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--starter", "starter_only", is_flag=True, help="Judge the starter model, with no training.")
@click.option("--scratch", is_flag=True, help="Keep the starter model out of training.")
@click.option("--folds", type=click.IntRange(1, FOLDS), default=FOLDS, help="How many quarters to hold out in turn.")
def main(corpus: Path, starter_only: bool, scratch: bool, folds: int) -> None:
    data = read_corpus(corpus)
    starter = Model({}) if scratch else Model.starter()
    outcomes: Counter[str] = Counter()
    models = [
        {} if starter_only else retrained([t for t in data if fold_of(t) != fold], starter, outcomes)
        for fold in range(folds)
    ]
    test = Test(sorted((t for t in data if fold_of(t) < folds), key=lambda t: (fold_of(t), t.thread.site)))
    ours = predict(test, lambda labelled: models[fold_of(labelled)].get(labelled.thread.site, starter))
    if starter_only:
        ours |= {"rating": ours["quality"], "editor_pick": ours["quality"]}
    length = np.sqrt([len(comment.text.split()) for comment in test.comments])
    table = {
        "Readworthy": test.figures(ours),
        "length": test.figures(dict.fromkeys(ours, length)),
        "oldest first": test.figures(dict.fromkeys(("popularity", "quality", "young"), -test.time)),
        "site's votes": test.figures({"young": test.early.astype(np.float64)}),
    }

    print(f"{len(test.comments):,} comments in {len(test.data):,} held-out threads")
    print(" " * 12, *(f"{name:>12}" for name in table))
    for measure in (name for name, value in table["length"].items() if np.isfinite(value)):
        print(f"{measure:12}", *(f"{row[measure]:12.3f}" if measure in row else f"{'-':>12}" for row in table.values()))
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:3} × {outcome}")


if __name__ == "__main__":
    main()
