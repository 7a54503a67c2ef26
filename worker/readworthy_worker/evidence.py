"""Readers' ratings and forecast updates move the badge. Pure Python, so the server can apply it on every read."""

from dataclasses import replace

from readworthy_worker.records import Observed, Score

PRIOR_WEIGHT = 2.0  # the model's opinion counts as much as this many raters
OUTCOME_WEIGHT = 2.0  # all updates on a question share one outcome, so together they never outweigh the model
UPDATES_FOR_HALF_WEIGHT = 4
PROXY_DISCOUNT = 0.5
NEUTRAL = 50.0
NOTICEABLE_POINTS = 3.0
MAX_REASONS = 3

MISLEADING_UPDATES = 3
MISLEADING_INFLUENCE = 0.25
MISLEADING_BENEFIT = 1 / 3


def apply_evidence(score: Score, observed: Observed) -> Score:
    """A copy of `score` whose quality has moved towards what readers did, in proportion to how many did it."""
    opinions = _opinions(observed)
    if not opinions:
        return score
    prior = NEUTRAL if score.quality is None else score.quality
    total = PRIOR_WEIGHT + sum(weight for _, weight, _ in opinions)
    moves = [((value - prior) * weight / total, value - NEUTRAL, words) for value, weight, words in opinions]

    # Three stars pull a 95 down, but "readers rated it poorly" would be untrue.
    reasons = [
        words
        for move, leaning, words in sorted(moves, key=lambda entry: -abs(entry[0]))
        if move * leaning > 0 and (abs(move) >= NOTICEABLE_POINTS or score.quality is None)
    ]
    return replace(
        score,
        quality=round(prior + sum(move for move, _, _ in moves), 2),
        reasons=score.reasons | {"quality": [*reasons, *score.reasons.get("quality", [])][:MAX_REASONS]},
        flags=[*score.flags, "misleading"] if _misleads(observed) else score.flags,
    )


def _opinions(observed: Observed) -> list[tuple[float, float, str]]:
    """Each kind of evidence as a value on the badge's scale, a weight in raters, and its wording."""
    opinions = []
    if observed.rating is not None and observed.raters > 0:
        value = 25 * (min(max(observed.rating, 1), 5) - 1)
        words = "readers rated it highly" if value > NEUTRAL else "readers rated it poorly"
        opinions.append((value, float(observed.raters), words))
    if observed.benefit is not None and observed.updates > 0:
        value = 100 * min(max(observed.benefit, 0), 1)
        weight = OUTCOME_WEIGHT * observed.updates / (observed.updates + UPDATES_FOR_HALF_WEIGHT)
        direction = "towards" if value > NEUTRAL else "away from"
        if observed.proxy:
            opinions.append((value, weight * PROXY_DISCOUNT, f"later forecasts moved {direction} the outcome (proxy)"))
        else:
            opinions.append((value, weight, f"moved readers {direction} the outcome"))
    return opinions


def _misleads(observed: Observed) -> bool:
    """Persuasive and wrong. A proxy cannot show that anyone read the comment, so it never accuses one."""
    return (
        not observed.proxy
        and observed.updates >= MISLEADING_UPDATES
        and observed.benefit is not None
        and observed.benefit <= MISLEADING_BENEFIT
        and (observed.influence is None or observed.influence >= MISLEADING_INFLUENCE)
    )
