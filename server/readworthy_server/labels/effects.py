"""Influence and benefit: what became of the forecasts of those who read a comment."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sqlite_utils import Database

from readworthy_server.labels.activity import load_activity, load_history, outcome_of
from readworthy_server.labels.proxy import credit_windows
from readworthy_server.labels.updates import Exposure, Ledger, credit_readings
from readworthy_server.store.questions import find_question


@dataclass(slots=True)
class Effect:
    """Two counts and some weighted totals for one comment."""

    readers: int = 0
    updaters: int = 0  # readers with any update credited to it
    unmoved: float = 0.0  # readers with no update credited to it
    moved: float = 0.0  # updates credited to it; one shared among four comments counts a quarter
    judged: float = 0.0  # those of them with an outcome
    improved: float = 0.0
    proxy: bool = False

    @property
    def influence(self) -> float:
        return self.moved / (self.moved + self.unmoved)

    @property
    def benefit(self) -> float | None:
        return self.improved / self.judged if self.judged else None


def reading_ledger(db: Database, thread: int) -> Ledger:
    """The exposures and updates of those whose readings are recorded; empty when the thread has no question."""
    if not (activity := load_activity(db, thread)):
        return Ledger(None)
    ledger = Ledger(outcome_of(activity.question))
    credit_readings(ledger, activity)
    return ledger


def history_ledger(db: Database, thread: int) -> Ledger:
    """Those of everyone else. They count for a comment only where the reading ledger has nothing on it."""
    if not (question := find_question(db, thread)):
        return Ledger(None)
    ledger = Ledger(outcome_of(question))
    if history := load_history(db, question):
        credit_windows(ledger, db, question, history)
    return ledger


def effects(exposures: Iterable[Exposure], weigh: Callable[[Exposure], float] = lambda _: 1.0) -> dict[int, Effect]:
    """By comment row."""
    totals: defaultdict[int, Effect] = defaultdict(Effect)
    for exposure in exposures:
        effect, weight = totals[exposure.comment], weigh(exposure)
        effect.readers += 1
        effect.proxy |= exposure.proxy
        if not exposure.updates:
            effect.unmoved += weight
            continue
        credit = weight * exposure.credit
        effect.updaters += 1
        effect.moved += credit
        if exposure.updates[0].change is not None:
            shares = [(update.credits[exposure.comment], update.improved) for update in exposure.updates]
            effect.judged += credit
            effect.improved += credit * sum(share for share, better in shares if better) / sum(s for s, _ in shares)
    return totals
