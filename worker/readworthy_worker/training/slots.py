"""Learn how many of a thread's votes a comment gets for its place alone."""

import numpy as np
from scipy.optimize import minimize

from readworthy_worker.models.additive import Additive, Curve
from readworthy_worker.text.arrays import Floats
from readworthy_worker.training.table import Table

# All change slowly, so that between comments posted minutes apart the votes decide, not the correction.
SLOT_FEATURES = ("hours", "earlier_share", "depth", "parent_obscurity")
# Every slope is negative, so a later or deeper comment is always expected to get less.
USUAL_SLOPE, FLATTEST_SLOPE = -0.4, -0.1
PENALTY = 20
_REACH = np.array([0.0, 25.0])


def fit_slot(table: Table, steepest: float = -3.0) -> Additive:
    """A multinomial fit of each thread's likes over its comments."""
    inputs = table.inputs
    likes = np.nan_to_num(inputs.columns["likes"])
    rows = table.labelled("popularity")
    thread = np.unique(inputs.thread[rows], return_inverse=True)[1]
    # Threads count by their size rather than by their votes, or a few famous ones would decide.
    totals, sizes = np.bincount(thread, likes[rows]), np.bincount(thread)
    votes = likes[rows] * (sizes / np.maximum(totals, sizes))[thread]
    totals = np.bincount(thread, votes)
    places = np.array([inputs.columns[name][rows] for name in SLOT_FEATURES])

    def objective(slopes: Floats) -> tuple[float, Floats]:
        pull = np.exp(slopes @ places)
        share = pull / np.bincount(thread, pull)[thread]
        away = slopes - USUAL_SLOPE
        loss = PENALTY / 2 * away @ away - votes @ np.log(share)
        return float(loss), PENALTY * away + places @ (totals[thread] * share - votes)

    bounds = [(steepest, FLATTEST_SLOPE)] * len(SLOT_FEATURES)
    slopes = minimize(objective, np.full(len(bounds), USUAL_SLOPE), jac=True, method="L-BFGS-B", bounds=bounds).x
    return Additive({name: Curve(_REACH, slope * _REACH) for name, slope in zip(SLOT_FEATURES, slopes, strict=True)})
