import time

import pytest
from click.testing import CliRunner

from readworthy_server.cli import main
from readworthy_server.errors import NotFoundError
from readworthy_server.operations.retention import prune
from readworthy_server.store import questions, readers, snapshots
from readworthy_server.store.database import Store
from readworthy_server.store.evidence import Visit
from readworthy_worker.model_files import read_model, write_model
from readworthy_worker.records import STARTER_VERSION, Comment, Thread


@pytest.fixture
def reader(store):
    with store.write() as db:
        return readers.find_by_token(db, readers.create_token(db, "reader", "marker-reader")).id


def open_thread(store, reader, name, site="forum.example", **comment):
    key = snapshots.submit(
        store, "secret", Thread([Comment("a", f"marker-{name}", **comment)], site, name), None, reader
    )
    snapshot = snapshots.find(store.db, "secret", key)
    with store.write() as db:
        snapshots.record_scores(db, snapshot.id, STARTER_VERSION, STARTER_VERSION, b'[{"id": "a"}]')
    return key, Visit(store.db, reader, snapshot.thread, snapshots.members_of(store.db, snapshot.id))


def age(store, days):
    with store.write() as db:
        for table in ("threads", "snapshots"):
            db.execute(f"update {table} set seen_at = seen_at - ?", [days * readers.DAY])


def on_disk(settings, text):
    return any(text.encode() in path.read_bytes() for path in settings.home.rglob("*") if path.is_file())


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def test_after_30_days_only_threads_with_evidence_remain(store, reader):
    open_thread(store, reader, "only-opened")
    open_thread(store, reader, "voted", likes=3, time=1e9)
    rated, asked = (open_thread(store, reader, name)[1] for name in ("rated", "asked"))
    with store.write() as db:
        rated.rate("a", 4, time.time(), None)
        questions.attach(db, asked.thread, "Will it?", None, None, None)
    for days, kept in ((29, {"only-opened", "voted", "rated", "asked"}), (2, {"voted", "rated", "asked"})):
        age(store, days)
        prune(store)
        assert {row["thread_id"] for row in store.db["threads"].rows} == kept
    assert store.db["snapshots"].count == 0


def test_a_page_expires_after_a_day_while_its_key_still_takes_events(store, reader):
    key, visit = open_thread(store, reader, "old")
    age(store, 2)
    prune(store)
    with pytest.raises(NotFoundError, match="send the page again"):
        snapshots.find_current(store, "secret", key)
    assert snapshots.members_of(store.db, snapshots.find(store.db, "secret", key).id) == visit.members
    assert open_thread(store, reader, "old")[0] == key
    assert not snapshots.find_current(store, "secret", key).expired


@pytest.mark.parametrize(
    ("words", "gone"),
    [
        (["thread", "www.gone.example", "one"], {"marker-one"}),
        (["site", "gone.example"], {"marker-one", "marker-two"}),
        (["reader", 1], {"marker-reader"}),
    ],
)
def test_deleting_leaves_no_trace_in_any_file(settings, store, reader, words, gone):
    for name, site in (("one", "gone.example"), ("two", "gone.example"), ("three", "kept.example")):
        visit = open_thread(store, reader, name, site)[1]
        with store.write():
            visit.rate("a", 4, time.time(), None)
    assert run("delete", *words).exit_code == 1  # not confirmed
    assert run("delete", *words, "--yes").exit_code == 0
    markers = {f"marker-{name}" for name in ("one", "two", "three", "reader")}
    assert {marker for marker in markers if not on_disk(settings, marker)} == gone
    assert run("delete", *words, "--yes").exit_code == 1


def test_a_backup_taken_during_a_write_restores_what_was_committed(settings, store, reader, tmp_path, monkeypatch):
    open_thread(store, reader, "kept")
    version = write_model(settings.models_folder, b"a model")
    committed = list(store.db.iterdump())
    with store.write() as db:
        db.execute("delete from threads")
        assert run("backup", tmp_path / "copy.zip").exit_code == 0
    assert (tmp_path / "copy.zip").stat().st_mode & 0o077 == 0
    assert "exists already" in run("backup", tmp_path / "copy.zip").stderr
    assert "already holds a database" in run("restore", tmp_path / "copy.zip").stderr

    elsewhere = settings.model_copy(update={"home": tmp_path / "elsewhere"})
    monkeypatch.setenv("READWORTHY_HOME", str(elsewhere.home))
    assert run("restore", tmp_path / "copy.zip").exit_code == 0
    with Store(elsewhere) as restored:
        assert sorted(restored.db.iterdump()) == sorted(committed)
        assert restored.db.journal_mode == "wal"
    assert read_model(elsewhere.models_folder, version) == b"a model"


def test_a_damaged_backup_restores_nothing(settings, tmp_path):
    (tmp_path / "bad.zip").write_bytes(b"PK not really")
    assert "not a Readworthy backup" in run("restore", tmp_path / "bad.zip").stderr
    assert not settings.database_path.exists()
