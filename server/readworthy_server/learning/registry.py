"""Which model version serves each site, what served before, and going back."""

import json
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlite_utils import Database

from readworthy_server.errors import ConflictError, NotFoundError, ReadworthyError
from readworthy_server.settings import Settings
from readworthy_server.store.database import Store
from readworthy_server.terminal import inert
from readworthy_worker.model_files import ModelFileError, read_model
from readworthy_worker.records import STARTER_VERSION

if TYPE_CHECKING:
    from readworthy_worker.models import Model

SITES_NAMED = 20


class DamagedModelError(ReadworthyError, ModelFileError):
    """A version's file is missing, altered, or in another release's format."""

    status = 409


@dataclass(slots=True)
class Promotion:
    """A version given to a site, with the verdicts that earned it."""

    id: int
    site: str
    version: str
    job: int
    created_at: float
    rolled_back_at: float | None
    serving: bool
    report: list[dict[str, Any]]


@dataclass(slots=True)
class Switch:
    """What a rollback did to one site."""

    site: str
    old: str
    new: str


def serving_version(db: Database, site: str) -> str:
    query = "select version from promotions where site = ? and rolled_back_at is null order by id desc limit 1"
    row = db.execute(query, [site]).fetchone()
    return str(row[0]) if row else STARTER_VERSION


def load_model(settings: Settings, version: str) -> "Model":
    from readworthy_worker.models import Model, ModelFormatError  # NumPy and lexicons, which the API never needs

    try:
        return Model.starter() if version == STARTER_VERSION else Model.from_bytes(_read(settings, version), version)
    except ModelFormatError as error:
        raise DamagedModelError(f"model {version} cannot be used: {error}") from error


def is_intact(settings: Settings, version: str) -> bool:
    """Whether its file is there, unaltered, and in a format that this release reads."""
    try:
        return version == STARTER_VERSION or bool(load_model(settings, version))
    except DamagedModelError:
        return False


def promotions(db: Database, site: str | None = None) -> list[Promotion]:
    """Newest first. A site with none serves the starter model."""
    rows = db.execute(
        """select id, site, version, job, created_at, rolled_back_at,
            id in (select max(id) from promotions where rolled_back_at is null group by site), report
        from promotions where :site is null or site = :site order by id desc""",
        {"site": site},
    )
    return [
        Promotion(row, name, version, job, created_at, rolled_back_at, bool(serving), json.loads(report))
        for row, name, version, job, created_at, rolled_back_at, serving, report in rows
    ]


def with_version(history: list[Promotion], version: str) -> list[Promotion]:
    """The promotions of one version, which its first few characters may name."""
    matches = [promotion for promotion in history if version and promotion.version.startswith(version)]
    if not matches:
        raise NotFoundError(f"no version {version!r} was promoted; `readworthy models` lists them")
    if len({promotion.version for promotion in matches}) > 1:
        raise ConflictError(f"several versions start with {version!r}; give more of it")
    return matches


def promote(db: Database, site: str, version: str, job: int, report: list[dict[str, Any]]) -> None:
    db.execute(
        "insert into promotions (site, version, job, report, created_at) values (?, ?, ?, ?, ?)",
        [site, version, job, json.dumps(report), time.time()],
    )


def rollback(store: Store, site: str | None = None, version: str | None = None) -> list[Switch]:
    """Undo the last retrain that still serves, or return to a version (or a prefix of one); on one site if named."""
    with store.write() as db:
        history = promotions(db, site)
        if not history and (sites := sorted({promotion.site for promotion in promotions(db)})):
            raise NotFoundError(f"{site} has no trained model; these sites do: {inert(', '.join(sites[:SITES_NAMED]))}")
        before = {promotion.site: serving_version(db, promotion.site) for promotion in history}
        if version is None:
            _undo_last(db, history)
        else:
            _return_to(db, history, version)

        switches = [Switch(name, old, serving_version(db, name)) for name, old in sorted(before.items())]
        switches = [switch for switch in switches if switch.old != switch.new]
        for target in {switch.new for switch in switches}:
            if not is_intact(store.settings, target):
                raise DamagedModelError(
                    f"model {target} is missing or damaged; roll back to another version, or to {STARTER_VERSION}"
                )
        return switches


def _undo_last(db: Database, history: list[Promotion]) -> None:
    serving = [promotion for promotion in history if promotion.serving]
    if not serving:
        raise ConflictError("there is nothing to roll back: the starter model is serving")
    _withdraw(db, [promotion for promotion in serving if promotion.job == serving[0].job])


def _return_to(db: Database, history: list[Promotion], version: str) -> None:
    if version == STARTER_VERSION:
        _withdraw(db, history)
        return
    for target in {promotion.site: promotion for promotion in reversed(with_version(history, version))}.values():
        _withdraw(db, [later for later in history if later.site == target.site and later.id > target.id])
        db.execute("update promotions set rolled_back_at = null where id = ?", [target.id])


def _withdraw(db: Database, withdrawn: list[Promotion]) -> None:
    db.conn.executemany(
        "update promotions set rolled_back_at = coalesce(rolled_back_at, ?) where id = ?",
        [(time.time(), promotion.id) for promotion in withdrawn],
    )


def _read(settings: Settings, version: str) -> bytes:
    try:
        return read_model(settings.models_folder, version)
    except ModelFileError as error:
        raise DamagedModelError(str(error)) from error
