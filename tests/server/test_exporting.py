import csv
import time
from dataclasses import asdict

import pytest
from click.testing import CliRunner

from readworthy_server.cli import main
from readworthy_server.exporting import export
from readworthy_server.importers import import_paths
from readworthy_server.labels import labelled_threads
from readworthy_server.labels.witnesses import note_page
from readworthy_server.settings import Settings
from readworthy_server.simulation import simulate
from readworthy_server.store import questions, readers, snapshots
from readworthy_server.store.database import Store
from readworthy_server.store.evidence import Visit
from readworthy_server.tables.schema import TABLES
from readworthy_worker.records import Comment, Thread

HISTORY = {
    "comments": "thread_id,id,time,text,score,rating,raters,editor_pick\nm,1,2024-03-14,=1+1,-2,3.5,4,yes\n",
    "questions": "thread_id,title,options,outcome_probabilities,outcome,group\n"
    "m,A?,x|y|z,.5|.25|.25,,g\nn,B?,,,annulled,\n",
    "forecasts": "thread_id,user,time,probabilities,previous,comment_id\nm,-kim,2024-03-15,.5|.25|.25,.25|.5|.25,1\n",
    "ratings": "thread_id,comment_id,user,stars\nm,1,-kim,2\nm,1,troll,1\n",
    "readers": "user,banned\ntroll,2024-04-01\n",
}


@pytest.fixture
def community(store, tmp_path):
    """Simulated readers, imported history, and a live thread whose comment was rewritten between two visits."""
    simulate(store, questions=4, comments=6, readers=6)
    for table, content in HISTORY.items():
        (tmp_path / f"{table}.csv").write_text(content)
    import_paths(store, [tmp_path / f"{table}.csv" for table in HISTORY])

    for name, text, stars in [
        ("ann", 'First "thoughts",\non two lines.', 5),
        ("bob", "'=Something else", 1),
        ("cy", "?", 3),
    ]:
        with store.write() as db:
            token = readers.create_token(db, "reader", name)
            reader = readers.find_by_token(db, token).id
        comments = [Comment("a", text, time=1e9, likes=stars), Comment("b", "Mine.", "a", "bob", True)]
        key = snapshots.submit(
            store, token, Thread(comments, "forum.example", "t", "Title"), "https://forum.example", reader
        )
        with store.write() as db:
            snapshot = snapshots.find(db, token, key)
            visit = Visit(db, reader, snapshot.thread, snapshots.members_of(db, snapshot.id))
            questions.attach(db, visit.thread, "Will it?", None, None, None)
            now = time.time() - 100
            visit.forecast([0.5, 0.5], None, now, None)
            tip = visit.draw_tip(exclude=["b"]).id
            visit.rate("a", stars, now + 1, tip)
            visit.read(["a", "b"], now + 2, None)
            visit.forecast([1 - stars / 7, stars / 7], "a", now + 3, tip)
            note_page(db, reader, visit.thread, visit.members.values())
            readers.set_banned(db, reader, name == "cy")
    with store.write() as db:
        questions.resolve(db, visit.thread, 1)
    return store


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value


def labels(store, tips_only):
    found = [rounded(asdict(each)) for each in labelled_threads(store.db, tips_only=tips_only)]
    return sorted(found, key=lambda each: repr(each["thread"]))


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_export_gives_another_server_the_same_labels(community, tmp_path, form):
    written = export(community, tmp_path / "out", form)
    assert written.keys() == TABLES.keys()
    with Store(Settings(home=tmp_path / "other")) as other:
        summary = import_paths(other, [tmp_path / "out"])
        assert (summary.rows, summary.notes) == (written, [])
        for tips_only in (False, True):
            assert labels(other, tips_only) == labels(community, tips_only) != []
        assert export(other, tmp_path / "again", form) == written
        assert import_paths(other, [tmp_path / "again"]).changed == 0
        assert other.db["readers"].count_where("token_hash is not null") == 0


def test_importing_a_server_s_own_export_changes_nothing(community, tmp_path):
    export(community, tmp_path / "out")
    assert import_paths(community, [tmp_path / "out"]).changed == 0


def test_the_command_writes_one_site_as_private_files_without_formulas(community, tmp_path):
    result = CliRunner().invoke(main, ["export", str(tmp_path / "out"), "--format", "csv", "--site", "Local"])
    assert "Wrote 1 comment, 2 questions, 1 forecast, 2 ratings, 1 reader to" in result.stderr
    with (tmp_path / "out/comments.csv").open(encoding="utf-8-sig") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["'=1+1"]
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "out").iterdir()} == {0}


def test_a_folder_with_files_in_it_is_left_alone(store, tmp_path):
    (tmp_path / "comments.jsonl").write_text("precious")
    result = CliRunner().invoke(main, ["export", str(tmp_path)])
    assert "is not empty" in result.stderr
    assert (tmp_path / "comments.jsonl").read_text() == "precious"
