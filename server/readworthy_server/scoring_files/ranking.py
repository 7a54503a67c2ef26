"""Scores for a person to read: each thread's comments, best first."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

import click
from rich.cells import cell_len, set_cell_size

from readworthy_server.identity import UNNAMED_SITE
from readworthy_server.scoring_files.scoring import Scored
from readworthy_server.scoring_files.spool import Item, Spool
from readworthy_server.terminal import inert
from readworthy_worker.records import TARGETS

_FLAGS = {"copy": "a copy", "not_english": "not English"}
_LONGEST_ID = 16
_ROOMY_COMMENT, _NARROWEST_COMMENT = 55, 20  # scores other than quality give way to the first
_STEPS = 100  # to a point of quality, since the spool sorts whole numbers
_ITEM_BYTES = 1000


def ranked_lines(parts: Iterable[Scored], width: int, top: int | None = None) -> Iterator[str]:
    """Threads come in the order of their first rows. The lines have styles, which `click.echo` drops off a terminal."""
    with Spool() as spool:
        for part in parts:
            _add(spool, part, width)
        for index, (_, entries) in enumerate(groupby(spool.drain(), lambda entry: entry[0][0])):
            items = (item for _, same_quality in entries for item in same_quality)
            yield from [""] * bool(index)
            yield from _table(next(items), islice(items, top), width)


def _add(spool: Spool, part: Scored, width: int) -> None:
    thread = part.thread
    if part.positions[0] == part.first:
        place = ", thread ".join(filter(None, [thread.site * (thread.site != UNNAMED_SITE), thread.thread_id]))
        known = [name for name in TARGETS if any(getattr(score, name) is not None for score in part.scores)]
        id_width = min(max(2, *(cell_len(comment.id) for comment in thread.comments)), _LONGEST_ID)
        head = (inert(thread.title), inert(place), part.model, known or ["quality"], id_width)
        spool.add((part.first, 0), head, _ITEM_BYTES)
    for comment, score in zip(thread.comments, part.scores, strict=True):
        flags = [_FLAGS.get(flag, flag.replace("_", " ")) for flag in score.flags]
        notes = inert("; ".join([*flags, *score.reasons.get("quality", ())]))
        values = {name: getattr(score, name) for name in TARGETS}
        step = 1 + round((100 - (-1 if score.quality is None else score.quality)) * _STEPS)
        spool.add((part.first, step), (inert(comment.id), inert(comment.text[: 2 * width]), notes, values), _ITEM_BYTES)


def _table(head: Item, comments: Iterable[Item], width: int) -> Iterator[str]:
    title, place, model, names, id_width = head
    while len(names) > 1 and len(_left("#", names, names, "", id_width)) + _ROOMY_COMMENT > width:
        names = names[:-1]
    header = _left("#", names, names, "id", id_width)
    room = max(width - cell_len(header), _NARROWEST_COMMENT)
    if title:
        yield click.style(_cut(title, width), bold=True)
    yield click.style(_cut(f"{place}, model {model}".removeprefix(", "), width), dim=True)
    yield click.style(f"{header}comment", bold=True)
    for rank, (comment_id, text, notes, values) in enumerate(comments, 1):
        shown = [_number(name, values[name]) for name in names]
        yield _left(str(rank), shown, names, comment_id, id_width) + _cut(text, room)
        for line in textwrap.wrap(notes and f"({notes})", room):
            yield " " * len(header) + click.style(line, dim=True)


def _left(rank: str, values: list[str], names: list[str], comment_id: str, id_width: int) -> str:
    if cell_len(comment_id) > id_width:
        comment_id = f"…{comment_id[1 - id_width :]}"  # ids tend to differ at the end
    numbers = (value.rjust(len(name)) for value, name in zip(values, names, strict=True))
    return "  ".join([rank.rjust(4), *numbers, set_cell_size(comment_id, id_width), ""])


def _number(name: str, value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.0f}" if name == "quality" else f"{value:.1f}" if name == "rating" else f"{value:.0%}"


def _cut(text: str, width: int) -> str:
    return text if cell_len(text) <= width else f"{set_cell_size(text, width - 1).rstrip()}…"
