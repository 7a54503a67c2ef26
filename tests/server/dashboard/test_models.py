import pytest

from readworthy_server.learning import jobs, registry
from readworthy_worker.model_files import write_model
from readworthy_worker.models import Model
from tests.server.dashboard.support import words

VERDICT = {
    "target": "benefit",
    "promoted": True,
    "reason": "clearly better than length",
    "measure": "r",
    "figures": {"ridge": 0.412, "length": -0.05},
    "winner": "ridge",
    "comments": 900,
    "threads": 40,
    "proxy": True,
}


@pytest.fixture
def versions(store):
    """Two retrains that each promoted a version on two sites."""
    models = [Model({target: Model.starter().heads[target]}) for target in ("quality", "popularity")]
    made = [write_model(store.settings.models_folder, model.to_bytes()) for model in models]
    for version in made:
        job = jobs.request_retrain(store).id
        with store.write() as db:
            for site in ("a.example", "b.example"):
                registry.promote(db, site, version, job, [VERDICT])
            jobs.finish(db, job, {"a.example": [VERDICT], "b.example": [VERDICT]})
    return made


def test_accuracy_stands_beside_the_baseline_and_a_proxy_is_called_so(admin, versions):
    page = words(admin.get("/models"))
    assert "Benefit promoted proxy" in page
    assert "“ridge” model 0.412 Length alone −0.050" in page
    newest = admin.rows("/models/accuracy.csv")[1]
    assert (newest["version"], newest["candidate"], newest["figure"]) == (versions[1], "length", "-0.05")


def test_rolling_back_changes_one_site_and_can_be_undone(admin, store, versions):
    for version in (versions[0], "starter", versions[1]):
        assert f"a.example now uses {version[:8]}" in words(
            admin.post("/models/rollback?site=a.example", version=version)
        )
        assert registry.serving_version(store.db, "a.example") == version
        assert registry.serving_version(store.db, "b.example") == versions[1]


def test_a_retrain_shows_its_progress_and_then_why_it_failed(admin, store):
    assert "no trainer is running" in words(admin.post("/models/retrain"))
    job = jobs.request_retrain(store).id
    with store.write() as db:
        jobs.start(db, job)
        jobs.advance(db, job, "fitting rating", 0.4)
    assert admin.get(f"/models/jobs/{job}").json == {"finished": False, "stage": "Fitting rating", "fraction": 0.4}
    with store.write() as db:
        jobs.fail(db, job, "training ran out of memory")
    assert "training ran out of memory" in words(admin.get("/models"))
