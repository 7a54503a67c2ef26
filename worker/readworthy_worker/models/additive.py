"""A score as a sum: a curve for each dense feature, and a weight for each word, phrase, part of speech or concept."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from readworthy_worker.features import FAMILIES, Vocabulary
from readworthy_worker.models.inputs import Inputs, View, united
from readworthy_worker.models.storage import require
from readworthy_worker.text.arrays import Bools, Floats

WORDING = "wording"
MAX_TERMS = 15_000  # of a family, in a sum of scores; the weaker ones change no ranking
_TYPICAL_VARIETY = 15
_VARIETY_OFFSET = 3


@dataclass(frozen=True, eq=False)
class Curve:
    """Straight between its knots and flat beyond them, so that no feature can be pushed without limit."""

    knots: Floats
    values: Floats

    def __post_init__(self) -> None:
        require(len(self.knots) == len(self.values) > 0, "a curve needs a value at each knot")
        require((np.diff(self.knots) >= 0).all(), "a curve's knots are out of order")

    def __call__(self, feature: Floats) -> Floats:
        """An unknown feature adds nothing."""
        values = np.interp(feature, self.knots, self.values)
        values[np.isnan(feature)] = 0
        return values

    def plus(self, other: "Curve") -> "Curve":
        knots = np.union1d(self.knots, other.knots)
        return Curve(knots, self(knots) + other(knots))


@dataclass(frozen=True, eq=False)
class Terms:
    vocabulary: Vocabulary
    weights: Floats
    view: View  # in the prose, each term also counts for less the longer the comment is

    def __post_init__(self) -> None:
        vocabulary = self.vocabulary
        require(vocabulary.family in FAMILIES, f"there is no feature family {vocabulary.family!r}")
        require(len(vocabulary) == len(vocabulary.names) == len(self.weights), "each term needs a name and a weight")

    def __call__(self, inputs: Inputs) -> Floats:
        family = self.vocabulary.family
        total: Floats = (inputs.terms[family, self.view] @ self.aligned(inputs.vocabularies[family])).astype(np.float64)
        return total * damping(inputs) if self.view == "prose" else total

    def aligned(self, vocabulary: Vocabulary) -> np.ndarray:
        """The weights in the columns of a larger vocabulary, as `united` makes it."""
        if vocabulary not in self._alignments:
            weights = np.zeros(len(vocabulary), np.float32)
            weights[np.searchsorted(vocabulary.keys, self.vocabulary.keys)] = self.weights
            self._alignments[vocabulary] = weights
        return self._alignments[vocabulary]

    @cached_property
    def _alignments(self) -> WeakKeyDictionary[Vocabulary, np.ndarray]:
        return WeakKeyDictionary()

    def strongest(self, count: int) -> "Terms":
        kept = np.sort(np.argsort(-np.abs(self.weights), kind="stable")[:count])
        return Terms(self.vocabulary.select(kept), self.weights[kept], self.view)

    def plus(self, other: "Terms") -> "Terms":
        (vocabulary,) = united([self.vocabulary, other.vocabulary]).values()
        return Terms(vocabulary, (self.aligned(vocabulary) + other.aligned(vocabulary)).astype(np.float64), self.view)


def damping(inputs: Inputs) -> Floats:
    return np.sqrt((_TYPICAL_VARIETY + _VARIETY_OFFSET) / (inputs.columns["variety"] + _VARIETY_OFFSET))


@dataclass(frozen=True, eq=False)
class Additive:
    curves: dict[str, Curve] = field(default_factory=dict)
    terms: list[Terms] = field(default_factory=list)
    typical_wording: float = 0.0

    def contributions(self, inputs: Inputs) -> dict[str, Floats]:
        """By feature, with all terms together as WORDING."""
        parts = {name: curve(inputs.columns[name]) for name, curve in sorted(self.curves.items())}
        if self.terms:
            parts[WORDING] = sum((terms(inputs) for terms in self.terms), np.full(len(inputs), -self.typical_wording))
        return parts

    def __call__(self, inputs: Inputs) -> Floats:
        return sum(self.contributions(inputs).values(), np.zeros(len(inputs)))

    def centred(self, inputs: Inputs, rows: Bools) -> "Additive":
        """Each contribution measured from its mean over these rows, so that a reason is what sets a comment apart."""
        curves = {}
        for name, curve in self.curves.items():
            known = inputs.columns[name][rows & ~np.isnan(inputs.columns[name])]
            curves[name] = Curve(curve.knots, curve.values - (curve(known).mean() if len(known) else 0))
        return Additive(curves, self.terms, sum(float(terms(inputs)[rows].mean()) for terms in self.terms))

    def times(self, factor: float) -> "Additive":
        return Additive(
            {name: Curve(curve.knots, curve.values * factor) for name, curve in self.curves.items()},
            [replace(terms, weights=terms.weights * factor) for terms in self.terms],
            float(self.typical_wording * factor),
        )

    def plus(self, other: "Additive") -> "Additive":
        curves = dict(self.curves)
        for name, curve in other.curves.items():
            curves[name] = curves[name].plus(curve) if name in curves else curve
        merged: dict[tuple[str, View], Terms] = {}
        for terms in [*self.terms, *other.terms]:
            kind = (terms.vocabulary.family, terms.view)
            merged[kind] = merged[kind].plus(terms) if kind in merged else terms
        kept = [terms.strongest(MAX_TERMS) for terms in merged.values()]
        return Additive(curves, kept, self.typical_wording + other.typical_wording)
