import csv
import io
import json

import numpy as np
from click.testing import CliRunner

from readworthy_server.cli import main
from readworthy_server.simulation import PLANTED, simulate


def run(*words):
    return CliRunner().invoke(main, ["analyze", *words])


def test_every_word_planted_in_the_simulated_community_is_found_with_the_right_sign(store):
    simulate(store)
    rows = [json.loads(line) for line in run("--format", "jsonl").stdout.splitlines()]
    assert list(rows[0])[:6] == ["target", "family", "feature", "beta", "p", "q"]
    found = {(row["feature"], row["target"]): np.sign(row["beta"]) for row in rows if row["q"] < 0.05}
    for word, truth in PLANTED.items():
        effects = truth._asdict()
        for score, effect in effects.items():
            assert not effect or found.get((word, score)) == np.sign(effect), (word, score)
        for first, second in (("rating", "influence"), ("influence", "benefit"), ("rating", "benefit")):
            if expected := np.sign(np.sign(effects[first]) - np.sign(effects[second])):
                assert found.get((word, f"{first}-{second}")) == expected, (word, first, second)
    headlines = [
        row["feature"] for row in rows if row["target"] == "rating-benefit" and row["significant"] and not row["echo"]
    ]
    assert set(headlines[: len(PLANTED)]) == set(PLANTED)


def test_comments_stay_text_in_the_terminal_and_in_spreadsheets(store, tmp_path):
    rows = [
        {"thread_id": f"t{thread}", "id": f"{thread}-{place}", "rating": 2 + place % 2 * 2 + place / 10, "text": text}
        for thread in range(20)
        for place, text in enumerate(["plain old words", "=cmd [/bold] \x1b[2J words"] * 2)
    ]
    (tmp_path / "comments.jsonl").write_text("\n".join(map(json.dumps, rows)).replace("old", "old dull tired", 30))
    assert CliRunner().invoke(main, ["import", str(tmp_path / "comments.jsonl")]).exit_code == 0

    table = run().stdout
    assert "[/bold]" in table
    assert "\x1b" not in table
    features = [row["feature"] for row in csv.DictReader(io.StringIO(run("--format", "csv", "--significant").stdout))]
    assert "'= cmd" in features
    assert "words" not in features


def test_an_empty_database_says_what_to_do(store):
    result = run("--site", "nowhere")
    assert result.exit_code == 1
    assert "on 'nowhere'" in result.stderr
    assert "readworthy import" in result.stderr
