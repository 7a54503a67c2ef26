"""From rows in any order to scored threads, in bounded memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from readworthy_server import limits
from readworthy_server.scoring_files.spool import Item, Key, Spool
from readworthy_server.tables.schema import CommentRow
from readworthy_server.tables.threads import describe_thread
from readworthy_worker.models import Model
from readworthy_worker.records import Comment, Score, Thread

BATCH_CHARACTERS = 1_000_000
_COMMENT_OVERHEAD = 100  # what a comment costs the engine beyond its text, in characters
_ITEM_BYTES = 500
_HEAD, _COMMENTS = 0, 1  # in this order, since a thread's last row may be the one that gives its title


@dataclass(slots=True)
class Scored:
    """A thread, or part of one that is larger than the API would take."""

    thread: Thread
    first: int = -1  # the position of the whole thread's first row
    positions: list[int] = field(default_factory=list)  # in the input, from 0
    ids: list[str | int] = field(default_factory=list)  # as they came: numbers stay numbers
    size: int = 0
    scores: list[Score] = field(default_factory=list)
    model: str = ""


def score_rows(
    rows: Iterable[CommentRow],
    model_for: Callable[[str], Model],
    progress: Callable[[str, float], None] = lambda _stage, _share: None,
) -> Iterator[Scored]:
    """Reads every row before it scores any, so bad input costs no scoring and gives no partial output."""
    with Spool() as spool:
        progress("Reading", 0)
        total, done = _spool_rows(rows, spool), 0
        parts = (part for _, group in groupby(spool.drain(), lambda entry: entry[0][:2]) for part in _parts(group))
        for model, same_model in groupby(parts, lambda part: model_for(part.thread.site)):
            for batch in _batches(same_model):
                progress("Scoring", done / total)
                for part, scores in zip(batch, model.score([part.thread for part in batch]), strict=True):
                    part.scores, part.model = scores, model.version
                    done += len(scores)
                    yield part


def _spool_rows(rows: Iterable[CommentRow], spool: Spool) -> int:
    position, last_head = -1, None
    for position, row in enumerate(rows):
        head = (row.site, row.thread_id, row.thread_title, row.thread_text, row.thread_time)
        if head != last_head and head[2:] != (None, None, None):
            last_head = head
            size = _ITEM_BYTES + len(row.thread_title or "") + len(row.thread_text or "")
            spool.add((row.site, row.thread_id, _HEAD), head[2:], size)
        # The fields of a Comment, as a tuple because that is quickest to hold and to store.
        comment = (row.id, row.text, row.parent_id, row.author, row.by_op, row.time, row.likes, row.dislikes)
        key = (row.site, row.thread_id, _COMMENTS)
        size = _ITEM_BYTES + len(row.text) + len(row.id) + len(row.thread_id)
        spool.add(key, (position, row.id_is_number, comment), size)
    return position + 1


def _parts(entries: Iterator[tuple[Key, list[Item]]]) -> Iterator[Scored]:
    part = Scored(Thread([]))
    for (part.thread.site, part.thread.thread_id, kind), items in entries:
        if kind == _HEAD:
            for head in items:
                describe_thread(part.thread, *head)
            continue
        for position, id_is_number, fields in items:
            if part.first < 0:
                part.first, part.size = position, len(part.thread.text)
            if len(part.positions) == limits.THREAD_COMMENTS or part.size > limits.REQUEST_BYTES:
                yield part
                part = Scored(replace(part.thread, comments=[]), part.first)
            comment = Comment(*fields)
            part.thread.comments.append(comment)
            part.positions.append(position)
            part.ids.append(int(comment.id) if id_is_number else comment.id)
            part.size += _COMMENT_OVERHEAD + len(comment.text)
    yield part


def _batches(parts: Iterable[Scored]) -> Iterator[list[Scored]]:
    """The engine is vectorised, so small threads go through it together."""
    batch, size = [], 0
    for part in parts:
        batch.append(part)
        if (size := size + part.size) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
