import pytest

from readworthy_server.errors import ConflictError, NotFoundError
from readworthy_server.learning import jobs, registry
from readworthy_server.learning.registry import DamagedModelError, Switch, rollback
from readworthy_worker.model_files import model_path, write_model
from readworthy_worker.models import Model


@pytest.fixture
def versions(store):
    """Two retrains: the first promoted on sites a and b, the second on b and c."""
    made = []
    for sites, target in (("ab", "quality"), ("bc", "popularity")):
        model = Model({target: Model.starter().heads[target]})
        made.append(write_model(store.settings.models_folder, model.to_bytes()))
        job = jobs.request_retrain(store)
        with store.write() as db:
            for site in sites:
                registry.promote(db, site, made[-1], job.id, [])
            jobs.finish(db, job.id, {})
    return made


def serving(store):
    return [registry.serving_version(store.db, site) for site in "abcd"]


def test_each_site_serves_its_latest_promotion_or_the_starter(store, versions):
    first, second = versions
    assert serving(store) == [first, second, second, "starter"]
    assert [(p.version, p.serving) for p in registry.promotions(store.db, "b")] == [(second, True), (first, False)]


def test_each_rollback_undoes_one_more_retrain(store, versions):
    first, second = versions
    assert rollback(store) == [Switch("b", second, first), Switch("c", second, "starter")]
    rollback(store)
    assert serving(store) == ["starter"] * 4
    with pytest.raises(ConflictError, match="nothing to roll back"):
        rollback(store)


def test_one_site_can_be_rolled_back_alone(store, versions):
    first, second = versions
    rollback(store, "b")
    assert serving(store) == [first, first, second, "starter"]


def test_a_site_can_return_to_any_version_that_it_has_had(store, versions):
    first, second = versions
    rollback(store, version="starter")
    assert serving(store) == ["starter"] * 4
    rollback(store, version=second[:6])
    assert serving(store) == ["starter", second, second, "starter"]
    rollback(store, "b", first)
    assert serving(store) == ["starter", first, second, "starter"]
    assert rollback(store, "b", first) == []


@pytest.mark.parametrize("version", ["", "zzz"])
def test_an_unknown_version_changes_nothing(store, versions, version):
    before = serving(store)
    with pytest.raises(NotFoundError):
        rollback(store, version=version)
    assert serving(store) == before


def test_a_damaged_model_can_be_left_but_not_returned_to(store, versions):
    first, second = versions
    model_path(store.settings.models_folder, second).write_bytes(b"damaged")
    rollback(store)
    with pytest.raises(DamagedModelError, match="roll back to another"):
        rollback(store, version=second)
    assert serving(store) == [first, first, "starter", "starter"]


def test_a_mistaken_site_is_answered_with_the_real_ones(store, versions):
    with pytest.raises(NotFoundError, match="these sites do: a, b, c"):
        rollback(store, "d")


def test_a_file_in_another_format_counts_as_damaged(settings):
    version = write_model(settings.models_folder, b"readworthy model\n\xff")
    assert not registry.is_intact(settings, version)
    with pytest.raises(DamagedModelError, match="format 255"):
        registry.load_model(settings, version)
