"""The Celery tasks that touch the database, and so run beside it."""

from celery import Celery

from readworthy_server.learning import jobs
from readworthy_server.operations.retention import prune
from readworthy_server.queueing.health import note_heartbeat
from readworthy_server.settings import Settings
from readworthy_server.store import snapshots
from readworthy_server.store.database import Store
from readworthy_worker.tasks.broker import HEARTBEAT, RECORD

RETRAIN = "trainer.retrain"
CONSIDER_RETRAINING, REFRESH_MARKETS, PRUNE = "trainer.consider_retraining", "trainer.refresh_markets", "trainer.prune"


def schedule(settings: Settings) -> dict[str, float]:
    """The periodic tasks, with the seconds between runs."""
    return {
        CONSIDER_RETRAINING: settings.retrain_minutes * 60,
        REFRESH_MARKETS: settings.market_minutes * 60,
        PRUNE: 3600,
    }


def register_recording(app: Celery, store: Store) -> None:
    store.db.execute("pragma synchronous = normal")  # whatever a power cut takes from here is scored again

    @app.task(name=RECORD, shared=False)
    def record(wanted: str, model: str, scored: list[tuple[int, str]]) -> None:
        with store.write() as db:
            for snapshot, scores in scored:
                snapshots.record_scores(db, snapshot, wanted, model, scores.encode())

    @app.task(name=HEARTBEAT, shared=False)
    def heartbeat(name: str, role: str) -> None:
        with store.write() as db:
            note_heartbeat(db, name, role)


def register_training(app: Celery, store: Store) -> None:
    # Training and importing load on first use, so that an idle trainer stays small.

    @app.task(name=RETRAIN, shared=False)
    def retrain(job: int) -> None:
        from readworthy_server.learning import retraining

        retraining.retrain(store, job)

    @app.task(name=CONSIDER_RETRAINING, shared=False)
    def consider_retraining() -> None:
        if jobs.enough_new_evidence(store):
            jobs.request_retrain(store)

    @app.task(name=REFRESH_MARKETS, shared=False)
    def refresh_markets() -> None:
        from readworthy_server.importers import manifold

        manifold.refresh_markets(store)

    @app.task(name=PRUNE, shared=False)
    def prune_expired() -> None:
        prune(store)
