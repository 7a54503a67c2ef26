"""Running totals that would be slow to count afresh."""

from sqlite_utils import Database

EVIDENCE = "evidence"  # anything that could change a label; the schedule retrains when it has grown enough
SCORED = "scored"


def add(db: Database, name: str, amount: int = 1) -> None:
    if amount:
        db.execute(
            "insert into counters values (?, ?) on conflict do update set value = value + excluded.value",
            [name, amount],
        )


def total(db: Database, name: str) -> int:
    return int(db.execute("select coalesce(sum(value), 0) from counters where name = ?", [name]).fetchone()[0])
