"""Everything that `readworthy serve` runs for one home folder."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from readworthy_server.errors import ReadworthyError, UnavailableError
from readworthy_server.queueing.children import Child, supervise
from readworthy_server.queueing.health import count_alive
from readworthy_server.queueing.processes import API, listen
from readworthy_server.settings import Settings
from readworthy_server.store.database import Store
from readworthy_worker.tasks.broker import RECORDER, SCORER, TRAINER, queue_folder


class StartError(ReadworthyError):
    """The server cannot start as it is set up."""


def serve(settings: Settings, on_ready: Callable[[], None]) -> None:
    """Run until Ctrl-C. `on_ready` is called once, when the workers started here have reported for duty."""
    with Store(settings) as store, _sole_server(settings):
        _check_port(settings)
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

        supervise([Child(settings, role) for role in (API, *roles)], announce)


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


def _check_port(settings: Settings) -> None:
    try:
        listen(settings).close()
    except OSError as error:
        raise StartError(f"cannot listen: {error.strerror}; choose another --port or --host") from None
