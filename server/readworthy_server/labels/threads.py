"""Every thread that can be learned from, with its labels."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sqlite_utils import Database

from readworthy_server.labels import witnesses
from readworthy_server.labels.fairness import active_readers
from readworthy_server.labels.readership import ReaderLabels, reader_labels
from readworthy_server.labels.stored import StoredThread, read_thread
from readworthy_server.labels.votes import reported_votes, vote_labels
from readworthy_worker.records import Label, LabelledThread

# Metaculus's terms allow no training or evaluation of models without written permission.
_FORBIDDEN = re.compile(r"(?:https?://)?(?:[\w-]+\.)*metaculus(?:\.com)?(?:[:/?#]|$)", re.IGNORECASE)


def forbids_training(site: str, url: str | None = None) -> bool:
    return bool(_FORBIDDEN.match(site) or _FORBIDDEN.match(url or ""))


def labelled_threads(db: Database, site: str | None = None, tips_only: bool = False) -> list[LabelledThread]:
    """Those of one site, or of all. With `tips_only`, rating, influence and benefit come from tips alone."""
    rows = db.execute(
        """select id, site, url, questions.thread is not null, coalesce(fold_group, thread_id)
        from threads left join questions on questions.thread = id where :site is null or site = :site order by id""",
        {"site": site},
    )
    allowed = [row for row in rows if not forbids_training(row[1], row[2])]
    community = active_readers(db)
    reported = reported_votes(db, community)
    from_readers = reader_labels(db, (thread for thread, _, _, asked, _ in allowed if asked), community, tips_only)

    found: list[LabelledThread] = []
    for thread, name, _, _, group in allowed:
        stored = read_thread(db, thread, reported)
        found += _label(stored, _views(db, thread, stored), from_readers, f"{name} {group}")
    return found


def _views(db: Database, thread: int, stored: StoredThread) -> list[witnesses.View]:
    seen = witnesses.pages(db, thread) if len(stored.imported) < len(stored.comments) else []
    if stored.picks.keys() - stored.imported.union(*seen):
        seen.append(set(stored.comments))  # only the editor vouches for a pick, and the dashboard shows every comment
    return witnesses.views(stored.imported, seen)


def _label(
    stored: StoredThread, views: list[witnesses.View], from_readers: ReaderLabels, group: str
) -> Iterator[LabelledThread]:
    by_row = from_readers.by_target | {"editor_pick": _pick_labels(stored)}
    for members, own, is_fragment in views:
        rows = sorted(members)
        thread = stored.thread_of(rows)
        labels = vote_labels(thread.comments)
        if is_fragment:
            del labels["engagement"]
        for target, known in by_row.items():
            labels[target] = {place: known[row] for place, row in enumerate(rows) if row in known}
        if context := {place for place, row in enumerate(rows) if row not in own}:
            labels = {
                target: {place: label for place, label in placed.items() if place not in context}
                for target, placed in labels.items()
            }
            for place in context:
                thread.comments[place] = replace(thread.comments[place], likes=None, dislikes=None)
        if labels := {target: placed for target, placed in labels.items() if placed}:
            yield LabelledThread(thread, labels, group, proxy=not from_readers.proxies.isdisjoint(own))


def _pick_labels(stored: StoredThread) -> dict[int, Label]:
    """An editor who picked in a thread passed over its other comments."""
    passed_over = stored.comments if any(stored.picks.values()) else {}
    return {row: Label(float(picked)) for row, picked in (dict.fromkeys(passed_over, False) | stored.picks).items()}
