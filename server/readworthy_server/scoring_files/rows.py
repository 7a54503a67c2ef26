"""Scores as JSON Lines or CSV: one row a comment, in input order."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter
from typing import IO, Any

import msgspec

from readworthy_server.scoring_files.scoring import Scored
from readworthy_server.scoring_files.spool import Spool
from readworthy_server.tables.spreadsheets import write_csv
from readworthy_worker.records import TARGETS, Score

COLUMNS = ("id", *TARGETS, "reasons", "flags", "site", "thread_id", "model")

_ROWS_SORTED_AT_ONCE = 10_000
_ROW_BYTES = 600

_values = attrgetter(*TARGETS)
_Line = msgspec.defstruct("_Line", COLUMNS)


def write_json_lines(parts: Iterable[Scored], out: IO[bytes]) -> None:
    def line(part: Scored, comment_id: str | int, score: Score) -> bytes:
        origin = (part.thread.site, part.thread.thread_id, part.model)
        return msgspec.json.encode(_Line(comment_id, *_values(score), score.reasons, score.flags, *origin)) + b"\n"

    for lines in _in_input_order(parts, line):
        out.write(b"".join(lines))


def write_spreadsheet(parts: Iterable[Scored], out: IO[bytes]) -> None:
    def cells(part: Scored, comment_id: str | int, score: Score) -> tuple[object, ...]:
        words = ("; ".join(score.reasons.get("quality", ())), " ".join(score.flags))
        return comment_id, *_values(score), *words, part.thread.site, part.thread.thread_id, part.model

    text = io.TextIOWrapper(out, encoding="utf-8", newline="")
    try:
        chunks = _in_input_order(parts, cells)
        first = next(chunks, [])  # before the header, so that bad input prints nothing
        write_csv(text, COLUMNS, chain(first, chain.from_iterable(chunks)))
    finally:
        text.detach()


def _in_input_order(parts: Iterable[Scored], make: Callable[[Scored, str | int, Score], Any]) -> Iterator[list[Any]]:
    with Spool() as spool:
        for part in parts:
            size = _ROW_BYTES + len(part.thread.thread_id)
            for position, comment_id, score in zip(part.positions, part.ids, part.scores, strict=True):
                spool.add((position // _ROWS_SORTED_AT_ONCE,), (position, make(part, comment_id, score)), size)
        for _, entries in groupby(spool.drain(), lambda entry: entry[0]):
            yield [row for _, row in sorted(item for _, items in entries for item in items)]
