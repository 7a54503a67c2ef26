"""Who may use the server: tokens, pairing codes, sign-in links and dashboard sessions, all stored hashed."""

import hashlib
import re
import secrets
import time
from dataclasses import dataclass
from typing import Literal

from sqlite_utils import Database

from readworthy_server.errors import NotFoundError
from readworthy_server.store import counters

Role = Literal["reader", "admin"]

DAY = 86_400
LIFETIMES = {"invitation": 7 * DAY, "sign-in": DAY, "session": 30 * DAY}
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"  # none that look alike


@dataclass(frozen=True, slots=True)
class Reader:
    id: int
    role: Role
    name: str


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_token(db: Database, role: Role, name: str = "") -> str:
    token = f"rw_{secrets.token_urlsafe(32)}"
    db.execute(
        "insert into readers (role, name, token_hash, created_at) values (?, ?, ?, ?)",
        [role, name, digest(token), time.time()],
    )
    return token


def find_by_token(db: Database, token: str) -> Reader | None:
    row = db.execute(
        "select id, role, name from readers where token_hash = ? and banned_at is null", [digest(token)]
    ).fetchone()
    return Reader(*row) if row else None


def invite(db: Database, name: str = "") -> str:
    """A pairing code that makes one new reader."""
    groups = ["".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(3)]
    _issue(db, "invitation", "".join(groups), name=name)
    return "-".join(groups)


def pair(db: Database, code: str) -> str:
    """Spend a pairing code, however it was typed, for a reader's token."""
    name = _spend(db, "invitation", re.sub(r"[\W_]", "", code).upper())
    if name is None:
        raise NotFoundError("that pairing code is wrong, used or expired; ask the server's owner for a new one")
    return create_token(db, "reader", name)


def create_sign_in_code(db: Database) -> str:
    return _issue(db, "sign-in", secrets.token_urlsafe(24))


def sign_in(db: Database, secret: str) -> str:
    """A dashboard session, for a one-time sign-in code or an admin's token."""
    admin = find_by_token(db, secret)
    if admin and admin.role == "admin":
        return _issue(db, "session", secrets.token_urlsafe(32), reader=admin.id)
    if _spend(db, "sign-in", secret) is None:
        raise NotFoundError("that link or token is wrong, used or expired; run `readworthy sign-in` for a new link")
    return _issue(db, "session", secrets.token_urlsafe(32))


def is_signed_in(db: Database, session: str) -> bool:
    query = "select 1 from passes where hash = ? and kind = 'session' and expires_at > ?"
    return db.execute(query, [digest(session), time.time()]).fetchone() is not None


def anyone_signed_in(db: Database) -> bool:
    return db["passes"].count_where("kind = 'session' and expires_at > ?", [time.time()]) > 0


def sign_out(db: Database, session: str) -> None:
    _spend(db, "session", session)


def set_banned(db: Database, reader: int, banned: bool) -> None:
    """A banned reader's token stops working and their evidence is left out of labels, until the ban is lifted."""
    if not db.execute(
        "update readers set banned_at = ? where id = ?", [time.time() if banned else None, reader]
    ).rowcount:
        raise NotFoundError(f"there is no reader {reader}")
    db.execute("delete from passes where reader = ?", [reader])
    counters.add(db, counters.EVIDENCE, count_evidence(db, reader))


def count_evidence(db: Database, reader: int) -> int:
    tables = ("ratings", "forecasts", "readings", "vote_reports")
    return sum(db[table].count_where("reader = ?", [reader]) for table in tables)


def _issue(db: Database, kind: str, secret: str, name: str = "", reader: int | None = None) -> str:
    db.execute(
        "insert into passes values (?, ?, ?, ?, ?)", [digest(secret), kind, name, reader, time.time() + LIFETIMES[kind]]
    )
    return secret


def _spend(db: Database, kind: str, secret: str) -> str | None:
    query = "delete from passes where hash = ? and kind = ? and expires_at > ? returning name"
    rows = db.execute(query, [digest(secret), kind, time.time()]).fetchall()
    return str(rows[0][0]) if rows else None
