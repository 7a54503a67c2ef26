"""From the stage into the store, under the write lock: what readers did."""

from sqlite_utils import Database

from readworthy_server.importers.staging import ROWS_A_SOURCE, Stage
from readworthy_server.tables.options import quoted

SAME_MOMENT = 1e-5  # exported times are rounded to the microsecond

_READER = "left join users u on u.key = n.user"
_COMMENT = "left join mentions m on m.key = n.mention"
_TIP = "(select row from new_tips where mention = n.mention and user = n.user and tip = n.tip)"


def merge_evidence(stage: Stage, whole_history: bool) -> int:
    _check_sizes(stage, "new_forecasts", "probabilities", "previous")
    _check_sizes(stage, "new_readings", "before", "after")
    dropped = _drop_other_forecasts(stage.db) if whole_history else 0
    return dropped + sum(step(stage.db) for step in (_tips, _ratings, _vote_reports, _witnesses, _forecasts, _readings))


def _check_sizes(stage: Stage, table: str, first: str, second: str) -> None:
    query = f"""select * from (
            select place, thread_id, q.thread is null as missing, coalesce(json_array_length(options), 2) as size,
                json_array_length({first}) as first, json_array_length({second}) as second
            from {table} n cross join new_threads t on t.key = n.thread left join questions q on q.thread = t.row
        ) where missing or first != size or second != size limit 1"""
    for place, thread_id, missing, size, *given in stage.db.execute(query).fetchall():
        if missing:
            problem = f"thread {quoted(thread_id)} has no question; import the questions with this file or before it"
        else:
            name, count = (first, given[0]) if given[0] != size else (second, given[1])
            problem = f"{name} is for {count} options, but the question has {size}; give one probability an option"
        raise stage.error(place, problem)


def _import_key(partition: str) -> str:
    """Rows have no ids, so their content names them. Identical rows of one file stay apart by being numbered."""
    return (
        f"n.hash + row_number() over (partition by n.{partition}, n.hash, n.place / {ROWS_A_SOURCE} order by n.rowid)"
    )


def _drop_other_forecasts(db: Database) -> int:
    return db.execute(
        f"""delete from forecasts where received_at is null
        and thread in (select row from new_questions join new_threads on key = thread)
        and import_key not in (select {_import_key("thread")} from new_forecasts n)"""
    ).rowcount


def _tips(db: Database) -> int:
    stored = f"select id from tips where comment = m.row and reader = u.row and abs(time - n.time) < {SAME_MOMENT}"
    added = db.execute(
        f"""insert into tips (comment, reader, chance, time)
        select m.row, u.row, chance, time from new_tips n {_READER} {_COMMENT} where not exists ({stored})"""
    ).rowcount
    db.execute(
        f"update new_tips as n set row = ({stored}) from users u, mentions m where u.key = n.user and m.key = n.mention"
    )
    return added


def _ratings(db: Database) -> int:
    return db.execute(
        f"""insert into ratings (comment, reader, stars, time, tip)
        select m.row, u.row, stars, time, {_TIP} from new_ratings n {_READER} {_COMMENT} where true
        on conflict do update set stars = excluded.stars, time = excluded.time, tip = excluded.tip
        where stars != excluded.stars and coalesce(excluded.time >= time, true)"""
    ).rowcount


def _vote_reports(db: Database) -> int:
    return db.execute(
        f"""insert into vote_reports (comment, reader, likes, dislikes)
        select m.row, u.row, likes, dislikes from new_vote_reports n {_READER} {_COMMENT} where true
        on conflict do update set likes = excluded.likes, dislikes = excluded.dislikes
        where (likes, dislikes) is not (excluded.likes, excluded.dislikes)"""
    ).rowcount


def _witnesses(db: Database) -> int:
    return db.execute(
        f"""insert or ignore into witnesses (comment, reader)
        select m.row, u.row from new_witnesses n {_READER} {_COMMENT}"""
    ).rowcount


def _forecasts(db: Database) -> int:
    """One that was made on this server has no import key, and is recognised by its reader and time."""
    return db.execute(
        f"""insert into forecasts (thread, reader, time, received_at, probabilities, previous, comment, tip, import_key)
        select t.row, u.row, n.time, received, probabilities, previous, m.row, {_TIP}, {_import_key("thread")}
        from new_forecasts n cross join new_threads t on t.key = n.thread {_READER} {_COMMENT}
        where not exists (
            select 1 from forecasts where thread = t.row and import_key is null
                and reader is u.row and abs(time - n.time) < {SAME_MOMENT}
        ) order by n.rowid
        on conflict do update set comment = coalesce(excluded.comment, comment),
            previous = coalesce(excluded.previous, previous), probabilities = excluded.probabilities
        where excluded.probabilities != probabilities or (comment, previous)
            is not (coalesce(excluded.comment, comment), coalesce(excluded.previous, previous))"""
    ).rowcount


def _readings(db: Database) -> int:
    return db.execute(
        f"""insert into readings (comment, reader, time, before, after, tip, import_key)
        select m.row, u.row, n.time, before, after, {_TIP}, {_import_key("mention")}
        from new_readings n {_READER} {_COMMENT}
        where not exists (
            select 1 from readings where comment = m.row and reader = u.row and import_key is null
                and abs(time - n.time) < {SAME_MOMENT}
        ) order by n.rowid on conflict do nothing"""
    ).rowcount
