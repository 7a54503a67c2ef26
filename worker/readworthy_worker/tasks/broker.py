"""One Celery configuration for both brokers. Messages are hints: losing or repeating one does no harm."""

from pathlib import Path
from typing import Any

from celery import Celery

# Each kind of worker has a queue of the same name, so that long tasks never delay short ones.
SCORER, RECORDER, TRAINER = "scorer", "recorder", "trainer"

SCORE, RECORD, HEARTBEAT = "scorer.score", "recorder.record", "recorder.heartbeat"

REDIS_PREFIX = "readworthy:"
REDIS_TIMEOUTS: dict[str, Any] = {"socket_timeout": 5, "socket_connect_timeout": 2, "socket_keepalive": True}


def queue_folder(home: Path) -> Path:
    return home / "queue"


def create_celery(broker_url: str | None, home: Path, polling_seconds: float = 0.02) -> Celery:
    app = Celery("readworthy", set_as_current=False, fixups=[])
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry_policy={"max_retries": 1, "interval_start": 0},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=2,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
    )
    # The read and write URLs, unlike `broker_url`, cannot be overridden by another program's CELERY_BROKER_URL.
    url = broker_url or "filesystem://localhost"
    app.conf.update(broker_read_url=url, broker_write_url=url)
    if broker_url:
        app.conf.broker_transport_options = REDIS_TIMEOUTS | {
            "global_keyprefix": REDIS_PREFIX,
            "visibility_timeout": 60,
        }
    else:
        folder = queue_folder(home)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        app.conf.broker_transport = "readworthy_worker.tasks.file_transport:Transport"
        app.conf.broker_transport_options = {
            "data_folder_in": str(folder),
            "data_folder_out": str(folder),
            "polling_interval": polling_seconds,
        }
    return app


def send(app: Celery, task: str, *arguments: object) -> None:
    """Publish to the queue that the task's name starts with. Celery's logs never see the arguments."""
    app.send_task(task, arguments, queue=task.partition(".")[0], argsrepr="(…)", ignore_result=True)
