"""Running a Celery worker that reports that it is alive, and ends itself when it has gone deaf."""

import logging
import os
import socket
import threading
import time
import warnings
from pathlib import Path
from typing import Any

from celery import Celery, signals
from celery.exceptions import SecurityWarning

from readworthy_worker.tasks.broker import HEARTBEAT, RECORDER, send

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 3
DEAD_AFTER_SECONDS = 4 * HEARTBEAT_SECONDS
RECORDER_BACKLOG = 200


def pulse_path(home: Path, role: str) -> Path:
    """A file that is touched whenever the worker has reached its broker."""
    return home / f"{role}.pulse"


class Pulse:
    def __init__(self, app: Celery, role: str, home: Path) -> None:
        self.app, self.role, self.home = app, role, home
        self.name = f"{role}-{os.getpid()}@{socket.gethostname()}"
        self.working = False
        self.last_attentive = time.monotonic()

    def on_start(self, **_: Any) -> None:
        self.working = True

    def on_finish(self, **_: Any) -> None:
        self.working, self.last_attentive = False, time.monotonic()

    def run(self) -> None:
        reachable = True
        while True:
            try:
                self.beat()
                reachable = True
            except Exception as error:
                if reachable:
                    log.warning("Cannot reach the broker (%s); still trying.", error)
                reachable, self.last_attentive = False, time.monotonic()
            time.sleep(HEARTBEAT_SECONDS)

    def beat(self) -> None:
        with self.app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            channel: Any = connection.default_channel
            waiting, unrecorded = (channel.queue_declare(queue).message_count for queue in (self.role, RECORDER))
        if self.working or not waiting:
            self.last_attentive = time.monotonic()
        elif time.monotonic() - self.last_attentive > DEAD_AFTER_SECONDS:
            # Celery can stay alive but deaf, or back off for long, after Redis comes back.
            log.error("Work is waiting but none arrives; restarting.")
            os._exit(1)
        if unrecorded < RECORDER_BACKLOG:  # heartbeats must not pile up while the server is down
            send(self.app, HEARTBEAT, self.name, self.role)
        pulse_path(self.home, self.role).touch(mode=0o600)


def consume(app: Celery, role: str, home: Path) -> None:
    """Work through the role's queue, one task at a time, until the process is ended."""
    pulse = Pulse(app, role, home)
    signals.task_prerun.connect(pulse.on_start)
    signals.task_postrun.connect(pulse.on_finish)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # a receiver makes Celery leave our logging alone
    # Celery quotes the body of a message that it cannot read, and the pulse reports a lost broker in one line.
    logging.getLogger("celery.worker.consumer.consumer").disabled = True
    warnings.simplefilter("ignore", SecurityWarning)  # root is unsafe for pickles, which are never accepted
    threading.Thread(target=pulse.run, daemon=True).start()
    app.Worker(
        hostname=pulse.name,
        queues=[role],
        pool="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
