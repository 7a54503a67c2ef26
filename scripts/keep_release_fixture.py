"""Keep a backup of a simulated community, with what it held and scored, for every later release to open.

Run this once for each release that changes the database or the model format. Never rewrite an older fixture.
"""

import json
import tempfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from readworthy_server.learning import jobs, registry
from readworthy_server.learning.retraining import retrain
from readworthy_server.operations.backup import back_up
from readworthy_server.settings import Settings
from readworthy_server.simulation import SITE, simulate
from readworthy_server.store import readers, snapshots
from readworthy_server.store.database import Store

FOLDER = Path(__file__).parents[1] / "tests" / "releases"


def main() -> None:
    backup = FOLDER / f"{version('readworthy')}.zip"
    with tempfile.TemporaryDirectory() as home, Store(Settings(home=Path(home))) as store:
        [thread] = simulate(store, questions=30, comments=12, readers=20).unseen(1)
        retrain(store, jobs.request_retrain(store).id, wait=True)
        with store.write() as db:
            token = readers.create_token(db, "reader")
        key = snapshots.submit(store, token, thread, None, None)
        model = registry.load_model(store.settings, registry.serving_version(store.db, SITE))
        back_up(store.settings, backup)
        expected = {
            "token": token,
            "pending_thread": key,
            "rows": {table.name: table.count for table in store.db.tables if "sqlite" not in table.name},
            "model": model.version,
            "scores": [asdict(score) | {"reasons": None} for score in model.score([thread])[0]],
        }
    backup.with_suffix(".json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
