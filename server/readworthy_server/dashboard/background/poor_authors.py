"""Authors whose comments are consistently poor: the moderation use that Brand and Van Der Merwe suggest.

An author is compared with the average author on their site. The unit is a thread, because the comments of one
quarrel are not separate evidence, and the false-discovery rate is controlled over all the authors tested.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from readworthy_server.dashboard.background.results import FALSE_DISCOVERY_RATE, MARGIN_POINTS, MIN_THREADS

POOLED_THREADS = 4  # a few threads say little about an author's spread, so the site's counts as this many more
LEAST_VARIANCE = 1.0


@dataclass(frozen=True, slots=True)
class Estimate:
    author: str
    quality: float
    low: float
    high: float
    q: float


@dataclass(frozen=True, slots=True)
class Comparison:
    tested: int
    average: float
    poor: list[Estimate]


def compare_authors(thread_means: dict[str, Sequence[float]]) -> Comparison:
    """From each author's mean quality in each thread that they wrote in, on one site."""
    regulars = {author: means for author, means in thread_means.items() if len(means) >= MIN_THREADS}
    if len(regulars) < 2:
        return Comparison(0, 0, [])
    threads = np.array([len(means) for means in regulars.values()])
    quality = np.array([np.mean(means) for means in regulars.values()])
    squares = np.array([np.var(means) for means in regulars.values()]) * threads
    pooled = max(squares.sum() / (threads - 1).sum(), LEAST_VARIANCE)
    freedom = threads - 1 + POOLED_THREADS
    error = np.sqrt((squares + POOLED_THREADS * pooled) / freedom / threads)

    average = float(quality.mean())
    q = stats.false_discovery_control(stats.t.cdf((quality - average) / error, freedom))
    reach = stats.t.ppf(0.975, freedom) * error
    low, high = np.clip([quality - reach, quality + reach], 0, 100)
    listed = np.flatnonzero((q <= FALSE_DISCOVERY_RATE) & (quality <= average - MARGIN_POINTS) & (high < average))
    names = list(regulars)
    poor = [Estimate(names[i], float(quality[i]), float(low[i]), float(high[i]), float(q[i])) for i in listed]
    return Comparison(len(regulars), average, poor)
