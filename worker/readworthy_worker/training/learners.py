"""The ways of making a head, for each score. A learner keeps its fits, as candidates and scores share them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy.special import expit

from readworthy_worker.models import Model
from readworthy_worker.models.additive import Additive, Curve
from readworthy_worker.models.head import TEXT, TEXT_LEAD, Head, text_columns
from readworthy_worker.models.phrases import OBSERVED
from readworthy_worker.text.arrays import Bools, Floats
from readworthy_worker.training import recipes
from readworthy_worker.training.fitting import Recipe, Start, fit_additive
from readworthy_worker.training.losses import LabelLoss, PairLoss
from readworthy_worker.training.pairs import Pairs, reader_pairs, vote_pairs
from readworthy_worker.training.slots import fit_slot
from readworthy_worker.training.table import Table
from readworthy_worker.training.trees import grow_forest

MIN_SPREAD = 0.5  # of a site's priors, in deviations, however alike the starter model finds its comments
USUAL_SLOPE = 0.5
LINK_BINS = 20
_LOG_ODDS = np.linspace(-12, 12, 97)


@dataclass(frozen=True)
class Split:
    """The rows to learn from: all but one fold, or all; of every site in the table, or of one."""

    held_out: int | None = None
    site: int | None = None

    def rows(self, table: Table) -> Bools:
        rows = np.ones(len(table), np.bool_) if self.held_out is None else table.fold != self.held_out
        return rows if self.site is None else rows & (table.site == self.site)


class Learner:
    """Fits heads to one table. Each method gives None where its split holds nothing to learn from."""

    def __init__(self, table: Table, starter: Model) -> None:
        self.table = table
        self.starter = starter.heads.get("quality")
        self._starts = [Start(self.starter.additive, USUAL_SLOPE)] if self.starter else []
        if (popularity := starter.heads.get("popularity")) and popularity.text:
            self._starts.append(Start(popularity.text, 0))  # the wording of the starter's own sites, if it helps here
        self.from_votes = cache(self._from_votes)
        self.from_readers = cache(self._from_readers)
        self.from_labels = cache(self._from_labels)
        self.with_trees = cache(self._with_trees)
        self._text_stage = cache(self._cross_fitted_text)

    @cached_property
    def vote_pairs(self) -> Pairs:
        return vote_pairs(self.table)

    @cached_property
    def reader_pairs(self) -> Pairs:
        return reader_pairs(self.table)

    def _prior(self, pairs: Pairs, recipe: Recipe, starts: Sequence[Start], timed: bool) -> Head | None:
        if not len(pairs):
            return None
        controls = recipes.TIMING if timed else ()
        return Head(0.0, fit_additive(self.table.inputs, PairLoss(pairs), recipe, starts, controls)[0])

    def _from_votes(self, split: Split) -> Head | None:
        return self._prior(self.vote_pairs.within(split.rows(self.table)), recipes.PRIOR, self._starts, timed=True)

    def _from_readers(self, name: str, split: Split) -> Head | None:
        """Readers' judgement adjusts what the votes taught. In one fit, a hundred ratings would drown in the votes."""
        voted = self.from_votes(Split(split.held_out))
        pairs = self.reader_pairs.within(split.rows(self.table))
        return self._prior(
            pairs,
            recipes.PRIORS_FROM_READERS[name],
            [Start(voted.additive, USUAL_SLOPE)] if voted else self._starts,
            timed=False,
        )

    def from_length(self, pairs: Pairs, timed: bool, split: Split) -> Head | None:
        return self._prior(pairs.within(split.rows(self.table)), recipes.PRIOR_FROM_LENGTH, (), timed)

    def portable(self) -> Head:
        """A prior for sites unlike those of the table."""
        fitted, _ = fit_additive(self.table.inputs, PairLoss(self.vote_pairs), recipes.PORTABLE, (), recipes.TIMING)
        curves = fitted.times(recipes.PORTABLE_TRUST).curves | {"substance": fitted.curves["substance"]}
        return Head(0.0, Additive(curves), slot=fit_slot(self.table, recipes.PORTABLE_SLOT_SLOPE))

    def _from_labels(self, target: str, name: str, split: Split) -> Head | None:
        table = self.table
        rows = np.flatnonzero(split.rows(table) & table.labelled(target))
        if not len(rows):
            return None
        low, high = (1, 5) if target == "rating" else (0, 1)
        loss = LabelLoss(rows, (table.values[target][rows] - low) / (high - low), table.weights[target][rows])
        additive, intercept = fit_additive(table.inputs, loss, recipes.FROM_LABELS.get(name, recipes.LENGTH))
        link = None if target == "engagement" else Curve(_LOG_ODDS, low + (high - low) * expit(_LOG_ODDS))
        return Head(intercept + loss.offset, additive, link=link)

    def _cross_fitted_text(self, split: Split) -> tuple[Additive, Floats]:
        """A score of the text, and each row's value by a fit that did not see it, which trees would overtrust."""
        inputs, rows = self.table.inputs, split.rows(self.table)
        half = self.table.group % 2 == 0
        fits = [
            self._prior(self.vote_pairs.within(rows & side), recipes.PRIOR, self._starts, True)
            for side in (half, ~half)
        ]
        first, second = (fit.additive if fit else Additive() for fit in fits)
        return first.plus(second).times(0.5), np.where(half, second(inputs), first(inputs))

    def _with_trees(self, target: str, split: Split) -> Head | None:
        """Trees predict a comment's votes against its thread's mean, which is all that a ranking needs."""
        table, inputs = self.table, self.table.inputs
        known = table.labelled(target)
        rows = np.flatnonzero(split.rows(table) & known & (inputs.thread_total(known) > 1))
        if not len(rows):
            return None
        likes, dislikes = np.nan_to_num(inputs.columns["likes"]), np.nan_to_num(inputs.columns["dislikes"])
        votes = (np.maximum(likes - dislikes, 0) if target == "popularity" else likes + dislikes) + 0.1
        usual = inputs.thread_total(votes * known)[rows] / inputs.thread_total(known)[rows]
        text, scores = self._text_stage(split)
        columns = {**inputs.columns, **text_columns(inputs, scores)}
        forest, intercept = grow_forest(columns, (*recipes.STRUCTURE, TEXT, TEXT_LEAD), rows, votes[rows] / usual)
        head = Head(intercept, Additive(), forest, text)
        if target == "engagement":
            return head
        head = replace(head, additive=_thread_level(inputs.columns["thread_size"][rows], np.log(usual)))
        return replace(head, link=_calibration(head.raw(inputs)[rows], table.values[target][rows]))

    def finished(self, target: str, head: Head, source: Table) -> Head:
        """A head fitted to all of `source`, made ready to serve this learner's sites."""
        table = self.table
        leads = (topic.features[0] for topic in OBSERVED if topic.dividing_line is None)
        known = {name: table.inputs.columns[name][~np.isnan(table.inputs.columns[name])] for name in leads}
        typical = {name: float(values.mean()) for name, values in known.items() if len(values)}
        head = replace(head, typical=typical, provenance=source.provenance(target))
        if target != "quality":
            return head
        slot = self.starter.slot if self.starter and not table.labelled("popularity").any() else fit_slot(table)
        return replace(self.on_scale(head), slot=head.slot or slot)

    def on_scale(self, head: Head) -> Head:
        """Give these comments the mean and spread that the starter model gives them, so badges hold across retrains."""
        inputs = self.table.inputs
        additive = head.additive.centred(inputs, inputs.english)
        raw = additive(inputs)[inputs.english]
        mean, spread = self._scale
        factor = spread / float(raw.std()) if raw.std() > 1e-9 else 0.0
        return replace(head, intercept=mean - factor * float(raw.mean()), additive=additive.times(factor))

    @cached_property
    def _scale(self) -> tuple[float, float]:
        if self.starter is None:
            return 0.0, 1.0
        reference = self.starter.raw(self.table.inputs)[self.table.inputs.english]
        return float(reference.mean()), max(float(reference.std()), MIN_SPREAD)


def _thread_level(size: Floats, log_votes: Floats) -> Additive:
    """Larger threads tend to have more votes a comment."""
    away = size - size.mean()
    slope = away @ log_votes / (away @ away + 1)
    knots = np.array([size.min(), size.max()])
    return Additive({"thread_size": Curve(knots, slope * (knots - size.mean()))})


def _calibration(raw: Floats, ratios: Floats) -> Curve:
    """The mean vote ratio at each raw score, strictly rising so that it keeps every difference in rank."""
    bins = np.array_split(np.argsort(raw, kind="stable"), min(LINK_BINS, max(len(raw) // 50, 1)))
    knots = np.sort([raw[rows].mean() for rows in bins])
    means = np.sort([ratios[rows].mean() for rows in bins])
    knots = np.array([knots[0] - 8, *knots, knots[-1] + 8])
    means = np.array([0.8 * means[0], *means, 1])
    return Curve(knots, 0.95 * means + 0.05 * (knots - knots[0]) / (knots[-1] - knots[0]))
