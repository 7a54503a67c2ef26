"""Pairs of comments of which one did better. Quality is learned from these, and tested on them."""

from dataclasses import dataclass

import numpy as np

from readworthy_worker.text.arrays import Bools, Floats, Ints
from readworthy_worker.training.table import FOLDS, Table

NEIGHBOURS = 12  # each comment meets only so many others, so the number of pairs is linear
CLEAR_VOTE_GAP = 1.5  # on the arcsinh scale of net votes; a narrower win counts for less
# What a whole step of each label is, and how much one label of that kind says about a comment's worth.
READER_EVIDENCE = {"rating": (2.0, 1.0), "editor_pick": (1.0, 1.0), "benefit": (0.5, 0.25)}
TIER_RATIO = 4
HALF_CERTAINTY = 1.0  # the sample size that gives half of a label's full weight


@dataclass(frozen=True)
class Pairs:
    winner: Ints
    loser: Ints
    weight: Floats

    def __len__(self) -> int:
        return len(self.weight)

    def within(self, rows: Bools) -> "Pairs":
        kept = rows[self.winner] & rows[self.loser]
        return Pairs(self.winner[kept], self.loser[kept], self.weight[kept])


def vote_pairs(table: Table) -> Pairs:
    """Siblings posted close together. A large family of siblings counts for more, but not in proportion."""
    columns = table.inputs.columns
    net = np.arcsinh((np.nan_to_num(columns["likes"]) - np.nan_to_num(columns["dislikes"])) / 2)
    rows = np.flatnonzero(table.labelled("popularity"))
    winner, loser = _neighbours(rows, table.inputs.siblings, columns["time"], net)
    family = table.inputs.siblings[winner]
    clarity = np.minimum((net[winner] - net[loser]) / CLEAR_VOTE_GAP, 1)
    return Pairs(winner, loser, 1.2 * clarity * np.bincount(family)[family] ** -0.35)


def timing_balanced(pairs: Pairs, time: Floats) -> Pairs:
    """Wins by the earlier and by the later comment weigh the same, so knowing who came first is no help."""
    side = np.sign(time[pairs.winner] - time[pairs.loser]).astype(np.intp) + 1
    early, _, late = np.bincount(side, pairs.weight, 3)
    common = 2 * early * late / (early + late) if early and late else 0.0
    factors = np.array([common / (early or 1), 1, common / (late or 1)])
    return Pairs(pairs.winner, pairs.loser, pairs.weight * factors[side])


def reader_pairs(table: Table) -> Pairs:
    """Ratings and picks compare across a site's threads (within a fold); benefit only within one question."""
    site_fold = np.unique(table.site, return_inverse=True)[1] * FOLDS + table.fold
    shuffled = np.random.default_rng(0).random(len(table))
    parts = []
    for target, (step, worth) in READER_EVIDENCE.items():
        values, weights = table.values[target], table.weights[target]
        circle = table.group if target == "benefit" else site_fold
        # Like meets like, or a capped reader's thousands of light labels would take every honest label's partners.
        tier = np.floor(np.log(np.clip(weights, 1e-9, 0.5)) / np.log(TIER_RATIO))
        winner, loser = _neighbours(np.flatnonzero(weights), circle, tier + shuffled, values)
        certainty = weights / (weights + HALF_CERTAINTY)
        clarity = np.minimum((values[winner] - values[loser]) / step, 1)
        parts.append((winner, loser, 8 * worth * clarity * certainty[winner] * certainty[loser] / NEIGHBOURS))
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))


def _neighbours(rows: Ints, circle: Ints, order: Floats, merit: Floats) -> tuple[Ints, Ints]:
    """Winners and losers among rows of one circle that stand near each other in `order`."""
    rows = rows[np.lexsort((order[rows], circle[rows]))]
    one = np.concatenate([rows[:-step] for step in range(1, NEIGHBOURS + 1)])
    other = np.concatenate([rows[step:] for step in range(1, NEIGHBOURS + 1)])
    kept = (circle[one] == circle[other]) & (merit[one] != merit[other])
    one, other = one[kept], other[kept]
    first_won = merit[one] > merit[other]
    return np.where(first_won, one, other), np.where(first_won, other, one)
