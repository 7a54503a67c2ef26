"""Retraining jobs. At most one is unfinished, and whoever runs it holds a lock that dies with the process."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from filelock import BaseFileLock, FileLock, Timeout
from sqlite_utils import Database

from readworthy_server.errors import NotFoundError
from readworthy_server.store import counters
from readworthy_server.store.database import Store

ATTEMPTS = 2
Report = dict[str, list[dict[str, Any]]]  # by site: its verdicts, one a score


@dataclass(slots=True)
class Job:
    id: int
    state: Literal["waiting", "running", "done", "failed"]
    stage: str
    progress: float  # 0 to 1
    created_at: float
    finished_at: float | None
    error: str | None
    report: Report | None

    @property
    def finished(self) -> bool:
        return self.state in ("done", "failed")


def training_lock(store: Store) -> BaseFileLock:
    return FileLock(store.settings.home / "retrain.lock", mode=0o600)


def get_job(db: Database, job_id: int) -> Job:
    if not (found := _select(db, "where id = ?", job_id)):
        raise NotFoundError(f"there is no job {job_id}")
    return found[0]


def recent_jobs(db: Database, limit: int = 20) -> list[Job]:
    """Newest first."""
    return _select(db, "order by id desc limit ?", limit)


def request_retrain(store: Store) -> Job:
    """The unfinished job, or else a new one."""
    with store.write() as db:
        if not _unfinished(db):
            db.execute("insert into jobs (state, stage, created_at) values ('waiting', 'waiting', ?)", [time.time()])
        return recent_jobs(db, 1)[0]


def waiting_job(store: Store) -> int | None:
    """The job that a trainer should start. A run that crashed waits again, once."""
    if (job := _unfinished(store.db)) and job[1] == "running":
        with suppress(Timeout), training_lock(store).acquire(blocking=False):
            recover(store)
        job = _unfinished(store.db)
    return job[0] if job and job[1] == "waiting" else None


def new_evidence(db: Database) -> int:
    """How much has come in since the last successful retrain started."""
    learned = db.execute("select coalesce(max(evidence), 0) from jobs where state = 'done'").fetchone()[0]
    return counters.total(db, counters.EVIDENCE) - int(learned)


def enough_new_evidence(store: Store) -> bool:
    """Whether the schedule should retrain."""
    return new_evidence(store.db) >= store.settings.retrain_evidence


def recover(store: Store) -> None:
    """Settle a job that is marked as running. The caller holds the training lock, so its process is dead."""
    with store.write() as db:
        for job_id, attempts in db.execute("select id, attempts from jobs where state = 'running'").fetchall():
            if attempts < ATTEMPTS:
                db.execute("update jobs set state = 'waiting', stage = 'waiting', progress = 0 where id = ?", [job_id])
            else:
                fail(db, job_id, "the trainer was killed twice; check that it has enough memory, then retrain")


def start(db: Database, job_id: int) -> bool:
    """Whether the job was still there to be started."""
    query = """update jobs set state = 'running', attempts = attempts + 1, evidence = ?
        where id = ? and state = 'waiting'"""
    return bool(db.execute(query, [counters.total(db, counters.EVIDENCE), job_id]).rowcount)


def advance(db: Database, job_id: int, stage: str, progress: float) -> None:
    db.execute("update jobs set stage = ?, progress = ? where id = ?", [stage, progress, job_id])


def finish(db: Database, job_id: int, report: Report) -> None:
    db.execute(
        "update jobs set state = 'done', stage = 'done', progress = 1, finished_at = ?, report = ? where id = ?",
        [time.time(), json.dumps(report), job_id],
    )


def fail(db: Database, job_id: int, error: str) -> None:
    db.execute(
        "update jobs set state = 'failed', finished_at = ?, error = ? where id = ? and state = 'running'",
        [time.time(), error, job_id],
    )


def _unfinished(db: Database) -> tuple[int, str] | None:
    latest = db.execute("select id, state from jobs order by id desc limit 1").fetchone()
    return latest if latest and latest[1] in ("waiting", "running") else None


def _select(db: Database, clause: str, value: int) -> list[Job]:
    query = f"select id, state, stage, progress, created_at, finished_at, error, report from jobs {clause}"
    return [
        Job(job_id, state, stage, progress, created_at, finished_at, error, json.loads(report or "null"))
        for job_id, state, stage, progress, created_at, finished_at, error, report in db.execute(query, [value])
    ]
