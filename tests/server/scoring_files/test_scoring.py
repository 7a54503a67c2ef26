import csv
import io
import json
import random
import subprocess
import sys

import pytest
from click.testing import CliRunner

from readworthy_server import limits
from readworthy_server.cli import main
from readworthy_server.learning import jobs, registry
from readworthy_server.scoring_files import rows, scoring, spool
from readworthy_worker.model_files import write_model
from readworthy_worker.models import Model
from readworthy_worker.records import TARGETS, Comment, Thread

pytestmark = pytest.mark.usefixtures("settings")

TEXTS = [
    "lol",
    "Compost needs about three parts of dry leaves to one of kitchen waste; see https://example.org/compost for why.",
    "I turn mine every week, because the middle runs out of air and starts to smell.",
    "Is it too late to start in the autumn?",
]


def score(records, *words):
    content = records if isinstance(records, str) else "".join(json.dumps(record) + "\n" for record in records)
    return CliRunner().invoke(main, ["score", *words], input=content)


def lines(records):
    result = score(records, "--format", "jsonl")
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture(params=["in memory", "on disk"])
def anywhere(request, monkeypatch):
    if request.param == "on disk":
        monkeypatch.setattr(spool, "MEMORY_BYTES", 3000)
        monkeypatch.setattr(rows, "_ROWS_SORTED_AT_ONCE", 2)
        monkeypatch.setattr(scoring, "BATCH_CHARACTERS", 1000)


def test_interleaved_threads_are_scored_whole_and_come_out_in_input_order(anywhere):
    records = [
        {"site": f"site{thread % 2}", "thread_id": thread // 2, "id": f"{thread}-{place}", "text": text}
        for thread in range(80)
        for place, text in enumerate(TEXTS)
    ]
    random.Random(0).shuffle(records)
    own = [record for record in records if record["id"].startswith("7-")]
    own[-1]["thread_title"] = "How do I make compost?"
    found = lines(records)
    assert [row["id"] for row in found] == [record["id"] for record in records]

    thread = Thread([Comment(record["id"], record["text"]) for record in own], title="How do I make compost?")
    expected = [[getattr(each, name) for name in TARGETS] for each in Model.starter().score([thread])[0]]
    assert [[row[name] for name in TARGETS] for row in found if row["id"].startswith("7-")] == expected


def test_a_thread_past_the_limit_is_scored_in_parts_and_ranked_as_one(anywhere, monkeypatch):
    monkeypatch.setattr(limits, "THREAD_COMMENTS", 2)
    records = [{"text": text} for text in TEXTS]
    found = lines(records)
    assert [row["quality"] for row in found[2:]] == [row["quality"] for row in lines(records[2:])]
    ranked = [line.split() for line in score(records).stdout.splitlines() if line[:4].strip().isdigit()]
    assert [(int(words[0]), words[1]) for words in ranked] == [
        (rank, f"{quality:.0f}") for rank, quality in enumerate(sorted((r["quality"] for r in found), reverse=True), 1)
    ]


def test_ids_come_back_as_they_came_and_may_repeat():
    ids = [7, "007", 3.0, 2**62, "7", 7]
    found = lines([{"id": each, "text": ""} for each in ids])
    assert [row["id"] for row in found] == ids
    assert found[0]["benefit"] is None


def test_the_table_shows_each_thread_s_best_with_reasons():
    records = [{"thread_id": name, "thread_title": f"About {name}", "text": text} for name in "za" for text in TEXTS]
    table = score(records, "--top", "1").stdout
    best = max(lines(records), key=lambda row: row["quality"])
    assert table.index("About z") < table.index("About a")
    assert table.count(TEXTS[(best["id"] - 1) % 4][:30]) == 2
    assert best["reasons"]["quality"][0] in table
    assert "lol" not in table


@pytest.mark.parametrize("form", ["table", "csv", "jsonl"])
def test_terminal_escapes_stay_inert(form):
    hostile = "\x1b]0;title\x07\x1b[2J\x9b31m\x08"
    record = dict.fromkeys(("id", "text", "thread_id", "thread_title", "site", hostile), hostile)
    result = score([record], "--format", form)
    assert result.exit_code == 0
    assert "".join(result.output.split()).isprintable()


def test_csv_is_safe_for_spreadsheets():
    [row] = csv.DictReader(io.StringIO(score([{"id": "=1+1", "text": TEXTS[1]}], "--format", "csv").stdout))
    assert (row["id"], row["benefit"]) == ("'=1+1", "")
    assert 0 <= float(row["quality"]) <= 100


@pytest.mark.parametrize("form", ["table", "csv", "jsonl"])
def test_a_bad_row_gives_no_output_at_all(form):
    result = score("text,likes\nfine,1\nbad,many\n", "--format", form)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "standard input, row 3: likes 'many'" in result.stderr


def test_each_site_gets_its_serving_model(store):
    version = write_model(store.settings.models_folder, Model({"quality": Model.starter().heads["quality"]}).to_bytes())
    job = jobs.request_retrain(store)
    with store.write() as db:
        registry.promote(db, "forum.example", version, job.id, [])
    found = lines([{"site": site, "text": TEXTS[1]} for site in ("other", "www.forum.example")])
    assert [(row["model"], row["popularity"] is None) for row in found] == [("starter", False), (version, True)]


def test_without_a_database_nothing_is_created_and_the_store_is_not_loaded(settings):
    program = """
import sys
from readworthy_server.cli import main
main(["score"], standalone_mode=False)
assert not {"sqlite_utils", "flask", "sklearn"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", program], input="text\nHello\n", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Hello" in done.stdout
    assert not settings.home.exists()
