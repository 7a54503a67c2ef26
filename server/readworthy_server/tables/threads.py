"""Comment rows as the engine's Thread records."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from readworthy_server.tables.options import ReadOptions
from readworthy_server.tables.reading import TableReader
from readworthy_server.tables.schema import CommentRow
from readworthy_server.tables.sources import Source, find_sources
from readworthy_worker.records import Comment, Thread


def read_comments(
    *paths: Path | str | Source, options: ReadOptions | None = None, notes: list[str] | None = None
) -> Iterator[CommentRow]:
    """The comments in files and folders, in their order. A folder's other tables are passed over."""
    for path in paths:
        whole_folder = not isinstance(path, Source) and Path(path).is_dir()
        for source in find_sources([path])[0]:
            reader = TableReader(source, options or ReadOptions())
            if reader.kind is CommentRow or not whole_folder:
                yield from reader.rows(CommentRow, for_scoring=True)
                if notes is not None:
                    notes += reader.notes


def comment_of(row: CommentRow) -> Comment:
    return Comment(row.id, row.text, row.parent_id, row.author, row.by_op, row.time, row.likes, row.dislikes)


def describe_thread(thread: Thread, title: str | None, text: str | None, time: float | None) -> None:
    """Any row may give its thread's title, text or time. The first to do so counts."""
    thread.title = thread.title or title or ""
    thread.text = thread.text or text or ""
    if thread.time is None:
        thread.time = time


def group_threads(rows: Iterable[CommentRow]) -> list[tuple[Thread, list[CommentRow]]]:
    """Each thread beside its rows, which also hold the labels, in order of first appearance and all in memory."""
    threads: dict[tuple[str, str], tuple[Thread, list[CommentRow]]] = {}
    for row in rows:
        if (key := (row.site, row.thread_id)) not in threads:
            threads[key] = Thread([], *key), []
        thread, own_rows = threads[key]
        describe_thread(thread, row.thread_title, row.thread_text, row.thread_time)
        thread.comments.append(comment_of(row))
        own_rows.append(row)
    return list(threads.values())


def read_threads(*paths: Path | str | Source, options: ReadOptions | None = None) -> list[Thread]:
    return [thread for thread, _ in group_threads(read_comments(*paths, options=options))]
