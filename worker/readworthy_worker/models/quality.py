"""From the prior to the badge: mark down padding and copies, let votes speak, and read off the percentile.

Everything is in standard deviations of the reference distribution. These rules are fixed, not learned, so that no
retraining can make padding pay.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from readworthy_worker.models.head import Head
from readworthy_worker.models.inputs import Inputs
from readworthy_worker.text.arrays import Bools, Floats, ratio

# For each share of a comment: how much is let pass, and the loss if the whole comment were so.
MARKDOWNS = {
    "salad_share": (0.2, 1.0),
    "filler_share": (0.3, 0.35),
    "repeated_share": (0.1, 0.6),
    "copied_share": (0.25, 1.5),
}
COPY_SHARE = 0.5
VOUCHING_VOTES = 2  # some sites give every comment its writer's own vote

VOTES = "votes"
PRIOR_VOTES = 2.0  # the prior is as firm as so many votes
VOTES_PER_DEVIATION = 0.3  # a prior one deviation higher is expected to draw exp(this) times the votes
DEVIATIONS_PER_LIFT = 2.2  # for each unit of log(votes / expected votes), while that is small
FULL_LIFT = 0.7  # beyond this, further lift counts ever less, or well-voted threads would be all 0s and 100s
MAX_DEVIATIONS = 3.7  # 99.99
_DEVIATIONS = np.linspace(-MAX_DEVIATIONS, MAX_DEVIATIONS, 371)
_PERCENTILES = 100 * np.array([NormalDist().cdf(deviation) for deviation in _DEVIATIONS])

GEM_VOTES, GEM_LIFT, GEM_LATENESS, GEM_QUALITY = 5, 3.0, 0.5, 70


@dataclass(frozen=True)
class Quality:
    values: Floats  # NaN for a comment in another language that has no votes
    contributions: dict[str, Floats]
    is_copy: Bools
    is_hidden_gem: Bools


def markdowns(inputs: Inputs) -> dict[str, Floats]:
    return {
        name: -loss * np.maximum(inputs.columns[name] - free, 0) / (1 - free)
        for name, (free, loss) in MARKDOWNS.items()
    }


def assess(head: Head, inputs: Inputs) -> Quality:
    columns, english = inputs.columns, inputs.english
    has_votes = ~(np.isnan(columns["likes"]) & np.isnan(columns["dislikes"]))
    likes, dislikes = np.nan_to_num(columns["likes"]), np.nan_to_num(columns["dislikes"])
    is_copy = columns["copied_share"] >= COPY_SHARE

    # A copy that readers voted as high as the original, from a later slot, has earned the original's prior.
    net = likes - dislikes
    vouched = is_copy & (inputs.source >= 0) & has_votes[inputs.source] & (net >= VOUCHING_VOTES)
    vouched &= net >= net[inputs.source]
    judged_as = np.where(vouched, inputs.source, np.arange(len(inputs)))
    parts = head.contributions(inputs) | markdowns(inputs)
    parts = {name: part[judged_as] * english for name, part in parts.items()}
    prior = head.raw(inputs, parts)
    neutral = ratio(inputs.thread_total(prior * english), inputs.thread_total(english))
    prior = np.where(english, prior, neutral)

    is_gem = np.zeros(len(inputs), np.bool_)
    if head.slot and has_votes.any():
        exposure = np.exp(np.clip(head.slot(inputs), -30, 30)) * has_votes
        pull = exposure * np.exp(VOTES_PER_DEVIATION * np.clip(prior, -MAX_DEVIATIONS, MAX_DEVIATIONS))
        liked, disliked = _expected(inputs, likes, pull), _expected(inputs, dislikes, exposure)
        lift = (likes + PRIOR_VOTES) / (liked + PRIOR_VOTES) * (disliked + PRIOR_VOTES) / (dislikes + PRIOR_VOTES)
        parts[VOTES] = DEVIATIONS_PER_LIFT * FULL_LIFT * np.arcsinh(np.log(lift) / FULL_LIFT)
        is_gem = (net >= GEM_VOTES) & (net >= GEM_LIFT * _expected(inputs, likes, exposure))
        is_gem &= (columns["earlier_share"] >= GEM_LATENESS) & ~is_copy

    values = percentile(prior + parts.get(VOTES, 0))
    values[~english & ~(has_votes & (inputs.thread_total(likes + dislikes) > 0))] = np.nan
    return Quality(values, parts, is_copy, is_gem & (values >= GEM_QUALITY))


def _expected(inputs: Inputs, votes: Floats, pull: Floats) -> Floats:
    """The thread's votes, dealt out in proportion to `pull`. A young thread has few, so they prove little."""
    return inputs.thread_total(votes) * ratio(pull, inputs.thread_total(pull))


def percentile(deviations: Floats) -> Floats:
    return np.interp(deviations, _DEVIATIONS, _PERCENTILES)
