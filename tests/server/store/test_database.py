import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from readworthy_server.errors import UnavailableError
from readworthy_server.store import counters
from readworthy_server.store.database import DatabaseFormatError, Store
from tests.support import READWORTHY


def test_a_failed_write_leaves_nothing(store):
    def fail():
        with store.write() as db:
            counters.add(db, "x")
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert counters.total(store.db, "x") == 0


def test_writers_that_read_first_take_turns(settings, store):
    def count_up(_):
        with Store(settings) as own:
            for _ in range(25):
                with own.write() as db:
                    db.execute("insert or replace into counters values ('x', ?)", [counters.total(db, "x") + 1])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_up, range(4)))
    assert counters.total(store.db, "x") == 100


def test_an_impatient_writer_is_told_why_while_reads_go_on(settings, store):
    with store.write(), Store(settings, patience=0.05) as impatient:
        with pytest.raises(UnavailableError, match="busy"), impatient.write():
            pass
        assert impatient.db["threads"].count == 0


def test_commands_started_together_migrate_once(settings):
    started = [subprocess.Popen([*READWORTHY, "token"], stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in started] == [0] * 3
    with Store(settings) as store:
        assert store.db["readers"].count == 3


def test_a_newer_database_is_refused(settings, store):
    store.db["_sqlite_migrations"].insert({"migration_set": "readworthy", "name": "from_the_future"})
    with pytest.raises(DatabaseFormatError, match="newer"):
        Store(settings)


def test_a_file_that_is_no_database_is_named_and_left_alone(settings):
    settings.home.mkdir()
    settings.database_path.write_text("notes " * 100)
    with pytest.raises(DatabaseFormatError, match="restore a backup"):
        Store(settings)
    assert settings.database_path.read_text() == "notes " * 100
