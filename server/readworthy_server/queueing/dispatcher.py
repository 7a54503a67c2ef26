"""The one thread that publishes work, so that no request ever waits for the broker.

The backlog stays in the database. Only its oldest few pages are with the broker, and they are sent again until scored.
"""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from readworthy_server.learning import jobs
from readworthy_server.queueing.health import count_alive
from readworthy_server.queueing.tasks import RETRAIN, schedule
from readworthy_server.store import snapshots
from readworthy_server.store.database import Store
from readworthy_server.store.snapshots import Work
from readworthy_worker.model_files import ModelFileError
from readworthy_worker.tasks.broker import SCORE, SCORER, TRAINER, create_celery, send
from readworthy_worker.tasks.model_source import ModelSource

log = logging.getLogger(__name__)

BATCHES_PER_SCORER = 3
BATCH_PAGES, BATCH_COMMENTS = 16, 1000
RESEND_SECONDS = 8
SLOWEST_COMMENTS_PER_SECOND = 2000
FIRST_RUN_SECONDS = 600  # a server that is never up for long still runs its periodic tasks


@dataclass(eq=False)
class Batch:
    """One message to the scorers."""

    resend_at: float


class Dispatcher:
    def __init__(self, store: Store) -> None:
        settings = store.settings
        self.store = store
        self.celery = create_celery(settings.broker_url, settings.home)
        self.models = ModelSource(settings.models_folder, settings.broker_url)
        self.wake = threading.Event()
        self.sent: dict[Work, Batch] = {}
        self.resend_job_at: dict[int, float] = {}
        self.periods = schedule(settings)
        self.run_at = {task: time.monotonic() + min(period, FIRST_RUN_SECONDS) for task, period in self.periods.items()}

    def run(self) -> None:
        failing, trainer_turn = False, 0.0
        while True:
            self.wake.clear()
            try:
                backlog = self.send_pages()
                if time.monotonic() >= trainer_turn and count_alive(self.store.db, TRAINER):
                    trainer_turn = time.monotonic() + 0.5
                    self.send_training()
            except Exception as error:
                if not failing:
                    log.warning("Cannot hand out work (%s); it is saved, and will be sent when possible.", error)
                failing = True
                time.sleep(1)
            else:
                failing = False
                self.wake.wait(0.02 if backlog else 0.5)

    def send_pages(self) -> bool:
        """Whether more pages wait than the scorers hold."""
        window = BATCHES_PER_SCORER * count_alive(self.store.db, SCORER)
        if not window:
            return False
        sizes = snapshots.oldest_pending(self.store.db, window * BATCH_PAGES)
        self.sent = {work: self.sent[work] for work in sizes if work in self.sent}
        now = time.monotonic()
        held = {work: batch for work, batch in self.sent.items() if batch.resend_at > now}
        waiting = [work for work in sizes if work not in held]
        ahead = sum(sizes[work] for work in held)
        for _ in range(window - len(set(held.values()))):
            if not waiting:
                break
            works = self.next_batch(waiting, sizes)
            self.send_batch(works)
            ahead += sum(sizes[work] for work in works)
            self.sent |= dict.fromkeys(works, Batch(now + RESEND_SECONDS + ahead / SLOWEST_COMMENTS_PER_SECOND))
            waiting = [work for work in waiting if work not in works]
        return bool(waiting)

    def next_batch(self, waiting: list[Work], sizes: dict[Work, int]) -> list[Work]:
        """The oldest page and others like it. Scoring small pages together halves their cost."""
        first, *rest = waiting
        works, comments = [first], sizes[first]
        for work in rest:
            alike = work.model == first.model and (work in self.sent) == (first in self.sent)
            if alike and len(works) < BATCH_PAGES and comments + sizes[work] <= BATCH_COMMENTS:
                works.append(work)
                comments += sizes[work]
        return works

    def send_batch(self, works: list[Work]) -> None:
        model, repeated = works[0].model, works[0] in self.sent
        pages = [
            (work.snapshot, page.decode())
            for work in works
            if (page := snapshots.page_of(self.store.db, work.snapshot))
        ]
        with suppress(ModelFileError):  # the scorer falls back to the starter, and health says so
            self.models.publish(model)
        send(self.celery, SCORE, model, pages, repeated)

    def send_training(self) -> None:
        now = time.monotonic()
        job = jobs.waiting_job(self.store)
        if job is not None and self.resend_job_at.get(job, 0) <= now:
            send(self.celery, RETRAIN, job)
            self.resend_job_at = {job: now + RESEND_SECONDS}
        for task, due in self.run_at.items():
            if due <= now:
                send(self.celery, task)
                self.run_at[task] = now + self.periods[task]
