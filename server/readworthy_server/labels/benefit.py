"""Benefit as a label: weighed by question, and net of the drift towards resolution."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from readworthy_server.labels.effects import Effect
from readworthy_server.labels.ratings import means
from readworthy_server.labels.updates import Update
from readworthy_worker.records import Label

PHASES = 3
PHASE_DOUBT = 4  # updates at the usual rate added to each phase, so that a thin one corrects little
QUESTION_WEIGHT = 20  # all updates on a question share one outcome, so together they weigh at most this


def usual_rate(questions: Iterable[list[Update]]) -> float:
    """How often an update improves the Brier score, each question counting once."""
    rates = [fmean(u.improved for u in updates) for updates in questions if updates and updates[0].change is not None]
    return fmean(rates) if rates else 0.5


def benefit_labels(updates: list[Update], effects: dict[int, Effect], usual: float) -> dict[int, Label]:
    """The usual rate, plus how much better a comment's updates did than the others made at that phase of the question.

    A label can therefore fall a little outside 0 to 1.
    """
    total = sum(effect.judged for effect in effects.values())
    scale = 1 / (1 + total / QUESTION_WEIGHT)
    expected = means(_expectations(updates, usual)) if total else {}
    return {
        row: Label(usual + effect.benefit - expected[row].value, scale * effect.judged, effect.updaters)
        for row, effect in effects.items()
        if effect.benefit is not None
    }


def _expectations(updates: list[Update], usual: float) -> Iterator[tuple[int, float, float]]:
    """For each comment and phase: how often the other updates improved, and the comment's credit there."""
    ordered = sorted(updates, key=lambda update: update.time or 0)
    for number in range(PHASES):
        phase = ordered[number * len(ordered) // PHASES : (number + 1) * len(ordered) // PHASES]
        credited: defaultdict[int, list[Update]] = defaultdict(list)
        for update in phase:
            for row in update.credits:
                credited[row].append(update)
        improved = sum(update.improved for update in phase)
        for row, own in credited.items():
            others_improved = improved - sum(update.improved for update in own)
            rate = (others_improved + PHASE_DOUBT * usual) / (len(phase) - len(own) + PHASE_DOUBT)
            yield row, rate, sum(update.credits[row] for update in own)
