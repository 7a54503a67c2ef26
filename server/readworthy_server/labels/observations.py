"""What readers did with a thread's comments, uncorrected, for showing beside the predictions."""

from collections import defaultdict

from sqlite_utils import Database

from readworthy_server.labels.effects import effects, question_ledger
from readworthy_server.labels.ratings import imported_means, load_ratings, means
from readworthy_worker.records import Observed

DIGITS = 3


def observed(db: Database, thread: int) -> dict[int, Observed]:
    """By comment row, for the comments that have evidence."""
    found: defaultdict[int, Observed] = defaultdict(Observed)
    given = [(rating.comment, rating.stars, 1.0) for rating in load_ratings(db, thread)]
    for row, mean in means(given + imported_means(db, thread)).items():
        found[row].rating, found[row].raters = round(mean.value, DIGITS), round(mean.weight)

    for row, effect in effects(question_ledger(db, thread).exposures).items():
        seen = found[row]
        seen.influence, seen.readers, seen.proxy = round(effect.influence, DIGITS), effect.readers, effect.proxy
        # A sliver of one update, shared with a screenful of other comments, says nothing about this one.
        if effect.benefit is not None and effect.judged >= 0.5:
            seen.benefit, seen.updates = round(effect.benefit, DIGITS), int(effect.judged + 0.5)
    return dict(found)
