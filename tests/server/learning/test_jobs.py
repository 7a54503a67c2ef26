import pytest

from readworthy_server.errors import NotFoundError
from readworthy_server.learning import jobs
from readworthy_server.store import counters


def start(store, job):
    with store.write() as db:
        assert jobs.start(db, job.id)


def test_asking_twice_gives_one_job_until_it_finishes(store):
    assert jobs.waiting_job(store) is None
    job = jobs.request_retrain(store)
    assert jobs.waiting_job(store) == jobs.request_retrain(store).id == job.id
    start(store, job)
    assert jobs.request_retrain(store).id == job.id
    with store.write() as db:
        jobs.finish(db, job.id, {})
    assert jobs.request_retrain(store).id != job.id


def test_an_unknown_job_is_not_found(store):
    with pytest.raises(NotFoundError):
        jobs.get_job(store.db, 7)


def test_a_run_that_holds_the_lock_is_left_alone(store):
    job = jobs.request_retrain(store)
    with jobs.training_lock(store):
        start(store, job)
        assert jobs.waiting_job(store) is None
    assert jobs.get_job(store.db, job.id).state == "running"


def test_a_run_whose_lock_is_free_waits_again_once_and_then_fails(store):
    job = jobs.request_retrain(store)
    start(store, job)
    assert jobs.waiting_job(store) == job.id
    start(store, job)
    assert jobs.waiting_job(store) is None
    assert "killed twice" in jobs.get_job(store.db, job.id).error


def test_the_schedule_counts_evidence_from_the_start_of_the_last_successful_run(store):
    def give(amount):
        with store.write() as db:
            counters.add(db, counters.EVIDENCE, amount)
        return jobs.enough_new_evidence(store)

    assert not give(store.settings.retrain_evidence - 1)
    assert give(1)
    job = jobs.request_retrain(store)
    start(store, job)
    give(store.settings.retrain_evidence - 1)
    with store.write() as db:
        jobs.finish(db, job.id, {})
    assert not give(0)
    assert give(1)
