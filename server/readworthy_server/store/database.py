"""Opening the database, and the one way to write to it."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

from filelock import FileLock, Timeout
from sqlite_utils import Database

from readworthy_server.errors import ReadworthyError, UnavailableError
from readworthy_server.settings import Settings
from readworthy_server.store.migrations import migrations

_STORAGE_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
_POLL_SECONDS = 0.002
_BUSY = "the database is busy with a long write, such as an import; try again shortly"


class DatabaseFormatError(ReadworthyError):
    """The file is not a database that this version can use."""


class Store:
    """The database of one home folder, with a connection for each thread that uses it."""

    def __init__(self, settings: Settings, patience: float = 600) -> None:
        """`patience` is how many seconds a write waits for its turn."""
        self.settings = settings
        self.patience = patience
        self._local = threading.local()
        self._turn = threading.Lock()
        self._blocked_until = 0.0
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Commits checkpoint the log, and SQLite before 3.51.3 can corrupt a log that is written and checkpointed at
        # once. A lock around every write, across processes, rules that out.
        self._file_lock = FileLock(settings.home / "write.lock", mode=0o600)
        if not settings.database_path.exists():
            settings.database_path.touch(mode=0o600)
        try:
            self._migrate()
        except sqlite3.DatabaseError as error:
            raise DatabaseFormatError(f"cannot open {settings.database_path} ({error}); restore a backup") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def db(self) -> Database:
        """This thread's connection, for reading."""
        if not hasattr(self._local, "db"):
            connection = sqlite3.connect(self.settings.database_path, timeout=self.patience, isolation_level=None)
            for pragma in (
                "foreign_keys = on",
                "synchronous = full",
                "secure_delete = on",
                "journal_size_limit = 67108864",
            ):
                connection.execute(f"pragma {pragma}")
            self._local.db = Database(connection, execute_plugins=False)
        db: Database = self._local.db
        return db

    def close(self) -> None:
        """Close this thread's connection."""
        if hasattr(self._local, "db"):
            self._local.db.close()
            del self._local.db

    @contextmanager
    def read(self) -> Iterator[Database]:
        """Several queries that see one state of the database."""
        with self.db.atomic():
            yield self.db

    @contextmanager
    def write(self) -> Iterator[Database]:
        """A transaction that takes the write lock up front and is on disk when the block ends. It does not nest."""
        with self.exclusive() as db:
            db.execute("begin immediate")
            try:
                yield db
                db.execute("commit")
            finally:
                db.rollback()

    @contextmanager
    def exclusive(self) -> Iterator[Database]:
        """The write lock without a transaction, for statements that cannot run inside one."""
        deadline = time.monotonic() + self.patience
        with ExitStack() as held:
            if not self._turn.acquire(timeout=self.patience):
                raise UnavailableError(_BUSY)
            held.callback(self._turn.release)
            try:
                # Once one write has waited in vain, those queued behind it are refused at once.
                wait = 0 if time.monotonic() < self._blocked_until else max(0, deadline - time.monotonic())
                held.enter_context(self._file_lock.acquire(timeout=wait, poll_interval=_POLL_SECONDS))
                self._blocked_until = 0.0
                yield self.db
            except Timeout:
                self._blocked_until = time.monotonic() + 1
                raise UnavailableError(_BUSY) from None
            except sqlite3.OperationalError as error:
                cause = error.sqlite_errorcode & 0xFF
                if cause == sqlite3.SQLITE_BUSY:
                    raise UnavailableError(_BUSY) from error
                if cause in _STORAGE_FAULTS:
                    raise UnavailableError(
                        f"nothing was saved ({error}); check the server's free disk space"
                    ) from error
                raise

    def let_others_write(self) -> None:
        """Call between the transactions of a long job: other processes poll for the lock, and need a gap."""
        time.sleep(5 * _POLL_SECONDS)

    def _migrate(self) -> None:
        if migrations.pending(self.db):
            with self.exclusive() as db:
                db.enable_wal()
                migrations.apply(db)
        if len(migrations.applied(self.db)) > len(migrations.pending(Database(memory=True))):
            raise DatabaseFormatError(
                f"{self.settings.database_path} was written by a newer Readworthy; upgrade this one"
            )
