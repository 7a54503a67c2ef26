"""Setting the demo up: its own settings, a simulated community, trained models and finished reports."""

import socket
from contextlib import suppress
from pathlib import Path

from readworthy_server.dashboard.background.reports import Progress
from readworthy_server.dashboard.background.tasks import analyze_language, review_authors
from readworthy_server.errors import ReadworthyError
from readworthy_server.learning.jobs import request_retrain
from readworthy_server.learning.retraining import retrain
from readworthy_server.settings import Settings
from readworthy_server.simulation import simulate
from readworthy_server.store.database import Store

HOST = "127.0.0.1"
USUAL_PORT = 8378


class DemoError(ReadworthyError):
    """The demo cannot be set up."""


def demo_settings(home: Path, port: int | None) -> Settings:
    """Every setting is given, so that none comes from the environment, which points at the real server."""
    defaults = {name: field.get_default(call_default_factory=True) for name, field in Settings.model_fields.items()}
    defaults.update(home=home, host=HOST, port=_free_port(port), demo=True)
    return Settings(**defaults)


def prepare(store: Store, progress: Progress) -> None:
    def part(name: str, start: float, end: float) -> Progress:
        return lambda _stage, share: progress(name, start + share * (end - start))

    progress("Simulating a community", 0)
    simulate(store, url=f"{store.settings.url}/forum/{{}}")
    job = retrain(store, request_retrain(store).id, progress=part("Training models", 0.05, 0.8), wait=True)
    if job.error:
        raise DemoError(f"the demo's models could not be trained: {job.error}")
    analyze_language(store, part("Analysing the language", 0.8, 0.9), site="")
    review_authors(store, part("Reviewing the authors", 0.9, 1), site="")


def _free_port(wanted: int | None) -> int:
    """Found out first, so that nobody waits through the training to hear that the port is taken."""
    for port in [wanted] if wanted else [USUAL_PORT, 0]:
        with suppress(OSError), socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    raise DemoError(f"cannot listen on port {wanted or USUAL_PORT}; choose another with --port")
