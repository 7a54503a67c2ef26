"""How a model reaches a scorer by its version: from the home folder, or else through Redis."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

from readworthy_worker.model_files import ModelFileError, read_model, verify, write_model
from readworthy_worker.records import STARTER_VERSION
from readworthy_worker.tasks.broker import REDIS_PREFIX, REDIS_TIMEOUTS

if TYPE_CHECKING:
    from readworthy_worker.models import Model

MODELS_IN_MEMORY = 6
SECONDS_IN_REDIS = 86_400


class ModelSource:
    def __init__(self, folder: Path, broker_url: str | None) -> None:
        self.folder = folder
        self.redis = None
        if broker_url:
            from redis import Redis

            self.redis = Redis.from_url(broker_url, retry=None, **REDIS_TIMEOUTS)
        self.load = lru_cache(MODELS_IN_MEMORY)(self._load)

    def publish(self, version: str) -> None:
        """Beside the database: make sure that scorers on other hosts can fetch this version."""
        if self.redis and version != STARTER_VERSION and not self.redis.exists(_key(version)):
            self.redis.set(_key(version), read_model(self.folder, version), ex=SECONDS_IN_REDIS)

    def _load(self, version: str) -> "Model":
        from readworthy_worker.models import Model, ModelFormatError

        try:
            return Model.starter() if version == STARTER_VERSION else Model.from_bytes(self._fetch(version), version)
        except ModelFormatError as error:
            raise ModelFileError(f"model {version} cannot be used: {error}") from error

    def _fetch(self, version: str) -> bytes:
        try:
            return read_model(self.folder, version)
        except ModelFileError:
            if not self.redis:
                raise
        try:
            data = verify(cast("bytes | None", self.redis.get(_key(version))), version)
        except ModelFileError:
            self.redis.delete(_key(version))  # so that it is published afresh
            raise
        write_model(self.folder, data)
        return data


def _key(version: str) -> str:
    return f"{REDIS_PREFIX}model:{version}"
