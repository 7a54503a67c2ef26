import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from readworthy_server.cli import main
from readworthy_server.learning import jobs, registry
from readworthy_server.learning.retraining import retrain
from readworthy_server.operations.deletion import delete_site
from readworthy_server.settings import Settings
from readworthy_server.simulation import SITE, simulate
from readworthy_server.store.database import Store
from readworthy_worker.model_files import model_path

KILLED_WHILE_SAVING = """
import os, signal
from readworthy_server.learning.retraining import retrain
from readworthy_server.settings import Settings
from readworthy_server.store.database import Store
retrain(Store(Settings()), 1, lambda stage, _: stage == "saving" and os.kill(os.getpid(), signal.SIGKILL))
"""


@pytest.fixture(scope="module")
def homes(tmp_path_factory):
    """A small community, before and after a retrain."""
    folder = tmp_path_factory.mktemp("homes")
    with Store(Settings(home=folder / "untrained")) as store:
        simulate(store, questions=24, comments=15)
    shutil.copytree(folder / "untrained", folder / "trained")
    with Store(Settings(home=folder / "trained")) as store:
        assert run(store).state == "done"
    return folder


@pytest.fixture
def untrained(homes, settings):
    shutil.copytree(homes / "untrained", settings.home)
    with Store(settings) as store:
        yield store


@pytest.fixture
def trained(homes, settings):
    shutil.copytree(homes / "trained", settings.home)
    with Store(settings) as store:
        yield store


def run(store, progress=None):
    return retrain(store, jobs.request_retrain(store).id, progress)


def serving(store, site=SITE):
    return registry.serving_version(store.db, site)


def command(*words):
    return CliRunner().invoke(main, words, env={"COLUMNS": "200"}, catch_exceptions=False)


def test_a_version_is_kept_with_its_figures_and_serves_only_its_site(trained):
    [promotion] = registry.promotions(trained.db)
    assert (promotion.version, serving(trained, "elsewhere.example")) == (serving(trained), "starter")
    assert promotion.report == jobs.get_job(trained.db, promotion.job).report[SITE]
    [rating] = [verdict for verdict in promotion.report if verdict["target"] == "rating"]
    assert rating["promoted"]
    assert rating["figures"][rating["winner"]] > rating["figures"]["length"]
    assert registry.load_model(trained.settings, promotion.version).version == promotion.version


def test_a_finished_job_is_not_run_again(trained):
    before = jobs.get_job(trained.db, 1)
    assert retrain(trained, 1) == before


def test_progress_is_visible_and_writers_are_never_held_up(untrained):
    seen = []
    with Store(untrained.settings, patience=0) as other:

        def watch(stage, done):
            with other.write() as db:
                seen.append((done, jobs.get_job(db, 1)))
                assert seen[-1][1].stage == stage

        assert run(untrained, watch).progress == 1
    shares = [done for done, _ in seen]
    assert shares == sorted(shares)
    assert len({job.progress for _, job in seen}) > 3
    assert {job.state for _, job in seen} == {"running"}


def test_only_one_runs_at_a_time(untrained):
    def second(wait):
        with Store(untrained.settings) as store:
            return retrain(store, 1, wait=wait)

    with ThreadPoolExecutor() as pool:
        followers = []

        def start_another(_stage, _done):
            if not followers:
                assert pool.submit(second, False).result().state == "running"
                followers.append(pool.submit(second, True))

        assert run(untrained, start_another) == followers[0].result()
    assert untrained.db["jobs"].get(1)["attempts"] == len(registry.promotions(untrained.db)) == 1


def test_a_killed_run_changes_nothing_and_the_next_one_finishes_its_job(untrained):
    jobs.request_retrain(untrained)
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING], check=False).returncode == -signal.SIGKILL
    assert (serving(untrained), jobs.get_job(untrained.db, 1).state) == ("starter", "running")

    assert command("retrain").exit_code == 0
    assert [(job.id, job.state) for job in jobs.recent_jobs(untrained.db)] == [(1, "done")]
    assert serving(untrained) != "starter"


def test_an_interrupted_run_is_not_started_again(untrained):
    def interrupt(_stage, _done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(untrained, interrupt)
    assert "interrupted" in jobs.get_job(untrained.db, 1).error
    assert jobs.waiting_job(untrained) is None


def test_a_model_that_cannot_be_saved_fails_the_job_with_the_cause(untrained):
    untrained.settings.models_folder.write_text("not a folder")
    result = command("retrain")
    assert result.exit_code == 1
    assert "File exists" in result.stderr
    assert (serving(untrained), jobs.get_job(untrained.db, 1).state) == ("starter", "failed")


def test_retraining_replaces_a_damaged_model(trained):
    model_path(trained.settings.models_folder, serving(trained)).write_bytes(b"damaged")
    assert "damaged" in command("models").stdout
    assert run(trained).state == "done"
    assert serving(trained) != "starter"
    assert registry.is_intact(trained.settings, serving(trained))


def test_retraining_on_the_same_evidence_makes_no_new_version(trained):
    job = run(trained)
    assert not any(verdict["promoted"] for verdict in job.report[SITE])
    assert len(registry.promotions(trained.db)) == 1


def test_a_rollback_during_training_stands(trained):
    simulate(trained, seed=1, questions=24, comments=15, site="more")
    with trained.write() as db:
        db.execute("update threads set site = ?, thread_id = 'more-' || thread_id where site = 'more'", [SITE])
    job = run(trained, lambda stage, _: stage == "saving" and registry.rollback(trained))
    assert serving(trained) == "starter"
    assert any("rolled back" in verdict["reason"] for verdict in job.report[SITE])


def test_a_site_deleted_during_training_gets_no_model(untrained):
    job = run(untrained, lambda stage, _: stage == "saving" and delete_site(untrained, SITE))
    assert (job.report, registry.promotions(untrained.db)) == ({}, [])
    assert not list(untrained.settings.models_folder.glob("*"))


def test_the_commands_say_what_to_do_on_an_empty_server(settings):
    assert "no evidence" in command("retrain").stderr
    assert "starter model is serving" in command("models").stderr
    assert "nothing to roll back" in command("rollback").stderr


def test_retrain_prints_each_verdict_and_shows_a_sites_name_as_text(untrained):
    with untrained.write() as db:
        db.execute("update threads set site = ?", ["[red]odd\x1b[2J"])
    result = command("retrain")
    assert "[red]odd" in result.stdout
    assert "\x1b" not in result.output
    assert "reading the evidence" in result.stderr
    for word in ("rating", "influence", "benefit", "length", "Promoted"):
        assert word in result.stdout


def test_models_lists_versions_and_rollback_moves_between_them(trained):
    version = serving(trained)
    assert version[:12] in command("models").stdout
    assert "length" in command("models", version[:6]).stdout
    assert "now serves starter" in command("rollback").stderr
    assert json.loads(command("models", "--format", "jsonl").stdout)["serving"] is False
    assert f"now serves {version}" in command("rollback", "--site", SITE.upper(), "--to", version[:6]).stderr
    assert command("models", "zzz").exit_code == 1
