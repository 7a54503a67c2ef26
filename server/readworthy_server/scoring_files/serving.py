"""The model that serves each site."""

from collections.abc import Callable
from functools import lru_cache

from readworthy_server.settings import Settings
from readworthy_worker.models import Model
from readworthy_worker.records import STARTER_VERSION


def serving_models(settings: Settings) -> Callable[[str], Model]:
    """As they are now, whatever is promoted meanwhile. With no database it is the starter, and nothing is created."""
    if not settings.database_path.exists():
        starter = Model.starter()
        return lambda _site: starter

    # Only now, since the store is slow to load.
    from readworthy_server.learning.registry import load_model, promotions
    from readworthy_server.store.database import Store

    with Store(settings) as store:
        versions = {promotion.site: promotion.version for promotion in promotions(store.db) if promotion.serving}
    load = lru_cache(maxsize=3)(lambda version: load_model(settings, version))
    return lambda site: load(versions.get(site, STARTER_VERSION))
