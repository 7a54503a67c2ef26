"""A shortcut for the commonest input, comments that a program wrote as JSON Lines. It halves the cost of reading.

msgspec checks in C that a line needs no mending. Any other line goes the usual way, which words all the errors.
"""

from datetime import datetime
from typing import Annotated, Any

import msgspec

from readworthy_server import limits
from readworthy_server.tables import cells
from readworthy_server.tables.options import ReadOptions
from readworthy_server.tables.schema import CommentRow
from readworthy_server.tables.times import LATEST

_Name = Annotated[str, msgspec.Meta(max_length=limits.NAME_CHARACTERS, pattern=r"(?a)\A(?!N)[\w:.-]+\Z")]  # not NULL
_Count = Annotated[float, msgspec.Meta(ge=0, le=limits.VOTES, multiple_of=1)]
_Net = Annotated[float, msgspec.Meta(ge=-limits.VOTES, le=limits.VOTES, multiple_of=1)]

_HEAD = (cells.site, cells.thread_identifier, cells.title, cells.article, cells.time)


class _Tidy(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    id: _Name
    text: Annotated[str, msgspec.Meta(max_length=limits.COMMENT_CHARACTERS)]
    thread_id: str
    site: str | None = None
    thread_title: str | None = None
    thread_text: str | None = None
    thread_time: str | None = None
    parent_id: _Name | None = None
    author: _Name | None = None
    by_op: bool | None = None
    time: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    likes: _Count | None = None
    dislikes: _Count | None = None
    score: _Net | None = None


TIDY_FIELDS = frozenset(_Tidy.__struct_fields__)
_decode = msgspec.json.Decoder(_Tidy).decode


class TidyComments:
    def __init__(self, options: ReadOptions, default_site: str) -> None:
        self._options, self._default_site = options, default_site
        self._head_cells: tuple[str | None, ...] = ()
        self._head: list[Any] = []

    def read(self, number: int, line: str) -> CommentRow | None:
        try:
            tidy = _decode(line)
            head = (tidy.site, tidy.thread_id, tidy.thread_title, tidy.thread_text, tidy.thread_time)
            if head != self._head_cells:
                parsed = zip(_HEAD, head, strict=True)
                self._head = [parse(cell, self._options) if cell else None for parse, cell in parsed]
                self._head_cells = head
        except (ValueError, OverflowError, msgspec.DecodeError):
            return None
        site, thread_id, title, text, thread_time = self._head
        time = tidy.time.timestamp() if tidy.time else None
        if not thread_id or not 0 <= (time or 0) <= LATEST:
            return None
        return CommentRow(
            number=number,
            site=site or self._default_site,
            thread_id=thread_id,
            id=tidy.id,
            parent_id=tidy.parent_id,
            author=tidy.author,
            by_op=tidy.by_op,
            time=time,
            text=cells.clean_text(tidy.text),
            likes=None if tidy.likes is None else int(tidy.likes),
            dislikes=None if tidy.dislikes is None else int(tidy.dislikes),
            score=None if tidy.score is None else int(tidy.score),
            thread_title=title,
            thread_text=text,
            thread_time=thread_time,
        )
