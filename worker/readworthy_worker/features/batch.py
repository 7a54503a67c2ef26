"""Threads, tokenized once, with every dense feature of their comments."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from readworthy_worker.features.context import parent_rows, position_features, thread_features
from readworthy_worker.features.style import text_features
from readworthy_worker.records import Thread
from readworthy_worker.text.arrays import Bools, Floats, Ints, owners, starts_of
from readworthy_worker.text.language import is_english
from readworthy_worker.text.structure import separate
from readworthy_worker.text.tokenizer import Tokenizer, shared_tokenizer
from readworthy_worker.text.tokens import Tokens


@dataclass(frozen=True)
class Batch:
    """A row for each comment, thread after thread. Each part is worked out when it is first asked for."""

    threads: Sequence[Thread]
    thread_starts: Ints
    own: Tokens
    quoted: Tokens
    article: Tokens  # a row for each thread: its title and text
    code_length: Ints

    def __len__(self) -> int:
        return len(self.own)

    @cached_property
    def thread(self) -> Ints:
        """Each row's index in `threads`."""
        return owners(self.thread_starts)

    @cached_property
    def parent(self) -> Ints:
        """The row of each comment's parent, or -1."""
        return parent_rows(self.threads)

    @cached_property
    def english(self) -> Bools:
        return is_english(self.own)

    @cached_property
    def dense(self) -> dict[str, Floats]:
        features = text_features(self.own, self.quoted, self.code_length)
        features |= thread_features(self.own, self.article, self.thread, features["words"])
        return features | position_features(self.threads, self.thread, self.parent)

    def matrix(self, names: Sequence[str]) -> NDArray[np.float32]:
        """The named dense features as columns."""
        return np.array([self.dense[name] for name in names], np.float32).reshape(len(names), len(self)).T


def describe(threads: Sequence[Thread], tokenizer: Tokenizer = shared_tokenizer) -> Batch:
    """Tokenize the threads. A comment's features depend on its own thread alone."""
    parts = [separate(comment.text) for thread in threads for comment in thread.comments]
    articles = [" ".join(separate(thread.title)[:2] + separate(thread.text)[:2]) for thread in threads]
    tokens = tokenizer.tokenize([part[0] for part in parts] + [part[1] for part in parts] + articles)
    count = len(parts)
    return Batch(
        threads=threads,
        thread_starts=starts_of(len(thread.comments) for thread in threads),
        own=tokens.rows(0, count),
        quoted=tokens.rows(count, 2 * count),
        article=tokens.rows(2 * count, len(tokens)),
        code_length=np.array([part[2] for part in parts], np.intp),
    )


def chunked(threads: Iterable[Thread], comments: int = 2000) -> Iterator[list[Thread]]:
    """Whole threads in lists of about so many comments, which keeps a batch's arrays small."""
    chunk: list[Thread] = []
    size = 0
    for thread in threads:
        chunk.append(thread)
        size += len(thread.comments)
        if size >= comments:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
