"""Find threads whose vote counts cannot be believed. A few invented ones are too small a flood for any cap to catch."""

import numpy as np

from readworthy_worker.models.inputs import Inputs
from readworthy_worker.text.arrays import Bools, Keys, ratio

MIN_THREADS = 20
DEVIATIONS = 4.5
MIN_SPREAD = 0.4  # so a thread is believed up to at least six times the usual votes on a typical comment
_MAD_TO_SPREAD = 1.4826


def implausible_votes(inputs: Inputs, site: Keys, voted: Bools) -> Bools:
    """The rows of threads whose typical comment has far more votes than those of their site's other threads."""
    votes = np.log1p(np.nan_to_num(inputs.columns["likes"]) + np.nan_to_num(inputs.columns["dislikes"]))
    level = ratio(inputs.thread_total(votes * voted), inputs.thread_total(voted))
    samples = np.flatnonzero(voted)[np.unique(inputs.thread[voted], return_index=True)[1]]
    implausible = np.zeros(len(inputs), np.bool_)
    keys, threads = np.unique(site[samples], return_counts=True)
    for key in keys[threads >= MIN_THREADS]:
        levels = level[samples[site[samples] == key]]
        usual = np.median(levels)
        spread = max(_MAD_TO_SPREAD * float(np.median(np.abs(levels - usual))), MIN_SPREAD)
        implausible |= (site == key) & (level > usual + DEVIATIONS * spread)
    return implausible
