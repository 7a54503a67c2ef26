"""What readers did with a thread's comments, uncorrected, for showing beside the predictions."""

import time
from collections import defaultdict
from functools import lru_cache

from sqlite_utils import Database

from readworthy_server.labels.effects import Effect, effects, history_ledger, reading_ledger
from readworthy_server.labels.ratings import imported_means, load_ratings, means
from readworthy_worker.records import Observed

DIGITS = 3
LONG_HISTORY = 500  # forecasts
REMEMBERED_SECONDS = 600  # only rows corrected in place go unnoticed for so long


def observed(db: Database, thread: int) -> dict[int, Observed]:
    """By comment row, for the comments that have evidence."""
    found: defaultdict[int, Observed] = defaultdict(Observed)
    given = [(rating.comment, rating.stars, 1.0) for rating in load_ratings(db, thread)]
    for row, mean in means(given + imported_means(db, thread)).items():
        found[row].rating, found[row].raters = round(mean.value, DIGITS), round(mean.weight)

    for row, effect in (_history_effects(db, thread) | effects(reading_ledger(db, thread).exposures)).items():
        seen = found[row]
        seen.influence, seen.readers, seen.proxy = round(effect.influence, DIGITS), effect.readers, effect.proxy
        # A sliver of one update, shared with a screenful of other comments, says nothing about this one.
        if effect.benefit is not None and effect.judged >= 0.5:
            seen.benefit, seen.updates = round(effect.benefit, DIGITS), int(effect.judged + 0.5)
    return dict(found)


def _history_effects(db: Database, thread: int) -> dict[int, Effect]:
    """A long history takes too long to credit for every reply, and seldom changes, so it is remembered."""
    state = db.execute(
        """select count(*), total(time), total(comment), (select file from pragma_database_list where name = 'main'),
            (select json_array(closed, resolved, outcome, annulled) from questions where thread = :thread),
            (select total(id) from readers where banned_at is not null)
        from forecasts where thread = :thread and received_at is null""",
        {"thread": thread},
    ).fetchone()
    if not state[0]:
        return {}
    comments = db.execute("select total(id) from comments where thread = ? and imported", [thread]).fetchone()
    memory = _memory(thread, state, comments, time.time() // REMEMBERED_SECONDS) if state[0] >= LONG_HISTORY else []
    if not memory:
        memory.append(effects(history_ledger(db, thread).exposures))
    return memory[0]


@lru_cache(maxsize=64)
def _memory(*_state: object) -> list[dict[int, Effect]]:
    return []
