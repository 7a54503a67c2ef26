"""From the prior to the badge: mark down padding and copies, let votes speak, and read off the percentile.

Everything is in standard deviations of the reference distribution. These rules are fixed, not learned, so that no
retraining can make padding pay.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from readworthy_worker.models.head import Head
from readworthy_worker.models.inputs import Inputs
from readworthy_worker.text.arrays import Bools, Floats, Ints, ratio

# For each share of a comment: how much is let pass, and the loss if the whole comment were so.
MARKDOWNS = {
    "salad_share": (0.2, 1.5),
    "filler_share": (0.35, 0.3),
    "repeated_share": (0.1, 0.6),
    "quoted_share": (0.85, 1.0),
    "copied_share": (0.25, 1.5),
}
VOUCHING_VOTES = 2  # some sites give every comment its writer's own vote

VOTES = "votes"
PRIOR_VOTES = 2.0  # the prior is as firm as so many votes
VOTES_PER_DEVIATION = 0.35  # a prior one deviation higher is expected to draw exp(this) times the votes
DEVIATIONS_PER_LIFT = 2.7  # for each unit of log(votes / expected votes), while that is small
FULL_LIFT = 1.5  # beyond this, further lift counts ever less
LIFT_VARIANCE = 3.0  # what plentiful votes add to the prior's variance of 1
RESCALINGS, LEVEL_DOUBT = 3, 3.0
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
    is_copy = columns["copied_share"] > 0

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

    is_gem, deviations = np.zeros(len(inputs), np.bool_), prior
    if head.slot and has_votes.any():
        exposure = np.exp(np.clip(head.slot(inputs), -30, 30)) * has_votes
        pull = exposure * np.exp(VOTES_PER_DEVIATION * np.clip(prior, -MAX_DEVIATIONS, MAX_DEVIATIONS))
        liked, disliked = _typical(inputs, likes, pull), _typical(inputs, dislikes, exposure)
        lift = (likes + PRIOR_VOTES) / (liked + PRIOR_VOTES) * (disliked + PRIOR_VOTES) / (dislikes + PRIOR_VOTES)
        parts[VOTES] = DEVIATIONS_PER_LIFT * FULL_LIFT * np.arcsinh(np.log(lift) / FULL_LIFT)
        # Narrowed again in step with the thread's evidence, or a well-voted thread would be all 0s and 100s.
        spread = np.sqrt(1 + LIFT_VARIANCE * inputs.thread_mean(liked / (liked + PRIOR_VOTES)))
        deviations = neutral + (prior + parts[VOTES] - neutral) / spread
        is_gem = (net >= GEM_VOTES) & (net >= GEM_LIFT * _expected(inputs, likes, exposure))
        is_gem &= (columns["earlier_share"] >= GEM_LATENESS) & ~is_copy

    values = percentile(deviations)
    values[~english & ~(has_votes & (inputs.thread_total(likes + dislikes) > 0))] = np.nan
    return Quality(values, parts, is_copy, is_gem & (values >= GEM_QUALITY))


def _expected(inputs: Inputs, votes: Floats, pull: Floats) -> Floats:
    """The thread's votes, dealt out in proportion to `pull`. A young thread has few, so they prove little."""
    return inputs.thread_total(votes) * ratio(pull, inputs.thread_total(pull))


def _typical(inputs: Inputs, votes: Floats, pull: Floats) -> Floats:
    """The expected votes, rescaled until as much falls short as exceeds them. One runaway hit then dwarfs nobody."""
    expected = _expected(inputs, votes, pull)
    is_reply = inputs.columns["is_reply"] > 0

    def correction(group: Ints, doubt: float) -> Floats:
        """A step of Newton's method on the logarithm."""
        miss = np.bincount(group, np.log((votes + PRIOR_VOTES) / (expected + PRIOR_VOTES)))
        slope = np.bincount(group, expected / (expected + PRIOR_VOTES)).astype(np.float64)
        return ratio(miss, slope + doubt)[group]

    for _ in range(RESCALINGS if votes.any() else 0):
        expected = expected * np.exp(correction(inputs.thread, 0))
        # Some sites all but hide replies. The thread may show that they get less than was thought, but never more.
        step = correction(2 * inputs.thread + is_reply, LEVEL_DOUBT)
        expected = expected * np.exp(np.where(is_reply, np.minimum(step, 0), np.maximum(step, 0)))
    return expected


def percentile(deviations: Floats) -> Floats:
    return np.asarray(np.interp(deviations, _DEVIATIONS, _PERCENTILES))
