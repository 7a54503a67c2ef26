"""Mean ratings: as they were given, and corrected for training."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from readworthy_server.labels.activity import OWN_COMMENT
from readworthy_server.labels.fairness import reader_weights
from readworthy_worker.records import Label

ALLOWANCE = 2_500
LENIENCY_ROUNDS = 5
READER_DOUBT = 5  # ratings at the mean added to each reader's, so that a few high ones do not make a reader lenient
COMMENT_DOUBT = 1


class Rating(NamedTuple):
    comment: int
    reader: int
    stars: float
    chance: float | None  # of being drawn, when it was shown as a tip


def load_ratings(db: Database, thread: int | None = None) -> list[Rating]:
    """Those that count: none by banned readers or by the comment's author."""
    source = "ratings cross join comments" if thread is None else "comments cross join ratings"
    rows = db.execute(
        f"""select ratings.comment, ratings.reader, stars, chance
        from {source} on comments.id = ratings.comment join readers on readers.id = ratings.reader
            left join tips on tips.id = ratings.tip and tips.comment = ratings.comment
        where banned_at is null and not {OWN_COMMENT} {"" if thread is None else "and thread = :thread"}""",
        {"thread": thread},
    )
    return list(map(Rating._make, rows))


def imported_means(db: Database, thread: int | None = None) -> list[tuple[int, float, float]]:
    """Comment row, mean and number of raters."""
    query = f"""select id, rating, max(coalesce(raters, 1), 1) from comments
        where rating is not null {"" if thread is None else "and thread = :thread"}"""
    return db.execute(query, {"thread": thread}).fetchall()


def means(observations: Iterable[tuple[int, float, float]], doubt: float = 0) -> dict[int, Label]:
    """From (key, value, weight), each key's weighted mean and total weight. `doubt` pulls the means towards 0."""
    totals: defaultdict[int, float] = defaultdict(float)
    weights: defaultdict[int, float] = defaultdict(float)
    for key, value, weight in observations:
        totals[key] += value * weight
        weights[key] += weight
    return {key: Label(totals[key] / (weight + doubt), weight) for key, weight in weights.items()}


def corrected(ratings: list[Rating], community: set[int]) -> list[tuple[int, float, float]]:
    """Each rating's comment row, its stars less its reader's leniency, and its weight under the cap."""
    weights = reader_weights(Counter(rating.reader for rating in ratings), community, ALLOWANCE)
    leniency = _leniency(ratings, weights)
    return [(comment, stars - leniency[reader], weights[reader]) for comment, reader, stars, _ in ratings]


def _leniency(ratings: list[Rating], weights: dict[int, float]) -> dict[int, float]:
    """Fits stars = mean + comment + reader, so that a reader who rates only good comments is not taken for lenient."""
    leniency = dict.fromkeys(weights, 0.0)
    if len(weights) < 2:
        return leniency
    mean = means((0, rating.stars, weights[rating.reader]) for rating in ratings)[0].value
    for _ in range(LENIENCY_ROUNDS):
        merit = means(
            ((comment, stars - mean - leniency[reader], weights[reader]) for comment, reader, stars, _ in ratings),
            COMMENT_DOUBT,
        )
        excess = means(
            ((reader, stars - mean - merit[comment].value, 1) for comment, reader, stars, _ in ratings), READER_DOUBT
        )
        leniency = {reader: label.value for reader, label in excess.items()}
    return leniency
