"""The latest result of each whole-corpus task, kept in the database."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec
from sqlite_utils import Database

from readworthy_server.errors import ConflictError
from readworthy_server.store import counters
from readworthy_server.store.database import Store

Body = TypeVar("Body")
Progress = Callable[[str, float], None]  # the stage in words, and the share done


@dataclass(frozen=True, slots=True)
class Report(Generic[Body]):
    body: Body
    created_at: float
    stale: bool  # comments or evidence have arrived since


def refresh(store: Store, task: str, site: str, make: Callable[[], object]) -> None:
    """Make a report and keep it. `site` is empty for all sites."""
    # Deleting anything empties the table. If that takes this marker, the report may quote what was deleted.
    marker = f"{task} under way"
    with store.write() as db:
        stamp = _data_stamp(db)
        db.execute("replace into reports values (?, ?, 0, '', '')", [marker, site])
    body = msgspec.json.encode(make())
    with store.write() as db:
        if not db.execute("delete from reports where task = ? and site = ?", [marker, site]).rowcount:
            raise ConflictError("something was deleted meanwhile, so the result was dropped; run it again")
        db.execute("replace into reports values (?, ?, ?, ?, ?)", [task, site, time.time(), stamp, body])


def load(db: Database, task: str, site: str, shape: type[Body]) -> Report[Body] | None:
    query = "select body, created_at, stamp from reports where task = ? and site = ?"
    if not (row := db.execute(query, [task, site]).fetchone()):
        return None
    body, created_at, stamp = row
    try:
        return Report(msgspec.json.decode(body, type=shape), created_at, stamp != _data_stamp(db))
    except msgspec.DecodeError:
        return None  # another version made it in another shape, and it can be made again


def _data_stamp(db: Database) -> str:
    [newest] = db.execute("select max(id) from comments").fetchone()
    return f"{newest}:{counters.total(db, counters.EVIDENCE)}"
