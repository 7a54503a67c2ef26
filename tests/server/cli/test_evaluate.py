import json

from click.testing import CliRunner

from readworthy_server.cli import main
from readworthy_server.simulation import simulate


def run(*words):
    return CliRunner().invoke(main, ["evaluate", "--paper", "schwartz", "--folds", "2", *words])


def test_the_report_comes_as_a_table_or_as_rows_with_its_notes_apart(store):
    simulate(store, questions=24)
    result = run("--format", "jsonl")
    cells = {(row["table"], row["row"], row["column"]): row for row in map(json.loads, result.stdout.splitlines())}
    paper = cells["schwartz-2", "Paper's model", "rating"]
    assert paper["low"] > cells["schwartz-2", "Length", "rating"]["value"]
    assert paper["published"] == 0.76
    assert "keep threads whole" in result.stderr
    assert f"{paper['value']:.3f}" in run().stdout


def test_too_little_evidence_is_an_error_that_says_how_much_it_takes(store):
    simulate(store, questions=2)
    result = run()
    assert result.exit_code == 1
    assert "50 labelled comments in 5 unrelated threads" in result.stderr
