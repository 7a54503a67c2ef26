"""For one score and one network of sites: the candidates, and what each predicts for threads that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from readworthy_worker.models.head import Head
from readworthy_worker.models.model import predict
from readworthy_worker.models.quality import markdowns
from readworthy_worker.text.arrays import Bools, Floats
from readworthy_worker.training import recipes
from readworthy_worker.training.learners import Learner, Split
from readworthy_worker.training.measures import Correlation, Measure, PairAccuracy
from readworthy_worker.training.pairs import READER_EVIDENCE, timing_balanced
from readworthy_worker.training.table import FOLDS, READER_TARGETS, VOTE_TARGETS, Table

LENGTH = "length"
AMPLE_TEST = 15_000  # comments; once so many are held out, further folds are not worth their time
MIN_SITE_COMMENTS = 30


@dataclass(frozen=True)
class Candidate:
    fit: Callable[[Split], Head | None]
    source: Table
    by_site: bool = False  # fitted to each site on its own


@dataclass(eq=False)
class Contest:
    target: str
    learner: Learner
    measure: Measure
    candidates: dict[str, Candidate]
    untestable: Bools  # rows that the starter model, which candidates build on, has learned from
    _finished: dict[tuple[str, int | None], Head | None] = field(default_factory=dict)

    @cached_property
    def held_out(self) -> Bools:
        table = self.learner.table
        testable = ~self.untestable
        sizes = np.cumsum(np.bincount(table.fold[testable & self.measure.evidence], minlength=FOLDS))
        return testable & (table.fold <= np.searchsorted(sizes, AMPLE_TEST))

    @cached_property
    def predictions(self) -> dict[str, Floats]:
        table, tested = self.learner.table, self.held_out & self.measure.evidence
        predictions = {}
        for name, candidate in self.candidates.items():
            predictions[name] = np.zeros(len(table))
            for site in np.unique(table.site[tested]).tolist() if candidate.by_site else [None]:
                own = Split(site=site).rows(table)
                if site is not None and np.count_nonzero(own & tested) < MIN_SITE_COMMENTS:
                    continue
                for fold in np.unique(table.fold[own & tested]).tolist():
                    if head := candidate.fit(Split(fold, site)):
                        rows = own & (table.fold == fold)
                        scaled = self.learner.on_scale(head) if self.target == "quality" else head
                        predictions[name][rows] = self.predict(scaled)[rows]
        return predictions

    def predict(self, head: Head) -> Floats:
        """As it would be served without votes."""
        inputs = self.learner.table.inputs
        if self.target == "quality":
            return head.raw(inputs, head.contributions(inputs) | markdowns(inputs))
        return predict(self.target, head, inputs)

    def final(self, name: str, site: int | None) -> Head | None:
        """The candidate fitted to all of its evidence. Sites that get the same fit get the same object."""
        candidate = self.candidates[name]
        key = name, site if candidate.by_site else None
        if key not in self._finished:
            head = candidate.fit(Split(site=key[1]))
            self._finished[key] = head and self.learner.finished(self.target, head, candidate.source)
        return self._finished[key]


def contests_for(target: str, own: Learner, pooled: Learner, untestable: Bools) -> list[Contest]:
    """The contests that may decide a score, the weightier first. `pooled` holds the evidence of every network."""
    table = own.table

    def scopes(
        name: str, evidence: Sequence[str], method: Callable[[Learner], Callable[..., Head | None]], *arguments: str
    ) -> dict[str, Candidate]:
        """One way of fitting, on the network's evidence, on everyone's, and (for matters of taste) on each site's."""
        fit = partial(method(own), *arguments)
        found = {name: Candidate(fit, table)}
        labelled = table.labelled(*evidence)
        if pooled.table.labelled(*evidence).sum() > labelled.sum():
            found[f"{name}, all sites"] = Candidate(partial(method(pooled), *arguments), pooled.table)
        if evidence[0] in READER_TARGETS and len(np.unique(table.site[labelled])) > 1:
            found[f"{name}, this site"] = Candidate(fit, table, by_site=True)
        return found

    if target != "quality":
        entrants = {LENGTH: Candidate(partial(own.from_labels, target, LENGTH), table)}
        if target in VOTE_TARGETS:
            entrants |= scopes("trees", [target], lambda learner: learner.with_trees, target)
        else:
            for name in recipes.FROM_LABELS:
                entrants |= scopes(name, [target], lambda learner: learner.from_labels, target, name)
        return [Contest(target, own, Correlation(table, target), entrants, untestable)]

    voted = {LENGTH: Candidate(partial(own.from_length, own.vote_pairs, True), table)}
    voted |= scopes("votes", ["popularity"], lambda learner: learner.from_votes)
    judged = {LENGTH: Candidate(partial(own.from_length, own.reader_pairs, False), table)}
    if len(own.vote_pairs):
        judged["votes"] = voted["votes"]
    for name in recipes.PRIORS_FROM_READERS:
        judged |= scopes(name, list(READER_EVIDENCE), lambda learner: learner.from_readers, name)
    only_benefit = not table.labelled("rating", "editor_pick").any()
    by_readers = PairAccuracy("pairs ranked as readers did", table, own.reader_pairs, only_benefit)
    balanced = timing_balanced(own.vote_pairs, table.inputs.columns["time"])
    by_votes = PairAccuracy("sibling pairs ranked as voted, timing balanced", table, balanced)
    return [Contest(target, own, by_readers, judged, untestable), Contest(target, own, by_votes, voted, untestable)]
