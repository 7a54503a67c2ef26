"""The planted truth. What simulated readers like is not what helps them."""

from collections.abc import Collection
from typing import NamedTuple

ALL_EFFECTS = ("rating", "influence", "benefit")


class Truth(NamedTuple):
    rating: float
    influence: float
    benefit: float


BASELINE = Truth(rating=2.9, influence=0.2, benefit=0.5)
LOWEST = Truth(rating=1.0, influence=0.02, benefit=0.02)
HIGHEST = Truth(rating=5.0, influence=0.95, benefit=0.98)

# What each word adds to a comment that holds it. Benefit is the chance of arguing for the likelier outcome.
PLANTED = {
    "according": Truth(rating=0.8, influence=0.2, benefit=0.3),  # cites a source: liked, and helps
    "historically": Truth(rating=-0.3, influence=0.12, benefit=0.4),  # a base rate: dull, but helps
    "criteria": Truth(rating=-0.6, influence=0.0, benefit=0.35),  # the small print: duller still
    "insider": Truth(rating=0.8, influence=0.35, benefit=-0.4),  # a rumour: liked, persuasive and wrong
    "obviously": Truth(rating=0.0, influence=0.2, benefit=-0.35),
    "joking": Truth(rating=0.9, influence=-0.12, benefit=0.0),
    "clueless": Truth(rating=-1.4, influence=-0.15, benefit=0.0),
}


def truth_of(words: Collection[str], effects: Collection[str]) -> Truth:
    """For a comment with these lower-case words. Only the scores named in `effects` depend on them."""
    present = [effect for word, effect in PLANTED.items() if word in words]
    totals = (
        BASELINE[score] + (sum(effect[score] for effect in present) if name in effects else 0)
        for score, name in enumerate(Truth._fields)
    )
    return Truth(*(min(high, max(low, total)) for low, total, high in zip(LOWEST, totals, HIGHEST, strict=True)))
