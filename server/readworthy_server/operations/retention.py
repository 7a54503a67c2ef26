"""Forgetting what is no longer needed."""

import time

from readworthy_server.operations.deletion import delete_threads
from readworthy_server.store.database import Store
from readworthy_server.store.readers import DAY

PAGE_DAYS = 1
THREAD_DAYS = 30
ROWS_AT_ONCE = 100

_WITHOUT_EVIDENCE = """
    select id from threads t where seen_at < ? and not imported
    and not exists (select 1 from questions where thread = t.id)
    and not exists (
        select 1 from comments c where thread = t.id and (
            editor_pick is not null
            or exists (select 1 from ratings where comment = c.id)
            or exists (select 1 from vote_reports where comment = c.id)
        )
    )"""


def prune(store: Store) -> None:
    now = time.time()
    with store.write() as db:
        db.execute("delete from passes where expires_at < ?", [now])
    old_pages = (
        "select snapshot from snapshot_pages join snapshots on id = snapshot where seen_at < ? and queued_at is null"
    )
    _delete_in_steps(
        store, f"delete from snapshot_pages where snapshot in ({old_pages} limit ?)", now - PAGE_DAYS * DAY
    )
    old_snapshots = "select id from snapshots where seen_at < ?"
    _delete_in_steps(store, f"delete from snapshots where id in ({old_snapshots} limit ?)", now - THREAD_DAYS * DAY)
    delete_threads(store, _WITHOUT_EVIDENCE, [now - THREAD_DAYS * DAY])


def _delete_in_steps(store: Store, statement: str, before: float) -> None:
    while True:
        with store.write() as db:
            if db.execute(statement, [before, ROWS_AT_ONCE]).rowcount < ROWS_AT_ONCE:
                return
        store.let_others_write()
