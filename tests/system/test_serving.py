"""`readworthy serve` with no settings, as a new user runs it."""

import re
import resource
import subprocess

import httpx
import psutil

from readworthy_server import limits
from tests.pages import event, page
from tests.support import READWORTHY, Server, all_ended, free_port, scored, wait_for


def test_every_comment_gets_a_score_with_reasons_and_null_without_evidence(server):
    reply = scored(server.client(), page(comments=30))
    assert [score["id"] for score in reply["scores"]] == [f"c{number}" for number in range(30)]
    assert reply["model"] == "starter"
    assert len({score["quality"] for score in reply["scores"]}) > 5
    for score in reply["scores"]:
        assert 0 <= score["quality"] <= 100
        assert score["reasons"]["quality"]
        assert None not in (score["popularity"], score["engagement"])
        assert [score[name] for name in ("editor_pick", "rating", "influence", "benefit", "observed")] == [None] * 5


def test_an_edited_comment_is_scored_again(server):
    client, sent = server.client(), page("edited")
    before = scored(client, sent)["scores"][0]["quality"]
    sent["comments"][0]["text"] = "lol"
    assert scored(client, sent)["scores"][0]["quality"] < before


def test_a_rating_shows_at_once_as_ones_own_and_to_others_as_evidence(server):
    rater, other = server.client(), server.client()
    before = scored(rater, page("rated"))
    rater.post("/events", json={"events": [event("rating", before["thread"], comment_id="c0", stars=1)]})
    own, seen = (scored(client, page("rated"))["scores"][0] for client in (rater, other))
    assert (own["my_rating"], seen["my_rating"], seen["observed"]["raters"]) == (1, None, 1)
    assert own["quality"] < before["scores"][0]["quality"]


def test_invented_comments_do_not_shift_another_readers_scores(server):
    honest = page("contested")
    before = scored(server.client(), honest)["scores"]
    copies = [comment | {"id": f"copy-{comment['id']}", "score": 900} for comment in honest["comments"]]
    scored(server.client(), honest | {"comments": copies + honest["comments"]})
    assert scored(server.client(), honest)["scores"] == before


def test_odd_parents_and_text_are_scored(server):
    texts = ["", "\0", "🙂", "https://a.example", "a." * 40_000, "word " * 2000]
    odd = [
        {"id": str(n), "parent_id": parent, "text": text}
        for n, (parent, text) in enumerate(zip("10293x", texts, strict=True))
    ]
    chain = [{"id": f"r{n}", "parent_id": f"r{n - 1}", "text": f"Reply {n}."} for n in range(5000)]
    scores = scored(server.client(), page() | {"comments": odd + chain})["scores"]
    assert len(scores) == 5006
    assert not any("unscorable" in score["flags"] for score in scores)


def test_input_past_the_limits_is_refused_under_a_memory_cap(server):
    [api], client = server.children("api"), server.client
    scored(client(), page("warm"))
    bodies = {
        b"x" * (limits.REQUEST_BYTES + 1): 413,
        b"[" + b"{}," * (limits.REQUEST_BYTES // 4) + b"0]": 413,
        b"[" * 900_000: 400,
        b'{"url": "http://a.example", "comments": [' + b"{}," * 400_000 + b"{}]}": 422,
        b'{"url": "http://a.example", "title": "' + b"x" * (limits.REQUEST_BYTES - 100) + b'"}': 422,
    }
    if hasattr(api, "rlimit"):
        api.rlimit(psutil.RLIMIT_DATA, (api.memory_info().data + 200 * limits.MEBIBYTE, resource.RLIM_INFINITY))
    replies = [client().post("/threads", content=body) for body in bodies]
    assert [reply.status_code for reply in replies] == list(bodies.values())
    assert all(len(reply.content) < 1000 for reply in replies)
    assert server.children("api") == [api]


def test_health_tells_a_dead_worker_from_an_idle_one(server):
    admin, [scorer] = server.client("admin"), server.children("scorer")

    def alive():
        return {worker["role"] for worker in admin.get("/admin/health").json()["workers"] if worker["alive"]}

    wait_for(lambda: alive() == {"scorer", "recorder", "trainer"})
    scorer.suspend()
    try:
        wait_for(lambda: alive() == {"recorder", "trainer"})
        status = admin.get(f"{server.url}/healthz")
        assert (status.status_code, status.json()["problem"]) == (503, "No scoring worker is running.")
        metrics = admin.get(f"{server.url}/metrics").text
        assert 'readworthy_workers{role="scorer"} 0.0' in metrics
        assert 'readworthy_workers{role="trainer"} 1.0' in metrics
    finally:
        scorer.resume()
    wait_for(server.healthy)


def test_files_are_private_and_the_log_holds_no_token_or_comment(server):
    client = server.client()
    scored(client, page() | {"comments": [{"id": "a", "text": "Words that no log may hold."}]})
    home = server.settings.home
    assert [path.name for path in (home, *home.iterdir()) if path.stat().st_mode & 0o077] == []
    assert not re.search("rw_|no log may hold", server.log.read_text())


def test_a_second_server_says_what_is_in_its_way(server, tmp_path):
    for changes, cause in (
        ({"READWORTHY_PORT": str(free_port())}, "already running"),
        ({"READWORTHY_HOME": str(tmp_path)}, "choose another --port"),
        ({"READWORTHY_BROKER_URL": "amqp://broker"}, "READWORTHY_BROKER_URL"),
    ):
        done = subprocess.run(
            [*READWORTHY, "serve"], env=server.environment | changes, capture_output=True, text=True, check=False
        )
        assert done.returncode == 1
        assert cause in done.stderr
        assert "Traceback" not in done.stderr


def test_the_first_start_prints_a_sign_in_link_and_ctrl_c_stops_everything(tmp_path):
    with Server(tmp_path / "home") as server:
        link = wait_for(lambda: re.search(r"http://\S+/sign-in\?code=\S+", server.log.read_text()))[0]
        assert httpx.get(link, trust_env=False).status_code < 400
        children = server.children()
        pids = {child.pid for child in children}
        listening = {c.laddr.ip for c in psutil.net_connections() if c.status == "LISTEN" and c.pid in pids}
        assert listening == {"127.0.0.1"}
    assert server.process.returncode == 0
    assert all_ended(children)
    assert not re.search("Traceback|Warning|hostname", server.log.read_text())
