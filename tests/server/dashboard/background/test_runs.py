import subprocess
import sys

import psutil
import pytest

from readworthy_server.dashboard.background import census, reports
from readworthy_server.dashboard.background.runs import CRASHED, Runs
from readworthy_server.errors import ConflictError
from readworthy_server.operations.deletion import delete_thread
from tests.server.dashboard.support import add_thread, words
from tests.support import wait_for

START_AND_WAIT = """
from readworthy_server.dashboard.background.runs import Runs
from readworthy_server.settings import Settings
Runs(Settings()).start("census")
print("started", flush=True)
input()
"""


def task_process(parent):
    [child] = [child for child in parent.children() if "census" in child.cmdline()]
    return child


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_task_runs_once_at_a_time_and_a_crash_is_reported(store):
    runs = Runs(store.settings)
    with store.write():  # keeps the task from ending
        run = runs.start("census")
        assert runs.start("census") is run
        with pytest.raises(ConflictError):
            runs.start("census", site="another")
        task_process(psutil.Process()).kill()
        wait_for(lambda: run.finished)
    assert run.error == CRASHED

    again = runs.start("census")
    wait_for(lambda: again.finished)
    assert again.error is None


def test_a_task_dies_with_the_process_that_started_it(store):
    command = [sys.executable, "-c", START_AND_WAIT]
    with store.write(), subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        child = task_process(psutil.Process(parent.pid))
        parent.kill()
        wait_for(lambda: has_ended(child), what="the task to end")


def test_a_report_knows_when_data_has_arrived_since(store):
    reports.refresh(store, "authors", "", lambda: [1])
    assert not reports.load(store.db, "authors", "", list[int]).stale
    add_thread(store)
    assert reports.load(store.db, "authors", "", list[int]).stale


def test_a_report_of_another_shape_counts_as_not_made(admin, store):
    add_thread(store)
    reports.refresh(store, "authors", "", lambda: {"from": "another version"})
    assert "Not reviewed yet" in words(admin.get("/authors"))


def test_a_report_is_dropped_if_something_was_deleted_while_it_was_made(store):
    add_thread(store)
    with pytest.raises(ConflictError, match="deleted meanwhile"):
        reports.refresh(store, "authors", "", lambda: delete_thread(store, "forum.example", "1"))
    assert store.db["reports"].count == 0


def test_a_small_store_is_counted_at_once_and_a_large_one_in_the_background(admin, store, monkeypatch):
    add_thread(store, texts="abc")
    assert "Threads 1 Comments 3" in words(admin.get("/overview"))

    monkeypatch.setattr(census, "SMALL_ROWS", 2)
    counting = admin.get("/overview")
    assert "Counting what is stored" in words(counting)
    assert "Threads 1 Comments 3" in words(admin.settled(counting))
    add_thread(store, "2")
    assert "more has arrived since" in words(admin.get("/overview"))
    assert admin.rows("/overview/sites.csv")[0]["site"] == "forum.example"
