"""The one thread that publishes work, so that no request ever waits for the broker.

The backlog stays in the database. Only its oldest few pages are with the broker, and they are sent again until scored.
"""

import logging
import threading
import time
from contextlib import suppress

from readworthy_server.learning import jobs
from readworthy_server.queueing.health import count_alive
from readworthy_server.queueing.tasks import RETRAIN, schedule
from readworthy_server.store import snapshots
from readworthy_server.store.database import Store
from readworthy_worker.model_files import ModelFileError
from readworthy_worker.tasks.broker import SCORE, SCORER, TRAINER, create_celery, send
from readworthy_worker.tasks.model_source import ModelSource

log = logging.getLogger(__name__)

PAGES_PER_SCORER = 6
RESEND_SECONDS = 8
SLOWEST_COMMENTS_PER_SECOND = 2000
FIRST_RUN_SECONDS = 600  # a server that is never up for long still runs its periodic tasks


class Dispatcher:
    def __init__(self, store: Store) -> None:
        settings = store.settings
        self.store = store
        self.celery = create_celery(settings.broker_url, settings.home)
        self.models = ModelSource(settings.models_folder, settings.broker_url)
        self.wake = threading.Event()
        self.resend_at: dict[tuple[int, str], float] = {}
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
        window = PAGES_PER_SCORER * count_alive(self.store.db, SCORER)
        if not window:
            return False
        oldest = snapshots.oldest_pending(self.store.db, window)
        self.resend_at = {work: self.resend_at[work] for work in oldest if work in self.resend_at}
        for work in oldest:
            snapshot, model = work
            if self.resend_at.get(work, 0) <= time.monotonic() and (page := snapshots.page_of(self.store.db, snapshot)):
                with suppress(ModelFileError):  # the scorer falls back to the starter, and health names the file
                    self.models.publish(model)
                send(self.celery, SCORE, snapshot, model, page.decode(), work in self.resend_at)
                allowance = RESEND_SECONDS + sum(oldest.values()) / SLOWEST_COMMENTS_PER_SECOND
                self.resend_at[work] = time.monotonic() + allowance
        return len(oldest) == window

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
