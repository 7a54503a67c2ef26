"""Pasted text as a thread: comments between blank lines, or a table in the import format."""

import io
import re
from collections import Counter
from itertools import islice

from readworthy_server import limits
from readworthy_server.dashboard.fields import FieldError
from readworthy_server.store.readers import digest
from readworthy_server.tables.sources import Source
from readworthy_server.tables.threads import group_threads, read_comments
from readworthy_worker.records import Comment, Thread

SITE = "pasted"  # never a real site's name, so that pasted text cannot mix with its threads

_JSON = re.compile(r'\{\s*"|\[\s*\{')
_CELL_BREAK = re.compile(r"[,;\t]")
_BLANK_LINES = re.compile(r"\n\s*\n")
_HEADER_CHARACTERS = 2000


def read_pasted(text: str, title: str) -> Thread:
    """`text` has no space at either end."""
    thread = _from_table(text) if _is_table(text) else _from_paragraphs(text)
    if not thread.comments:
        raise FieldError("the table has no rows; paste at least one comment under its column names")
    if len(thread.comments) > limits.THREAD_COMMENTS:
        raise FieldError(f"that is over {limits.THREAD_COMMENTS:,} comments; use `readworthy score FILE`")
    thread.site, thread.thread_id = SITE, digest(f"{title}\n{text}")[:12]
    thread.title = title or thread.title
    return thread


def _is_table(text: str) -> bool:
    first_line = text[:_HEADER_CHARACTERS].partition("\n")[0]
    return bool(_JSON.match(text)) or "text" in {cell.strip(' "').lower() for cell in _CELL_BREAK.split(first_line)}


def _from_paragraphs(text: str) -> Thread:
    paragraphs = _BLANK_LINES.split(text, limits.THREAD_COMMENTS)
    for number, paragraph in enumerate(paragraphs[: limits.THREAD_COMMENTS], 1):
        if len(paragraph) > limits.COMMENT_CHARACTERS:
            raise FieldError(f"comment {number} is over {limits.COMMENT_CHARACTERS:,} characters; shorten or split it")
    return Thread([Comment(str(number), paragraph.strip()) for number, paragraph in enumerate(paragraphs, 1)])


def _from_table(text: str) -> Thread:
    rows = read_comments(Source("the pasted table", io.BytesIO(text.encode())))
    threads = group_threads(islice(rows, limits.THREAD_COMMENTS + 1))
    if len(threads) > 1:
        raise FieldError(f"the table holds {len(threads):,} threads; paste one, or upload the file under Import")
    thread = threads[0][0] if threads else Thread([])
    for comment_id, count in Counter(comment.id for comment in thread.comments).most_common(1):
        if count > 1:
            raise FieldError(f"{count} comments have the id {comment_id!r}; give each its own, or drop that column")
    return thread
