"""Killed processes and poison comments, on both brokers."""

import pytest

from tests.pages import page
from tests.support import all_ended, finished, scored, wait_for
from tests.system.traffic import Traffic


def with_fault(name, text):
    sent = page(name, comments=6)
    sent["comments"][4]["text"] = text
    return sent


def test_a_scorer_killed_in_mid_task_loses_nothing(faulty_server, tmp_path):
    client, signpost = faulty_server.client(), tmp_path / "scoring"
    with Traffic(faulty_server):
        key = client.post("/threads", json=with_fault("held", f"FAULT hold {signpost}")).json()["thread"]
        wait_for(signpost.exists)
        faulty_server.children("scorer")[0].kill()
    assert all(score["quality"] is not None for score in finished(client, key)["scores"])


@pytest.mark.parametrize("role", ["api", "recorder"])
def test_a_killed_writer_loses_nothing(faulty_server, role):
    with Traffic(faulty_server):
        [victim] = faulty_server.children(role)
        victim.kill()
    [successor] = faulty_server.children(role)
    assert successor.pid != victim.pid


def test_a_killed_supervisor_leaves_no_process_and_loses_nothing(faulty_server):
    with Traffic(faulty_server):
        children = faulty_server.children()
        assert len(children) == 4
        faulty_server.process.kill()
        wait_for(lambda: all_ended(children), 10, "the children to end")
        faulty_server.process.wait()
        faulty_server.start(wait=False)


@pytest.mark.parametrize("fault", ["raise on private words", "crash", "spin"])
def test_a_poison_comment_costs_only_its_own_score(faulty_server, fault):
    with Traffic(faulty_server):
        scores = scored(faulty_server.client(), with_fault(fault, f"FAULT {fault}"))["scores"]
    assert [score["id"] for score in scores if score["quality"] is None] == ["c4"]
    assert scores[4]["flags"] == ["unscorable"]
    assert "private words" not in faulty_server.log.read_text()
