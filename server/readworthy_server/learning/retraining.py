"""One retrain, from stored evidence to promoted versions. Nothing changes for readers until its last transaction."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, Any

from filelock import Timeout

from readworthy_server.errors import ReadworthyError, UnavailableError
from readworthy_server.labels import labelled_threads
from readworthy_server.learning import jobs, registry
from readworthy_server.learning.jobs import Job
from readworthy_server.store.database import Store
from readworthy_worker.model_files import model_path, write_model
from readworthy_worker.records import STARTER_VERSION

if TYPE_CHECKING:
    from readworthy_worker.models import Model

log = logging.getLogger(__name__)

Progress = Callable[[str, float], None]  # the stage, and the share done

POLL_SECONDS = 0.25
TRAINING_STARTS, TRAINING_ENDS = 0.05, 0.97


def retrain(store: Store, job_id: int, progress: Progress | None = None, wait: bool = False) -> Job:
    """Run the job unless it is finished. A failure is recorded in the job, not raised.

    While another process trains, this returns at once; or with `wait`, it follows that run and takes over if it dies.
    """
    progress = progress or (lambda _stage, _done: None)
    lock = jobs.training_lock(store)
    while not (job := jobs.get_job(store.db, job_id)).finished:
        try:
            held = lock.acquire(timeout=POLL_SECONDS)
        except Timeout:
            if not wait:
                break
            progress(job.stage, job.progress)
        else:
            with held:
                _run(store, job_id, progress)
    return job


def _run(store: Store, job_id: int, progress: Progress) -> None:
    jobs.recover(store)
    with store.write() as db:
        if not jobs.start(db, job_id):
            return
    try:
        # Progress is not worth waiting for behind a long import, so it has its own, impatient connection.
        with Store(store.settings, patience=0.05) as impatient:
            _train(store, job_id, _recording(impatient, job_id, progress))
    except BaseException as error:
        with store.write() as db:
            jobs.fail(db, job_id, f"{_cause(error)}; the old models still serve")
        if not isinstance(error, Exception):
            raise
        if not isinstance(error, ReadworthyError | OSError):
            log.exception("Retraining failed.")


def _train(store: Store, job_id: int, progress: Progress) -> None:
    progress("reading the evidence", 0)
    from readworthy_worker.training import train  # scikit-learn takes a second to load

    with store.read() as db:
        data = labelled_threads(db)
        serving = {site: registry.serving_version(db, site) for site in {labelled.thread.site for labelled in data}}

    @cache
    def load(version: str) -> "Model":
        try:
            return registry.load_model(store.settings, version)
        except registry.DamagedModelError:
            log.warning("Model %s is missing or unusable, so the starter model stands in for it.", version)
            return registry.load_model(store.settings, STARTER_VERSION)

    results = train(
        data,
        lambda site: load(serving[site]),
        lambda stage, done: progress(stage, TRAINING_STARTS + done * (TRAINING_ENDS - TRAINING_STARTS)),
    )

    progress("saving", TRAINING_ENDS)
    models = {id(result.model): result.model for result in results if result.model}  # sites may share one
    versions = {key: write_model(store.settings.models_folder, model.to_bytes()) for key, model in models.items()}
    report = {result.site: [_as_json(asdict(verdict)) for verdict in result.report] for result in results}
    with store.write() as db:
        for result in results:
            site, version = result.site, versions.get(id(result.model))
            if version is None:
                continue
            if not db.execute("select 1 from threads where site = ?", [site]).fetchone():
                del report[site]  # deleted meanwhile
            elif registry.serving_version(db, site) != serving[site]:
                _overrule(report[site], "the site was rolled back during training; retrain to try again")
            elif version == serving[site]:
                _overrule(report[site], "the same evidence gave the model that already serves")
            else:
                registry.promote(db, site, version, job_id, report[site])
        jobs.finish(db, job_id, report)
    for version in set(versions.values()) - {promotion.version for promotion in registry.promotions(store.db)}:
        model_path(store.settings.models_folder, version).unlink(missing_ok=True)


def _recording(store: Store, job_id: int, progress: Progress) -> Progress:
    """`progress`, also saved in the job for others to follow."""
    saved_stage, saved_at = "", 0.0

    def record(stage: str, done: float) -> None:
        nonlocal saved_stage, saved_at
        if stage != saved_stage or time.monotonic() - saved_at >= POLL_SECONDS:
            saved_stage, saved_at = stage, time.monotonic()
            with suppress(UnavailableError), store.write() as db:
                jobs.advance(db, job_id, stage, round(done, 3))
        progress(stage, done)

    return record


def _as_json(verdict: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN, which is what a correlation with a constant gives."""
    return verdict | {"figures": {name: value for name, value in verdict["figures"].items() if math.isfinite(value)}}


def _overrule(verdicts: list[dict[str, Any]], reason: str) -> None:
    for verdict in verdicts:
        if verdict["promoted"]:
            verdict.update(promoted=False, reason=reason)


def _cause(error: BaseException) -> str:
    if not isinstance(error, Exception):
        return "training was interrupted"
    if isinstance(error, MemoryError):
        return "training ran out of memory"
    if isinstance(error, ReadworthyError | OSError):
        return str(error)
    return f"training met an unexpected {type(error).__name__}, which the log describes"
