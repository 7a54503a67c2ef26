"""Whether the server can score, and if not, why. Workers beat when idle too, so silence means trouble."""

import shutil
import time
from dataclasses import dataclass

from sqlite_utils import Database

from readworthy_server.learning.registry import serving_version
from readworthy_server.limits import MEBIBYTE
from readworthy_server.settings import Settings
from readworthy_server.store.snapshots import backlog
from readworthy_worker.tasks.broker import RECORDER, SCORER, TRAINER
from readworthy_worker.tasks.consumer import DEAD_AFTER_SECONDS

FORGET_WORKER_SECONDS = 600
STUCK_SECONDS = 120
RECENT_SNAPSHOTS = 500
FULL_DISK_BYTES = MEBIBYTE


@dataclass(slots=True)
class Worker:
    name: str
    role: str
    seen_at: float
    alive: bool


@dataclass(slots=True)
class Health:
    ok: bool  # it can score
    problems: list[str]
    workers: list[Worker]
    pending_threads: int
    pending_comments: int
    oldest_pending_seconds: float


def note_heartbeat(db: Database, name: str, role: str) -> None:
    db.execute("insert or replace into workers values (?, ?, ?)", [name, role, time.time()])
    db.execute("delete from workers where seen_at < ?", [time.time() - FORGET_WORKER_SECONDS])


def count_alive(db: Database, role: str) -> int:
    query = "select count(*) from workers where role = ? and seen_at > ?"
    return int(db.execute(query, [role, time.time() - DEAD_AFTER_SECONDS]).fetchone()[0])


def scoring_problem(db: Database, settings: Settings) -> str | None:
    """Why nothing is being scored, in words that any reader may see."""
    if shutil.disk_usage(settings.home).free < FULL_DISK_BYTES:
        return "The server's disk is full."
    if not count_alive(db, RECORDER):
        return "The workers are not answering: they are starting, or the broker is unreachable."
    if not count_alive(db, SCORER):
        return "No scoring worker is running."
    if backlog(db).oldest_seconds > STUCK_SECONDS:
        return "The scoring workers are far behind."
    return None


def check_health(db: Database, settings: Settings) -> Health:
    stalled = scoring_problem(db, settings)
    problems = [stalled] if stalled else []
    if count_alive(db, RECORDER) and not count_alive(db, TRAINER):
        problems.append("No trainer is running, so nothing is retrained, refreshed or pruned.")
    problems += _model_problems(db)
    query = "select name, role, seen_at, seen_at > ? from workers order by role, name"
    workers = [
        Worker(name, role, seen, bool(alive))
        for name, role, seen, alive in db.execute(query, [time.time() - DEAD_AFTER_SECONDS])
    ]
    return Health(not stalled, problems, workers, *backlog(db))


def _model_problems(db: Database) -> list[str]:
    """Serving models that a scorer could not load when it was last asked to."""
    latest = db.execute(
        """select site, wanted_model, model, max(s.id)
        from (select * from snapshots where model is not null order by id desc limit ?) s
        join threads t on t.id = s.thread group by site""",
        [RECENT_SNAPSHOTS],
    ).fetchall()
    return [
        f"The starter model is standing in on {site}: model {wanted} is missing, damaged or from another release. "
        "Restore it, roll back or retrain."
        for site, wanted, model, _ in latest
        if model != wanted == serving_version(db, site)
    ]
