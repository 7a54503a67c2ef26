"""Everything that `readworthy serve` runs for one home folder."""

import shutil
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from readworthy_server.errors import ReadworthyError, UnavailableError
from readworthy_server.queueing.children import Child, supervise
from readworthy_server.queueing.health import count_alive
from readworthy_server.queueing.processes import API
from readworthy_server.settings import Settings
from readworthy_server.store.database import Store
from readworthy_worker.tasks.broker import RECORDER, SCORER, TRAINER, queue_folder


class StartError(ReadworthyError):
    """The server cannot start as it is set up."""


def serve(settings: Settings, on_ready: Callable[[], None]) -> None:
    """Run until Ctrl-C. `on_ready` is called once, when the workers started here have reported for duty."""
    with Store(settings) as store, _sole_server(settings), _listen(settings) as listener:
        shutil.rmtree(queue_folder(settings.home), ignore_errors=True)  # the database knows what is unfinished
        with suppress(UnavailableError), store.write() as db:
            db.execute("delete from workers")
        roles = [RECORDER] + [SCORER] * settings.scorers + [TRAINER] * settings.trainer
        announced = False

        def announce() -> None:
            nonlocal announced
            if not announced and all(count_alive(store.db, role) for role in roles):
                announced = True
                on_ready()

        supervise([Child(settings, API, listener), *(Child(settings, role) for role in roles)], announce)


@contextmanager
def _sole_server(settings: Settings) -> Iterator[None]:
    try:
        held = FileLock(settings.home / "serve.lock", mode=0o600).acquire(blocking=False)
    except Timeout:
        raise StartError(
            f"a server is already running on {settings.home}; stop it, or set another READWORTHY_HOME"
        ) from None
    with held:
        yield


def _listen(settings: Settings) -> socket.socket:
    """The socket outlives the API process, so requests wait out a restart rather than fail."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=1024)
    except OSError as error:
        raise StartError(
            f"cannot listen on port {settings.port}: {error.strerror}; choose another with --port"
        ) from None
