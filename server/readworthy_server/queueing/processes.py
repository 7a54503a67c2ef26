"""The supervisor's children: `python -m readworthy_server.queueing.processes ROLE`."""

import gc
import logging
import os
import socket
import sys
import threading
import traceback
from typing import Any

from readworthy_server import limits
from readworthy_server.queueing.children import end_with_parent
from readworthy_server.settings import Settings, load_settings
from readworthy_worker.tasks.broker import RECORDER, SCORER, TRAINER, create_celery
from readworthy_worker.tasks.consumer import consume

API = "api"


class PrivateFormatter(logging.Formatter):
    """Tracebacks without the exception's own text, which may quote a comment or a token."""

    def formatException(self, ei: Any) -> str:
        kind, error, frames = ei
        cause = getattr(error, "strerror", None) or getattr(error, "sqlite_errorname", "")
        return f"{''.join(traceback.format_tb(frames))}{kind.__name__} {cause}"

    def format(self, record: logging.LogRecord) -> str:
        if record.name == "celery.app.trace":
            record.msg = "Task %(name)s failed."
        return super().format(record)


def start_logging(role: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter(f"%(asctime)s {role}: %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue of requests is ordinary


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    return socket.create_server((settings.host, settings.port), family=family)


def run_api(settings: Settings) -> None:
    import waitress

    from readworthy_server.api.context import services_of
    from readworthy_server.app import create_app

    app = create_app(settings)
    threading.Thread(target=services_of(app).dispatcher.run, daemon=True).start()
    gc.freeze()
    waitress.serve(
        app,
        sockets=[listen(settings)],
        threads=4,  # more only contend for the interpreter
        connection_limit=1000,
        asyncore_use_poll=True,
        recv_bytes=1 << 18,
        max_request_body_size=limits.UPLOAD_BYTES + limits.MEBIBYTE,
        ident="Readworthy",
    )


def run_worker(settings: Settings, role: str) -> None:
    app = create_celery(settings.broker_url, settings.home, polling_seconds=0.25 if role == TRAINER else 0.02)
    if role == SCORER:
        from readworthy_worker.tasks.model_source import ModelSource
        from readworthy_worker.tasks.scoring import register_scoring

        register_scoring(app, ModelSource(settings.models_folder, settings.broker_url))
    else:
        from readworthy_server.queueing.tasks import register_recording, register_training
        from readworthy_server.store.database import Store

        if role == RECORDER:
            register_recording(app, Store(settings))
        else:
            os.nice(10)  # readers come first
            register_training(app, Store(settings))
    gc.freeze()  # what is loaded by now lives as long as the process, so collections can skip it
    consume(app, role, settings.home)


def main(role: str) -> None:
    end_with_parent()
    start_logging(role)
    if role == API:
        run_api(load_settings())
    else:
        run_worker(load_settings(), role)


if __name__ == "__main__":
    main(sys.argv[1])
