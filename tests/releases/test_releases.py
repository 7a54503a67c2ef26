"""What users stored with each release still opens whole. The community in each backup is simulated."""

import json
from pathlib import Path

import pytest

from readworthy_server.operations.backup import restore
from readworthy_worker.records import TARGETS
from tests.support import Server, finished

RELEASES = ["0.1.0"]


@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_database_and_model_open_and_score_as_they_did(release, settings):
    expected = json.loads(Path(__file__).with_name(f"{release}.json").read_text())
    restore(settings, Path(__file__).with_name(f"{release}.zip"))
    server = Server(settings.home)
    assert {table: server.store.db[table].count for table in expected["rows"]} == expected["rows"]
    assert server.store.db.execute("pragma foreign_key_check").fetchall() == []

    with server:
        client = server.client()
        client.headers["Authorization"] = f"Bearer {expected['token']}"
        reply = finished(client, expected["pending_thread"])
    assert reply["model"] == expected["model"] != "starter"
    for now, then in zip(reply["scores"], expected["scores"], strict=True):
        assert [now[target] for target in TARGETS] == pytest.approx([then[target] for target in TARGETS], abs=0.02)
