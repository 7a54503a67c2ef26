"""One zip file with the database and the models, taken while the server runs."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from readworthy_server.errors import ReadworthyError
from readworthy_server.settings import Settings
from readworthy_server.store.database import Store
from readworthy_worker.model_files import write_model


class BackupError(ReadworthyError):
    """A backup cannot be made or restored as asked."""


def back_up(settings: Settings, target: Path) -> None:
    if not settings.database_path.exists():
        raise BackupError(f"{settings.home} holds no database; check READWORTHY_HOME")
    if target.exists():
        raise BackupError(f"{target} exists already; choose another name")
    with Store(settings) as store, tempfile.TemporaryDirectory(dir=target.absolute().parent) as folder:
        copy, partial = Path(folder, settings.database_path.name), Path(folder, "backup.zip")
        try:
            store.db.execute("vacuum into ?", [str(copy)])  # one consistent read, which blocks no writer
        except sqlite3.Error as error:
            raise BackupError(f"cannot copy the database ({error}); check the free disk space") from error
        partial.touch(mode=0o600)
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(copy, copy.name)
            # Models are written before they are promoted, so all that the copy names are here by now.
            for model in settings.models_folder.glob("*.model"):
                archive.write(model, f"models/{model.name}")
        partial.rename(target)


def restore(settings: Settings, source: Path) -> None:
    """The database appears last, so a restore that fails leaves the home folder empty of data."""
    if settings.database_path.exists() or Path(f"{settings.database_path}-wal").exists():
        raise BackupError(f"{settings.home} already holds a database; move it away, or set another READWORTHY_HOME")
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.home) as folder:
        copy = Path(folder, settings.database_path.name)
        copy.touch(mode=0o600)
        try:
            with zipfile.ZipFile(source) as archive:
                with archive.open(copy.name) as packed, copy.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                for name in archive.namelist():
                    if name.endswith(".model"):
                        write_model(settings.models_folder, archive.read(name))
            with closing(sqlite3.connect(copy)) as connection:
                connection.execute("pragma journal_mode = wal")
        except (zipfile.BadZipFile, zlib.error, KeyError, sqlite3.DatabaseError) as error:
            raise BackupError(f"{source} is damaged or is not a Readworthy backup ({error})") from error
        copy.rename(settings.database_path)
    Store(settings).close()  # applies any migrations since the backup
