"""Fit an additive score by penalised L-BFGS."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, diags_array, hstack

from readworthy_worker.models.additive import Additive, Curve, Terms, damping
from readworthy_worker.models.inputs import Inputs, View
from readworthy_worker.models.reasons import is_telling
from readworthy_worker.text.arrays import Floats, Ints
from readworthy_worker.training.losses import Loss

ITERATIONS = 40
TAILS = 0.002  # a curve is flat beyond these quantiles
BEND = 0.5  # the freedom of a curve's bends, beside that of its slope
SEGMENTS = 4
MIN_USES = 3
START_PENALTY = 20
LENGTH_PENALTY = 10


@dataclass(frozen=True)
class Recipe:
    features: Sequence[str]  # the first is a length, which nearly always matters and so is hardly held back
    families: Mapping[str, float] = field(default_factory=dict)  # each with the freedom of its terms
    segments: Mapping[str, int] = field(default_factory=lambda: {"log_length": 8})
    curve_penalty: float = 30
    term_penalty: float = 5
    view: View = "whole"
    screen: float = 0  # if set, only terms with at least this t statistic are fitted
    telling_only: bool = False  # whether screening drops n-grams that any filler has, such as "of the"


class Start(NamedTuple):
    """An existing score that a fit builds on and may rescale."""

    score: Additive
    slope: float  # log odds for each of its standard deviations, until the evidence says otherwise


def fit_additive(
    inputs: Inputs, loss: Loss, recipe: Recipe, starts: Sequence[Start] = (), controls: Sequence[str] = ()
) -> tuple[Additive, float]:
    """The fitted score and its intercept.

    `controls` are fitted and then left out, so that the score gets no credit for what they explain.
    """
    rows = loss.rows
    bases = {name: _Basis(inputs.columns[name][rows], recipe.segments.get(name, SEGMENTS)) for name in recipe.features}
    earlier = [start.score(inputs)[rows] for start in starts]
    plain = [_standard(column) for column in (*earlier, *(inputs.columns[name][rows] for name in controls))]
    dense = np.vstack([np.ones(len(rows)), *plain, *(basis.design for basis in bases.values())], dtype=np.float32)
    offset = sum((start.slope * column for start, column in zip(starts, plain, strict=False)), np.zeros(len(rows)))
    by_curve = [LENGTH_PENALTY if name == recipe.features[0] else recipe.curve_penalty for name in bases]
    penalties = np.repeat(
        np.array([1, START_PENALTY, 1, *by_curve], np.float64),
        [1, len(starts), len(controls), *(len(basis.design) for basis in bases.values())],
    )

    columns, sparse = _term_design(inputs, rows, recipe)
    if recipe.screen:
        # With raw length accounted for, "the" is not picked merely for being in longer comments.
        length = _Basis(inputs.columns["log_length"][rows], SEGMENTS).design
        known, nothing = np.vstack([dense, length]), sparse[:, :0]
        scores = _solve(loss, offset, known, nothing, np.append(penalties, np.ones(len(length)))) @ known + offset
        kept = _significant(sparse, loss, scores, recipe.screen)
        if recipe.telling_only:
            names = inputs.vocabularies["ngram"].names
            kept = kept[[is_telling(names[column]) for column in columns[kept].tolist()]]
        sparse, columns = sparse[:, kept], columns[kept]
    penalties = np.append(penalties, np.full(len(columns), recipe.term_penalty))
    solution = _solve(loss, offset, dense, sparse, penalties)

    sizes = np.cumsum([1 + len(plain), *(len(basis.design) for basis in bases.values())])
    leading, *coefficients, by_term = np.split(solution, sizes)
    curves = {name: bases[name].curve(c) for name, c in zip(bases, coefficients, strict=True) if len(c)}
    wording = float((sparse @ by_term).mean())
    additive = Additive(curves, _terms(inputs, recipe, columns, by_term), wording)
    intercept = float(leading[0]) + wording
    for start, scores, change in zip(starts, earlier, leading[1:], strict=False):
        if scores.std() > 1e-9:
            factor = (start.slope + change) / scores.std()
            additive, intercept = additive.plus(start.score.times(factor)), intercept - factor * scores.mean()
    return additive, float(intercept)


def _solve(loss: Loss, offset: Floats, dense: np.ndarray, sparse: csr_array, penalties: Floats) -> Floats:
    """`dense` has a row for each coefficient, `sparse` a column."""
    count, curvature = len(dense), loss.curvature.astype(np.float32)
    penalties = penalties / loss.unit**2
    # Rare and common terms converge together only if each is measured in its own uncertainty.
    scale = (penalties + np.concatenate([dense**2 @ curvature, curvature @ sparse.power(2)])) ** -0.5

    def objective(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        single = weights.astype(np.float32)
        value, gradient = loss(offset + single[:count] @ dense + sparse @ single[count:])
        pull = gradient.astype(np.float32)
        total = np.concatenate([dense @ pull, sparse.T @ pull]) + penalties * weights
        return value + float(penalties @ weights**2) / 2, total * scale

    start = np.zeros(len(scale))
    found = minimize(
        objective, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS, "maxcor": 6, "ftol": 1e-7}
    )
    return np.asarray(found.x * scale)


class _Basis:
    """A slope and some bends for one feature, each centred, and the bends free of the slope."""

    def __init__(self, values: Floats, segments: int) -> None:
        known = values[~np.isnan(values)]
        quantiles = np.clip(np.linspace(0, 1, segments + 1), TAILS, 1 - TAILS)
        self._knots = (
            np.unique(np.quantile(known, quantiles).astype(np.float32)).astype(np.float64) if len(known) else known
        )
        self._shapes: list[Floats] = []
        self.design = np.empty((0, len(values)))
        columns: list[Floats] = []
        for corner in self._knots[:-1]:
            shape = np.maximum(self._knots - corner, 0)
            column = np.interp(known, self._knots, shape)
            shape, column = shape - column.mean(), column - column.mean()
            if columns:
                overlap = column @ columns[0] / len(known)
                shape, column = shape - overlap * self._shapes[0], column - overlap * columns[0]
            if (spread := column.std()) > 1e-6:
                freedom = (BEND if columns else 1) / spread
                self._shapes.append(shape * freedom)
                columns.append(column * freedom)
        self.design = np.zeros((len(columns), len(values)), np.float32)
        if columns:
            self.design[:, ~np.isnan(values)] = columns

    def curve(self, coefficients: Floats) -> Curve:
        return Curve(self._knots, coefficients @ np.array(self._shapes))


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / max(values.std(), 1e-9))


def _term_design(inputs: Inputs, rows: Ints, recipe: Recipe) -> tuple[Ints, csr_array]:
    """The terms that these rows use: their columns among the recipe's families side by side, and their matrix."""
    parts = [
        inputs.terms[family, recipe.view][rows] * np.float32(freedom) for family, freedom in recipe.families.items()
    ]
    matrix = hstack(parts, format="csr") if parts else csr_array((len(rows), 0), dtype=np.float32)
    columns = np.flatnonzero(np.bincount(matrix.indices) >= MIN_USES)
    matrix = matrix[:, columns]
    if recipe.view == "prose":
        return columns, csr_array(diags_array(damping(inputs)[rows].astype(np.float32)) @ matrix)
    return columns, csr_array(matrix)


def _significant(terms: csr_array, loss: Loss, scores: Floats, threshold: float) -> Ints:
    """The terms that go with what `scores` leave unexplained."""
    gradient, curvature = loss(scores)[1], loss.curvature
    information = curvature @ terms.power(2) - (curvature @ terms) ** 2 / curvature.sum()
    noise = gradient @ gradient / curvature.sum()
    return np.flatnonzero((gradient @ terms) ** 2 > threshold**2 * noise * np.maximum(information, 1e-3))


def _terms(inputs: Inputs, recipe: Recipe, columns: Ints, weights: Floats) -> list[Terms]:
    terms, first = [], 0
    for family, freedom in recipe.families.items():
        vocabulary = inputs.vocabularies[family]
        own = (columns >= first) & (columns < first + len(vocabulary))
        if own.any():
            terms.append(Terms(vocabulary.select(columns[own] - first), weights[own] * freedom, recipe.view))
        first += len(vocabulary)
    return terms
