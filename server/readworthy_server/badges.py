"""A snapshot's predictions joined with today's evidence, so that a rating shows without scoring again."""

from dataclasses import dataclass
from operator import attrgetter

from sqlite_utils import Database

from readworthy_server import labels
from readworthy_server.store.evidence import own_ratings
from readworthy_server.store.snapshots import Snapshot, members_of, scores_of
from readworthy_worker.evidence import apply_evidence
from readworthy_worker.records import Observed, Score

_score_fields = attrgetter(*Score.__match_args__)


@dataclass(slots=True)
class Badge(Score):
    """Predicted scores, with what was observed kept apart. Null means that there is not enough evidence yet."""

    observed: Observed | None = None
    my_rating: int | None = None


def badges_of(db: Database, snapshot: Snapshot, reader: int | None = None) -> list[Badge]:
    members, observed = members_of(db, snapshot.id), labels.observed(db, snapshot.thread)
    own = own_ratings(db, reader, snapshot.thread) if reader else {}
    badges = []
    for score in scores_of(db, snapshot.id):
        row = members[score.id]
        seen = observed.get(row)
        badge = Badge(*_score_fields(apply_evidence(score, seen) if seen else score))
        badge.observed, badge.my_rating = seen, own.get(row)
        badges.append(badge)
    return badges
