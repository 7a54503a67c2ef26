"""Everything that is stored about one reader, for them to take away."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlite_utils import Database

_THREAD = "t.site, t.thread_id, t.url"
_ON_COMMENT = "e join comments c on c.id = e.comment join threads t on t.id = c.thread where e.reader = ?"
_QUERIES = {
    "account": "select name, role, created_at as time from readers where id = ?",
    "ratings": f"select {_THREAD}, c.comment_id, e.stars, e.time, e.tip from ratings {_ON_COMMENT}",
    "readings": f"select {_THREAD}, c.comment_id, e.time, e.tip from readings {_ON_COMMENT}",
    "tips": f"select {_THREAD}, c.comment_id, e.id as tip, e.chance, e.time from tips {_ON_COMMENT}",
    "vote_reports": f"select {_THREAD}, c.comment_id, e.likes, e.dislikes from vote_reports {_ON_COMMENT}",
    "comments_on_page": f"select {_THREAD}, c.comment_id from witnesses {_ON_COMMENT}",
    "forecasts": f"""select {_THREAD}, c.comment_id, e.probabilities, e.time, e.tip from forecasts e
        join threads t on t.id = e.thread left join comments c on c.id = e.comment where e.reader = ?""",
}


def personal_data(db: Database, reader: int) -> dict[str, list[dict[str, Any]]]:
    return {name: [_readable(row) for row in db.query(query, [reader])] for name, query in _QUERIES.items()}


def _readable(row: dict[str, Any]) -> dict[str, Any]:
    if row.get("time") is not None:
        row["time"] = datetime.fromtimestamp(row["time"], UTC).isoformat()
    return row | ({"probabilities": json.loads(row["probabilities"])} if "probabilities" in row else {})
