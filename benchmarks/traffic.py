"""Endless pages that a server has not seen, made from a corpus's comments."""

import itertools
import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import msgspec

from readworthy_worker.records import Thread

_NAME = b"@thread@"


class Page(msgspec.Struct):
    template: bytes
    comment_ids: list[str]

    def named(self, name: str) -> bytes:
        """The request's body, as a thread of its own."""
        return self.template.replace(_NAME, name.encode(), 1)


def pages(threads: Sequence[Thread], size: int | None = None) -> list[Page]:
    """The threads as requests, shuffled; or, given a size, their comments cut into threads of that size."""
    threads = list(threads if size is None else _resized(threads, size))
    random.Random(0).shuffle(threads)
    return [Page(_request(thread), [comment.id for comment in thread.comments]) for thread in threads]


def _resized(threads: Sequence[Thread], size: int) -> Iterator[Thread]:
    pairs = ((thread, comment) for thread in threads for comment in thread.comments)
    while len(part := list(itertools.islice(pairs, size))) == size:
        first = part[0][0]
        yield Thread(
            list({comment.id: comment for _, comment in part}.values()), first.site, "", first.title, first.text
        )


def _request(thread: Thread) -> bytes:
    comments = [
        msgspec.to_builtins(comment) | {"time": comment.time and datetime.fromtimestamp(comment.time, UTC)}
        for comment in thread.comments
    ]
    url = f"https://forum.example/{_NAME.decode()}"
    return msgspec.json.encode(
        {"url": url, "site": thread.site, "title": thread.title, "text": thread.text, "comments": comments}
    )
