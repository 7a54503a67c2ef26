"""Retraining and model files on real processes, on both brokers."""

import pytest

from readworthy_server.simulation import SITE, simulate
from readworthy_worker.model_files import model_path
from tests.pages import page
from tests.support import Server, finished, scored, wait_for
from tests.system.traffic import Traffic


def state_of(admin, job):
    return admin.get(f"/admin/jobs/{job}").json()["state"]


@pytest.fixture(scope="module")
def retrained(faulty_server):
    """A retrain whose trainer is killed half way, with what a reader was served before and during it."""
    simulate(faulty_server.store)
    reader, admin = faulty_server.client(), faulty_server.client("admin")
    before = scored(reader, page(site=SITE))
    with Traffic(faulty_server):
        started = admin.post("/admin/retrain")
        job = started.json()["id"]
        wait_for(lambda: state_of(admin, job) == "running")
        faulty_server.children("trainer")[0].kill()
        during = scored(reader, page("during", site=SITE))
        assert (started.status_code, admin.post("/admin/retrain").json()["id"]) == (202, job)
    wait_for(lambda: state_of(admin, job) in ("done", "failed"), what="the job to finish")
    return reader, before, during, admin.get(f"/admin/jobs/{job}").json()


def test_a_killed_trainer_leaves_the_old_model_serving_and_then_finishes(faulty_server, retrained):
    _, before, during, job = retrained
    assert before["model"] == during["model"] == "starter"
    assert (job["state"], job["progress"]) == ("done", 1)
    assert faulty_server.store.db["jobs"].get(job["id"])["attempts"] == 2


def test_scorers_switch_models_and_back_without_a_restart(faulty_server, retrained):
    (reader, before, *_), scorers = retrained, faulty_server.children("scorer")
    after = finished(reader, before["thread"])
    assert after["model"] != "starter"
    assert after["scores"][0]["benefit"] is not None
    assert scored(reader, page(site="another.example"))["model"] == "starter"

    faulty_server.run("rollback")
    assert finished(reader, before["thread"])["scores"] == before["scores"]
    faulty_server.run("rollback", "--to", after["model"])
    assert finished(reader, before["thread"]) == after
    assert faulty_server.children("scorer") == scorers


def test_a_corrupt_model_is_mended_from_redis_or_else_reported_and_stood_in_for(faulty_server, retrained):
    reader, admin = retrained[0], faulty_server.client("admin")
    version = scored(reader, page(site=SITE))["model"]
    path = model_path(faulty_server.settings.models_folder, version)
    sound = path.read_bytes()
    with Traffic(faulty_server):
        path.write_bytes(sound[: len(sound) // 2])
        faulty_server.children("scorer")[0].kill()  # it holds a sound copy in memory
        reply = scored(reader, page("after the damage", site=SITE))
    assert all(score["quality"] is not None for score in reply["scores"])
    problems = " ".join(admin.get("/admin/health").json()["problems"])
    if faulty_server.settings.broker_url:
        assert (reply["model"], path.read_bytes(), problems) == (version, sound, "")
    else:
        assert reply["model"] == "starter"
        assert f"{version} is missing, damaged" in problems


def test_the_schedule_retrains_once_there_is_enough_new_evidence(tmp_path):
    with Server(tmp_path / "home", retrain_minutes=0.01) as server:
        assert server.store.db["jobs"].count == 0
        simulate(server.store, questions=12)
        wait_for(lambda: server.store.db["jobs"].count_where("state = 'done'"), what="a scheduled retrain")
        assert server.store.db["jobs"].count == 1
