"""The labels that come from readers: rating, influence and benefit, with each reader's weight capped."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean

from sqlite_utils import Database

from readworthy_server.labels.benefit import benefit_labels, usual_rate
from readworthy_server.labels.effects import effects, history_ledger, reading_ledger
from readworthy_server.labels.fairness import reader_weights
from readworthy_server.labels.ratings import corrected, imported_means, load_ratings, means
from readworthy_server.labels.updates import Exposure
from readworthy_worker.records import Label

READINGS_ALLOWANCE = 10_000


@dataclass(slots=True)
class ReaderLabels:
    by_target: dict[str, dict[int, Label]]  # then by comment row
    proxies: set[int]  # the rows whose influence and benefit are a proxy


def reader_labels(db: Database, threads: Iterable[int], community: set[int], tips_only: bool) -> ReaderLabels:
    """Ratings everywhere, and influence and benefit on the questions of `threads`."""
    ledgers = [(history_ledger(db, thread), reading_ledger(db, thread)) for thread in threads]
    exposures = [exposure for pair in ledgers for ledger in pair for exposure in ledger.exposures]
    weights = reader_weights(Counter(e.reader for e in exposures if e.reader), community, READINGS_ALLOWANCE)
    design = _design_weight([exposure.chance for exposure in exposures], tips_only)

    def weigh(exposure: Exposure) -> float:
        return weights.get(exposure.reader or 0, 1.0) * design(exposure.chance)

    labels = ReaderLabels({"rating": _ratings(db, community, tips_only), "influence": {}, "benefit": {}}, set())
    usual = usual_rate(history.updates + read.updates for history, read in ledgers)
    for history, read in ledgers:
        found = effects(filter(weigh, history.exposures), weigh) | effects(filter(weigh, read.exposures), weigh)
        labels.by_target["influence"] |= {
            row: Label(e.influence, e.moved + e.unmoved, e.readers) for row, e in found.items()
        }
        labels.by_target["benefit"] |= benefit_labels(history.updates + read.updates, found, usual)
        labels.proxies.update(row for row, effect in found.items() if effect.proxy)
    return labels


def _ratings(db: Database, community: set[int], tips_only: bool) -> dict[int, Label]:
    ratings = load_ratings(db)
    design = _design_weight([rating.chance for rating in ratings], tips_only)
    given = [
        (row, stars, weight * design(rating.chance))
        for rating, (row, stars, weight) in zip(ratings, corrected(ratings, community), strict=True)
        if design(rating.chance)
    ]
    imported = [] if tips_only else imported_means(db)
    raters = Counter(row for row, _, _ in given)
    raters.update({row: int(count) for row, _, count in imported})
    return {
        row: Label(min(5.0, max(1.0, mean.value)), mean.weight, raters[row])
        for row, mean in means(given + imported).items()
    }


def _design_weight(chances: list[float | None], tips_only: bool) -> Callable[[float | None], float]:
    """Among tips alone, weigh each inversely to its chance, so that the comments of short pages do not dominate."""
    if not tips_only:
        return lambda _: 1.0
    mean = fmean([1 / chance for chance in chances if chance] or [1])
    return lambda chance: 1 / chance / mean if chance else 0.0
