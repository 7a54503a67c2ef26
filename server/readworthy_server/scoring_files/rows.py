"""Scores as JSON Lines or CSV: one row a comment, in input order."""

import io
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter
from typing import IO, Any

import msgspec

from readworthy_server.scoring_files.scoring import Scored
from readworthy_server.scoring_files.spool import Spool
from readworthy_server.tables.spreadsheets import write_csv
from readworthy_worker.records import TARGETS

COLUMNS = ("id", *TARGETS, "reasons", "flags", "site", "thread_id", "model")

_ROWS_SORTED_AT_ONCE = 10_000
_ROW_BYTES = 600

_values = attrgetter(*TARGETS)
_Line = msgspec.defstruct("_Line", COLUMNS, gc=False)


def write_json_lines(parts: Iterable[Scored], out: IO[bytes]) -> None:
    encode = msgspec.json.Encoder().encode

    def lines(part: Scored) -> list[bytes]:
        origin = (part.thread.site, part.thread.thread_id, part.model)
        return [
            encode(_Line(comment_id, *_values(score), score.reasons, score.flags, *origin))
            for comment_id, score in zip(part.ids, part.scores, strict=True)
        ]

    for chunk in _in_input_order(parts, lines):
        out.write(b"\n".join(chunk) + b"\n")


def write_spreadsheet(parts: Iterable[Scored], out: IO[bytes]) -> None:
    def cells(part: Scored) -> list[tuple[object, ...]]:
        origin = (part.thread.site, part.thread.thread_id, part.model)
        return [
            (comment_id, *_values(score), "; ".join(score.reasons.get("quality", ())), " ".join(score.flags), *origin)
            for comment_id, score in zip(part.ids, part.scores, strict=True)
        ]

    text = io.TextIOWrapper(out, encoding="utf-8", newline="")
    try:
        chunks = _in_input_order(parts, cells)
        first = next(chunks, [])  # before the header, so that bad input prints nothing
        write_csv(text, COLUMNS, chain(first, chain.from_iterable(chunks)))
    finally:
        text.detach()


def _in_input_order(parts: Iterable[Scored], rows_of: Callable[[Scored], list[Any]]) -> Iterator[list[Any]]:
    with Spool() as spool:
        for part in parts:
            positions, rows, start = part.positions, rows_of(part), 0
            while start < len(rows):
                bucket = positions[start] // _ROWS_SORTED_AT_ONCE
                end = bisect_left(positions, (bucket + 1) * _ROWS_SORTED_AT_ONCE, start)
                size = (end - start) * (_ROW_BYTES + len(part.thread.thread_id))
                spool.add((bucket,), (positions[start:end], rows[start:end]), size)
                start = end
        for _, entries in groupby(spool.drain(), lambda entry: entry[0]):
            by_position: dict[int, Any] = {}
            for _, items in entries:
                for positions, rows in items:
                    by_position.update(zip(positions, rows, strict=True))
            yield [by_position[position] for position in sorted(by_position)]
