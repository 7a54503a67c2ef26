"""The scoring task: pages in, their scores out. It holds no state and never opens the database."""

import logging

import msgspec
from celery import Celery

from readworthy_worker.model_files import ModelFileError
from readworthy_worker.records import STARTER_VERSION, Comment, Thread
from readworthy_worker.tasks.broker import RECORD, SCORE, send
from readworthy_worker.tasks.model_source import ModelSource
from readworthy_worker.tasks.quarantine import cpu_limit, score_around_poison

log = logging.getLogger(__name__)


def register_scoring(app: Celery, models: ModelSource) -> None:
    # Load everything now, so that a worker which reports for duty is ready.
    models.load(STARTER_VERSION).score([Thread([Comment("1", "Reading this first loads the word tables.")])])

    @app.task(name=SCORE, shared=False)
    def score(wanted: str, pages: list[tuple[int, str]], repeated: bool) -> None:
        try:
            model = models.load(wanted)
        except ModelFileError as error:
            log.error("%s", error)
            if not repeated:
                return  # a sound copy may arrive before the page is sent again
            model = models.load(STARTER_VERSION)

        threads = [msgspec.json.decode(page, type=Thread) for _, page in pages]
        scores = None
        if not repeated:  # a repeated page may be what killed the last worker
            try:
                with cpu_limit(*threads):
                    scores = model.score(threads)
            except Exception:
                log.exception("Scoring failed; looking for the comment at fault.")
        if scores is None:
            scores = [score_around_poison(lambda part: model.score([part])[0], thread) for thread in threads]
        scored = [
            (snapshot, msgspec.json.encode(found).decode()) for (snapshot, _), found in zip(pages, scores, strict=True)
        ]
        send(app, RECORD, wanted, model.version, scored)
