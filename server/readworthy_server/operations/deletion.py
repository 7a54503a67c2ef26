"""Deleting for good: SQLite overwrites the rows, and the log that still holds them is emptied."""

import time
from collections.abc import Sequence

from readworthy_server.errors import NotFoundError
from readworthy_server.identity import canonical_site
from readworthy_server.store import counters, readers
from readworthy_server.store.database import Store
from readworthy_worker.model_files import model_path

LOCK_SECONDS = 0.1


def delete_reader(store: Store, reader: int) -> None:
    """The reader's token and all their evidence."""
    with store.write() as db:
        counters.add(db, counters.EVIDENCE, readers.count_evidence(db, reader))
        if not db.execute("delete from readers where id = ?", [reader]).rowcount:
            raise NotFoundError(f"there is no reader {reader}; the dashboard lists their numbers")
    _leave_no_trace(store)


def delete_thread(store: Store, site: str, thread_id: str) -> None:
    query = "select id from threads where site = ? and thread_id = ?"
    if not delete_threads(store, query, [canonical_site(site), thread_id]):
        raise NotFoundError(f"{site} has no thread {thread_id}; the dashboard lists them")
    _leave_no_trace(store)


def delete_site(store: Store, site: str) -> None:
    """The site's threads, its imported readers, and the models that served it alone."""
    site = canonical_site(site)
    threads = delete_threads(store, "select id from threads where site = ?", [site])
    with store.write() as db:
        db.execute("delete from readers where role = 'imported' and site = ?", [site])
        versions = {
            version for (version,) in db.execute("delete from promotions where site = ? returning version", [site])
        }
        if not threads and not versions:
            within = db.execute("select site from threads where instr(site, ?) = 1", [f"{site}/"]).fetchone()
            cure = (
                f"its parts, such as {within[0]}, are sites of their own" if within else "the dashboard lists the sites"
            )
            raise NotFoundError(f"nothing is stored for {site}; {cure}")
        versions -= {version for (version,) in db.execute("select version from promotions")}
    for version in versions:
        model_path(store.settings.models_folder, version).unlink(missing_ok=True)
    _leave_no_trace(store)


def delete_threads(store: Store, query: str, parameters: Sequence[object]) -> int:
    """Delete the threads whose ids the query selects, never holding up readers' writes for long."""
    threads = [thread for (thread,) in store.db.execute(query, parameters)]
    count = len(threads)
    while threads:
        with store.write() as db:
            deadline = time.monotonic() + LOCK_SECONDS
            while threads and time.monotonic() < deadline:
                # Asking again spares a thread that has gained evidence since the list was made.
                db.execute(
                    f"delete from threads where id in (select id from ({query}) where id = ?)",
                    [*parameters, threads.pop()],
                )
        store.let_others_write()
    return count


def _leave_no_trace(store: Store) -> None:
    with store.exclusive() as db:
        db.execute("delete from reports")  # they quote comments and name authors
        # A long read, such as a retrain's, keeps the log alive; ordinary writes then overwrite it later.
        db.execute("pragma busy_timeout = 250")
        db.execute("pragma wal_checkpoint(truncate)").fetchall()
        db.execute(f"pragma busy_timeout = {int(store.patience * 1000)}")
