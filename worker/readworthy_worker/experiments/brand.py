"""Brand and van der Merwe, "Comment Classification for an Online News Domain", tables 1-6 and figure 4."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR

from readworthy_worker.analysis.sample import Progress
from readworthy_worker.experiments import measures
from readworthy_worker.experiments.brand_features import FEATURE_SETS, QUALITY_FEATURES, BrandFeatures, FeatureSet
from readworthy_worker.experiments.report import Figure, Table
from readworthy_worker.experiments.trial import OURS, Method, Trial, fitting, least_squares
from readworthy_worker.text.arrays import Bools, Floats, Ints

WANTED_COMMENTS = 1000
MAX_SLOW_TRAINING = 1500  # kernel methods take quadratic time, and forests are fitted 90 times
MIN_RANKED = 10  # comments in a thread
CLASSES = (2, 3, 5)

LINEAR, RBF_SVR, RBF_SVC, FOREST = "Linear regression", "RBF SVR", "RBF SVC", "Random forest"
SLOW = (RBF_SVR, RBF_SVC, FOREST)
PUBLISHED_R2 = {"engagement": (0.152, 0.032, 0.150), "popularity": (0.029, 0.116, 0.125)}  # by feature set
PUBLISHED_ACCURACY = {  # by feature set, then by number of classes
    RBF_SVC: ((0.594, 0.425, 0.253), (0.661, 0.474, 0.314), (0.647, 0.454, 0.313)),
    "Linear SVC": ((0.616, 0.439, 0.285), (0.652, 0.466, 0.314), (0.662, 0.455, 0.321)),
    FOREST: ((0.588, 0.412, 0.265), (0.637, 0.430, 0.278), (0.622, 0.410, 0.280)),
    "Logistic regression": ((0.619, 0.438, 0.289), (0.653, 0.468, 0.309), (0.662, 0.451, 0.323)),
}
PUBLISHED_SWEEP = {50: 0.061, 100: 0.115, 200: 0.129, 500: 0.178, 1000: 0.181}
PUBLISHED_NDCG = (0.597, 0.782, 0.759)


def brand_tables(trial: Trial, progress: Progress) -> list[Table]:
    if not trial.is_enough(trial.labelled("popularity")):
        return [Table("brand-1", "Brand, tables 1-6", notes=["Skipped: too few comments have votes."])]
    progress("Running Brand's recipes", 0)
    tables = []
    for table in _Experiments(trial).tables():
        tables.append(table)
        progress("Running Brand's recipes", len(tables) / 6)
    return tables


class _Experiments:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.features = trial, BrandFeatures(trial.sample)
        self.kept, self.note = _filter(trial)
        self.rows = np.flatnonzero(self.kept)
        self.ratio = trial.labels["popularity"].values

    def tables(self) -> Iterator[Table]:
        yield self.regression()
        for index, name in enumerate(FEATURE_SETS):
            yield self.classification(index, name)
        yield self.sweep()
        yield self.ranking()

    def _baselines(self, target: str) -> dict[str, Floats]:
        """Length and our model's prediction, each as a single feature."""
        ours = {OURS: self.trial.ours[target][:, None]} if target in self.trial.ours else {}
        return {"Length": self.trial.sample.matrix(["sqrt_length"])} | ours

    def _predict(self, method: Method, rows: Ints, algorithm: str = LINEAR) -> Floats:
        return self.trial.out_of_fold(method, rows, MAX_SLOW_TRAINING if algorithm in SLOW else None)

    def _r_squared(self, method: Method, y: Floats, rows: Ints, algorithm: str = LINEAR) -> Figure | None:
        return measures.r_squared(self._predict(method, rows, algorithm), y[rows], self.trial.sample.group[rows])

    def _sampling_note(self, methods: str) -> list[str]:
        sampled = len(self.rows) > MAX_SLOW_TRAINING
        return [f"To save time, {methods} on at most {MAX_SLOW_TRAINING:,} random comments a fold."] * sampled

    def regression(self) -> Table:
        table = Table("brand-1", "Brand, table 1 and figures 2-3: R² for share of votes and for vote ratio")
        table.notes = [self.note, *self._sampling_note("RBF SVR trains")]
        table.notes.append(
            f"In Brand's tables, length and {OURS}'s prediction are each the one feature of a linear model."
        )
        # The squared loss lets liblinear solve the primal, which converges; the default loss often does not.
        linear_svr = LinearSVR(epsilon=0.1, loss="squared_epsilon_insensitive", dual=False)
        algorithms = {LINEAR: least_squares(), "Linear SVR": _standardised(linear_svr), RBF_SVR: _standardised(SVR())}
        for target, published in PUBLISHED_R2.items():
            if not self.trial.is_enough(kept := self.kept & self.trial.labelled(target)):
                continue
            y, rows = self.trial.labels[target].values, np.flatnonzero(kept)
            for algorithm, estimator in algorithms.items():
                for (name, chosen), theirs in zip(FEATURE_SETS.items(), published, strict=True):
                    figure = self._r_squared(self.features.method(estimator, chosen, y), y, rows, algorithm)
                    table.add(f"{algorithm}: {name.lower()}", target, figure, theirs if algorithm == LINEAR else None)
            for name, x in self._baselines(target).items():
                table.add(name, target, self._r_squared(fitting(least_squares(), x, y), y, rows))
            best = [QUALITY_FEATURES[column] for column in self.features.best(rows, y)]
            table.notes.append(f"The top six for {target}: {', '.join(best)}.")
        return table

    def classification(self, index: int, name: str) -> Table:
        title = f"Brand, table {index + 2}: accuracy on balanced classes of vote ratio (features: {name.lower()})"
        table = Table(f"brand-{index + 2}", title, notes=self._sampling_note("RBF SVC and random forest train"))
        commonest = np.unique(self.ratio[self.rows], return_counts=True)[1].max() / len(self.rows)
        table.notes.append(f"Ties are split at random to balance the classes; {commonest:.0%} share one vote ratio.")
        algorithms = {
            RBF_SVC: SVC(),
            "Linear SVC": LinearSVC(dual=False),
            FOREST: RandomForestClassifier(random_state=self.trial.seed),
            "Logistic regression": LogisticRegression(max_iter=1000),
        }
        tie_break = np.random.default_rng(self.trial.seed).random(len(self.rows))
        rank = np.argsort(np.lexsort([tie_break, self.ratio[self.rows]]))
        for place, count in enumerate(CLASSES):
            y = np.zeros(len(self.ratio), np.intp)
            y[self.rows] = rank * count // len(rank)
            methods = {key: self.features.method(model, FEATURE_SETS[name], y) for key, model in algorithms.items()}
            methods |= {key: fitting(LogisticRegression(), x, y) for key, x in self._baselines("popularity").items()}
            for key, method in methods.items():
                right = self._predict(method, self.rows, key) == y[self.rows]
                figure = measures.mean(right.astype(np.float64), self.trial.sample.group[self.rows])
                theirs = PUBLISHED_ACCURACY[key][index][place] if key in PUBLISHED_ACCURACY else None
                table.add(key, f"{count} classes", figure, theirs)
        return table

    def sweep(self) -> Table:
        table = Table("brand-5", "Brand, table 5: R² for vote ratio, by the size of the vocabulary")
        for size, theirs in PUBLISHED_SWEEP.items():
            method = self.features.method(least_squares(), FeatureSet(False, size), self.ratio)
            table.add(f"{size} stems", "R²", self._r_squared(method, self.ratio, self.rows), theirs)
        for name, x in self._baselines("popularity").items():
            table.add(name, "R²", self._r_squared(fitting(least_squares(), x, self.ratio), self.ratio, self.rows))
        return table

    def ranking(self) -> Table:
        table = Table("brand-6", "Brand, table 6 and figure 4: agreement with the order by vote ratio")
        sample, rows = self.trial.sample, np.flatnonzero(self.trial.labelled("popularity"))
        truth = self.ratio[rows]
        threads = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(sample.item[rows])) + 1)
        threads = [places for places in threads if len(places) >= MIN_RANKED and np.ptp(truth[places]) > 0]
        table.notes.append(f"{len(threads):,} whole threads of {MIN_RANKED} or more comments, with no other filter.")
        if len(threads) < 2:
            return table
        orders = {
            name: self._predict(self.features.method(least_squares(), chosen, self.ratio), rows)
            for name, chosen in FEATURE_SETS.items()
        }
        orders["Random"] = np.zeros(len(rows))  # all tied, which is the mean over every shuffle
        orders["Oldest first"] = -sample.dense("timeliness")[rows]
        orders |= {name: x[rows, 0] for name, x in self._baselines("popularity").items()}
        groups = sample.group[rows[[places[0] for places in threads]]]
        published = dict(zip(FEATURE_SETS, PUBLISHED_NDCG, strict=True))
        for name, order in orders.items():
            scores = np.array([measures.ndcg(order[places], truth[places]) for places in threads])
            table.add(name, "NDCG@20", measures.mean(scores, groups), published.get(name))
        return table


def _standardised(regressor: Any) -> Any:
    """Vote ratios differ by hundredths, which support vector regression's default margin would swallow."""
    return TransformedTargetRegressor(regressor, transformer=StandardScaler(), check_inverse=False)


def _filter(trial: Trial) -> tuple[Bools, str]:
    sample, labelled = trial.sample, trial.labelled("popularity")
    likes, dislikes = np.array([(comment.likes or 0, comment.dislikes or 0) for comment in sample.comments]).T
    words = sample.dense("words")
    busy = labelled & (np.diff(sample.starts)[sample.item] > 50)
    voted = (np.minimum(likes, dislikes) >= 5) & (likes + dislikes >= 50)
    filters = {
        "threads over 50, 100 or more words, 50 or more votes with 5 each way": busy & (words >= 100) & voted,
        "threads over 50, 100 or more words": busy & (words >= 100),
        "threads over 50, 10 or more words": busy & (words >= 10),
        "10 or more words": labelled & (words >= 10),
        "all with a vote count": labelled,
    }
    return trial.relax(filters, WANTED_COMMENTS)
