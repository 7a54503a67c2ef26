import json
import random

import pytest
from click.testing import CliRunner

from readworthy_server.cli import main
from readworthy_server.importers import import_paths
from readworthy_server.store import counters, snapshots
from readworthy_server.store.database import Store
from readworthy_server.tables.options import InputError
from readworthy_worker.records import Comment, Thread

LONG = "The river has flooded in four of the last five springs, according to the county's own gauge."
AT = "2024-03-14T12:00:00Z"
TABLES = {
    "comments": [
        {"id": "a", "text": LONG, "score": 3.0, "author": "ann", "parent_id": None},
        {"id": "b", "text": "No.", "score": -2, "parent_id": "a", "thread_title": "Floods"},
    ],
    "questions": [{"title": "Will it flood?", "outcome": 1.0, "group": 7}],
    "forecasts": [{"time": AT, "probability": 0.25}, {"time": AT, "probability": 0.25}],
    "readings": [{"user": "bob", "time": AT, "comment_ids": ["a", "b"], "before": 0.25, "after": 0.5}],
    "ratings": [
        {"comment_id": "a", "user": "bob", "stars": 5, "time": "2024-03-15"},
        {"comment_id": "a", "user": "bob", "stars": 2, "time": "2024-03-14"},
    ],
}


@pytest.fixture
def save(tmp_path):
    def save(**tables):
        folder = tmp_path / f"files-{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        for name, rows in tables.items():
            lines = (json.dumps({"site": "www.forum.example", "thread_id": "t"} | row) for row in rows)
            (folder / f"{name}.jsonl").write_text("\n".join(lines))
        return folder

    return save


def select(store, query):
    return store.db.execute(f"select {query}").fetchall()


def dump(store):
    return [line for line in store.db.iterdump() if "sqlite_sequence" not in line]


@pytest.mark.parametrize("seed", range(3))
def test_every_table_is_stored_whatever_the_order_of_files_and_rows(store, save, seed):
    shuffled = random.Random(seed).sample
    files = sorted(save(**{name: shuffled(rows, len(rows)) for name, rows in TABLES.items()}).iterdir())
    summary = import_paths(store, shuffled(files, len(files)))
    assert str(summary) == "Imported 2 comments, 1 question, 2 forecasts, 1 reading, 2 ratings in 1 thread."
    assert select(store, "site, thread_id, title, imported from threads") == [("forum.example", "t", "Floods", 1)]
    comments = select(store, "comment_id, parent_id, likes, dislikes, rating from comments order by 1")
    assert comments == [("a", None, 3, 0, None), ("b", "a", 0, 2, None)]
    assert select(store, "outcome, fold_group from questions") == [("[0.0, 1.0]", "7")]
    assert select(store, "reader, probabilities from forecasts") == [(None, "[0.75, 0.25]")] * 2
    assert select(store, "count(*), count(distinct import_key), after from readings") == [(2, 1, "[0.5, 0.5]")]
    assert select(store, "name, role, stars from ratings join readers on id = reader") == [("bob", "imported", 5)]
    assert counters.total(store.db, counters.EVIDENCE) > 0


def test_importing_again_changes_nothing(store, save):
    folder = save(**TABLES)
    import_paths(store, [folder])
    before = dump(store)
    assert import_paths(store, [folder, folder]).changed == 0
    assert dump(store) == before


@pytest.mark.parametrize(
    ("table", "row", "message"),
    [
        ("comments", {"id": "c", "text": "x", "time": "soon"}, "comments.jsonl, row 3: time 'soon' is not a date"),
        ("comments", {"id": "a", "text": "Other"}, "row 3: id 'a' already names another text, in row 1"),
        ("ratings", {"comment_id": "z", "user": "u", "stars": 1}, "ratings.jsonl, row 3: there is no comment 'z'"),
        ("forecasts", {"time": AT, "probabilities": [0.5, 0.25, 0.25]}, "row 3: .* 3 options, but the question has 2"),
        ("forecasts", {"thread_id": "u", "time": AT, "probability": 1}, "row 3: thread 'u' has no question"),
        ("questions", {"title": "?", "outcome": 2}, "row 2: outcome '2' is not an option"),
    ],
)
def test_one_bad_row_leaves_the_store_as_it_was(store, save, table, row, message):
    before = dump(store)
    with pytest.raises(InputError, match=message):
        import_paths(store, [save(**TABLES | {table: [*TABLES[table], row]})])
    assert dump(store) == before
    assert import_paths(store, [save(**TABLES)]).changed


def test_an_import_shares_rows_with_pages_and_its_values_win(store, save):
    page = [Comment("a", LONG + "!", author="old", time=5e8), Comment("b", "Something else altogether.")]
    snapshots.submit(store, "secret", Thread(page, "forum.example", "t", "Page title"), "https://forum.example/t", None)
    import_paths(store, [save(comments=TABLES["comments"])])
    assert select(store, "title, url from threads") == [("Floods", "https://forum.example/t")]
    assert select(store, "id, comment_id, text, author, time, likes, imported from comments order by id") == [
        (1, "a", LONG, "ann", 5e8, 3, 1),
        (2, "b", "Something else altogether.", None, None, None, 0),
        (3, "b", "No.", None, None, 0, 1),
    ]


def test_evidence_and_corrections_can_follow_in_later_imports(store, save):
    import_paths(store, [save(comments=TABLES["comments"], questions=TABLES["questions"])])
    later = save(ratings=TABLES["ratings"], questions=[{"title": "Will it flood?", "outcome": "annulled"}])
    import_paths(store, [later, save(comments=[{"id": "b", "text": "No.", "likes": 9}])])
    assert select(store, "comment, stars from ratings") == [(1, 5)]
    assert select(store, "outcome, annulled, fold_group from questions") == [(None, 1, "7")]
    assert select(store, "parent_id, likes, dislikes from comments where comment_id = 'b'") == [("a", 9, None)]


def test_options_with_forecasts_can_be_added_to_but_not_moved(store, save):
    import_paths(store, [save(questions=[{"title": "?", "options": ["x", "y"]}], forecasts=TABLES["forecasts"])])
    with pytest.raises(InputError, match="list the same options first"):
        import_paths(store, [save(questions=[{"title": "?", "options": ["y", "x"]}])])
    import_paths(store, [save(questions=[{"title": "?", "options": ["x", "y", "z"]}])])
    assert select(store, "options from questions") == [('["x", "y", "z"]',)]


def test_others_can_write_while_files_are_read(store, save):
    def write_meanwhile(stage, _share):
        if stage.startswith("Reading"):
            with Store(store.settings, patience=0) as other, other.write() as db:
                counters.add(db, "meanwhile")

    import_paths(store, [save(**TABLES)], progress=write_meanwhile)
    assert counters.total(store.db, "meanwhile") == len(TABLES)


def test_the_command_maps_columns_and_reports_on_standard_error(store):
    words = ["import", "-", "--map", "text=Body", "--map", "id=No", "--thread-id", "t", "--site", "club"]
    result = CliRunner().invoke(main, words, input="No;Body;Mood\n1;Hello;glad\n")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Reading comments" in result.stderr
    assert result.stderr.endswith(
        "ignored 'Mood'. To use one, pass --map FIELD=COLUMN.\nImported 1 comment in 1 thread.\n"
    )
    assert select(store, "site, comments.text from threads, comments") == [("club", "Hello")]


@pytest.mark.parametrize(("words", "message"), [(["-"], "there are no rows"), (["absent.csv"], "there is no file")])
def test_the_command_fails_when_there_is_nothing_to_import(store, words, message):
    result = CliRunner().invoke(main, ["import", *words], input="thread_id,id,text\n")
    assert result.exit_code == 1
    assert message in result.stderr
