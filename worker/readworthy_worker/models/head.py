"""The part of a model that predicts one score."""

import math
from dataclasses import dataclass, field

import numpy as np

from readworthy_worker.models.additive import Additive, Curve
from readworthy_worker.models.forest import Forest
from readworthy_worker.models.inputs import Inputs
from readworthy_worker.models.storage import MAX_MAGNITUDE, require
from readworthy_worker.text.arrays import Floats, Keys

TEXT, TEXT_LEAD = "text", "text_lead"  # what a forest sees of the wording: its score, and that less the thread's mean


@dataclass(frozen=True, eq=False)
class Provenance:
    """Hashes of each thread that a head learned from, so that it is never tested on one of them."""

    sites: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    threads: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    labels: Keys = field(default_factory=lambda: np.empty(0, np.uint64))

    def __post_init__(self) -> None:
        require(len(self.sites) == len(self.threads) == len(self.labels), "the list of threads is incomplete")


@dataclass(frozen=True, eq=False)
class Head:
    """The raw score is the intercept plus the contributions. `link` turns it into the score's own unit."""

    intercept: float
    additive: Additive
    forest: Forest | None = None
    text: Additive | None = None  # an input of the forest
    link: Curve | None = None
    slot: Additive | None = None  # quality only: the log of the votes that a comment's place alone would bring
    typical: dict[str, float] = field(default_factory=dict)  # by feature; a reason says which side a comment is on
    provenance: Provenance = field(default_factory=Provenance)

    def __post_init__(self) -> None:
        numbers = [self.intercept, *self.typical.values(), *(part.typical_wording for part in self.additives)]
        require(all(math.fabs(number) < MAX_MAGNITUDE for number in numbers), "a number is out of range")

    @property
    def additives(self) -> list[Additive]:
        return [part for part in (self.additive, self.text, self.slot) if part]

    def contributions(self, inputs: Inputs) -> dict[str, Floats]:
        parts = self.additive.contributions(inputs)
        if self.forest:
            columns = {**inputs.columns, **text_columns(inputs, self.text(inputs))} if self.text else inputs.columns
            for name, moves in zip(self.forest.features, self.forest.contributions(columns).T, strict=True):
                parts[name] = parts.get(name, 0) + moves.astype(np.float64)
        return parts

    def raw(self, inputs: Inputs, contributions: dict[str, Floats] | None = None) -> Floats:
        parts = self.contributions(inputs) if contributions is None else contributions
        return sum(parts.values(), np.full(len(inputs), self.intercept))

    def predict(self, inputs: Inputs, contributions: dict[str, Floats] | None = None) -> Floats:
        raw = self.raw(inputs, contributions)
        return self.link(raw) if self.link else raw


def text_columns(inputs: Inputs, text: Floats) -> dict[str, Floats]:
    return {TEXT: text, TEXT_LEAD: text - inputs.thread_mean(text)}


def shares(inputs: Inputs, raw: Floats) -> Floats:
    """Each comment's part of its thread, from the logarithm of its pull."""
    pull = np.exp(np.clip(raw, -30, 30))
    return pull / inputs.thread_total(pull)
