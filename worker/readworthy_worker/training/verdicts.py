"""Decide, for one score on one site, whether a candidate replaces what serves now."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from readworthy_worker.models.head import Head, Provenance
from readworthy_worker.text.arrays import Bools
from readworthy_worker.training.contests import Contest
from readworthy_worker.training.measures import Estimate, Marks

CURRENT = "current"
RISK = 0.05  # of promoting pure luck, shared among a contest's candidates
BENEFIT_RISK = 0.005  # a false claim about what helps readers does the most harm
FOLD_OVERLAP = 2**0.5  # a fluke that two folds share is counted from both sides, which can double the variance
DISSENT_RISK = 0.005  # of a site's leaving its network's choice by luck


@dataclass(frozen=True)
class Verdict:
    target: str
    promoted: bool
    reason: str
    measure: str = ""
    figures: dict[str, float] = field(default_factory=dict)  # by candidate, with "length" and any "current"
    winner: str | None = None
    comments: int = 0  # held out and judged
    threads: int = 0
    proxy: bool = False


@dataclass(frozen=True)
class Trial:
    """All candidates, and the head that serves if there is one, on the same rows."""

    contest: Contest
    rows: Bools
    marks: dict[str, Marks]

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {name: marks.estimate() for name, marks in self.marks.items()}

    @cached_property
    def best(self) -> str:
        return max(self.marks, key=lambda name: (np.nan_to_num(self.estimates[name].value), name == CURRENT))

    @cached_property
    def is_clear(self) -> bool:
        measure, estimate = self.contest.measure, self.estimates[self.best]
        risk = (BENEFIT_RISK if measure.by_question else RISK) / len(self.contest.candidates)
        return estimate.value - FOLD_OVERLAP * estimate.margin(risk) > measure.chance

    def contradicts(self, network: "Trial") -> bool:
        """Whether these rows clearly favour another model, or show less than half of the network's effect."""
        choice, chance = network.best, self.contest.measure.chance
        lead = self.marks[self.best].minus(self.marks[choice]).estimate()
        own = self.estimates[choice]
        hoped = (network.estimates[choice].value + chance) / 2
        return lead.value > lead.margin(DISSENT_RISK) or own.value + own.margin(DISSENT_RISK) < hoped

    def verdict(self, scope: str = "") -> Verdict:
        measure, best = self.contest.measure, self.best
        if not self.is_clear:
            reason = f"no model was clearly better than chance{scope}"
        elif best == CURRENT:
            reason = f"the current model did best{scope}"
        else:
            reason = f"“{best}” did best{scope}, clearly above chance"
        proxy = (
            self.contest.target in ("influence", "benefit") and measure.table.proxy[self.rows & measure.evidence].any()
        )
        return Verdict(
            self.contest.target,
            self.is_clear and best != CURRENT,
            reason,
            measure.name,
            {name: round(e.value, 4) for name, e in self.estimates.items() if np.isfinite(e.value)},
            best if self.is_clear else None,
            *measure.size(self.rows),
            proxy=bool(proxy),
        )


class Judge:
    """A site's verdict depends on the evidence and on its own current head alone, so a second run changes nothing."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self._table = contest.learner.table
        self._trial = cache(self._run_trial)
        self._fresh = cache(self._unseen_rows)
        self._predict = cache(contest.predict)

    def __call__(self, site: int, current: Head | None) -> Verdict:
        contest, measure = self.contest, self.contest.measure
        own = self._table.site == site
        learned = _labels_of(current.provenance, site) if current else set()
        present = _labels_of(self._provenance, site)
        if learned and learned == present:
            return Verdict(contest.target, False, "the evidence is the same as when the current model was trained")
        if verdict := self._decide(site, current):
            return verdict
        # With labels added, corrected or withdrawn, no thread is left on which the current model could be tested.
        if learned - present and (verdict := self._decide(site, None)):
            return replace(verdict, reason=f"{verdict.reason}; the current model's evidence has since changed")
        if lack := measure.shortfall(own):
            return Verdict(contest.target, False, f"not enough evidence yet: {lack}")
        lack = measure.shortfall(own & self._fresh(current))
        return Verdict(contest.target, False, f"too few threads that no model has learned from: {lack}")

    def _decide(self, site: int, rival: Head | None) -> Verdict | None:
        """None if there is too little to go on. A site follows its network unless its own evidence objects."""
        local, network = self._trial(site, rival), self._trial(None, rival)
        has_relatives = network and (not local or local.rows.sum() < network.rows.sum())
        if network and has_relatives and network.is_clear and not (local and local.contradicts(network)):
            return network.verdict(" on this site and its relatives")
        return local.verdict() if local else None

    def _run_trial(self, site: int | None, rival: Head | None) -> Trial | None:
        contest = self.contest
        rows = self._fresh(rival) if site is None else self._fresh(rival) & (self._table.site == site)
        if contest.measure.shortfall(rows):
            return None
        predictions = {
            n: p for n, p in contest.predictions.items() if site is not None or not contest.candidates[n].by_site
        }
        if rival:
            predictions[CURRENT] = self._predict(rival)
        return Trial(contest, rows, {name: contest.measure.marks(p, rows) for name, p in predictions.items()})

    def _unseen_rows(self, rival: Head | None) -> Bools:
        return self.contest.held_out & ~self._table.seen_by(rival.provenance) if rival else self.contest.held_out

    @cached_property
    def _provenance(self) -> Provenance:
        return self._table.provenance(self.contest.target)


def _labels_of(provenance: Provenance, site: int) -> set[tuple[int, int]]:
    own = provenance.sites == site
    return set(zip(provenance.threads[own].tolist(), provenance.labels[own].tolist(), strict=True))
