"""When and where a comment was posted, and what followed it. The badge's prior sees none of this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from readworthy_worker.features import Batch
from readworthy_worker.text.arrays import Floats, Ints, ratio

MAX_SECONDS = 10 * 365 * 86400
_DOUBLINGS = 6  # ancestors are followed for 2**6 steps, so cycles and endless chains do no harm


@dataclass(frozen=True)
class Position:
    batch: Batch

    @cached_property
    def time(self) -> Floats:
        """Seconds after the thread's first comment. An undated comment takes the latest time listed above it."""
        batch = self.batch
        times = np.array([comment.time for thread in batch.threads for comment in thread.comments], np.float64)
        known = np.isfinite(times)
        first = np.full(len(batch.threads), np.inf)
        np.minimum.at(first, batch.thread[known], times[known])
        with np.errstate(over="ignore", invalid="ignore"):
            delay = np.where(known, np.minimum(times - first[batch.thread], MAX_SECONDS), 0).round()
        offset = batch.thread * (2.0 * MAX_SECONDS)
        return np.where(known, delay, np.maximum.accumulate(delay + offset) - offset)

    @cached_property
    def order(self) -> Ints:
        """The rows of each thread, oldest first. The order of the page settles ties."""
        return np.lexsort((self.time, self.batch.thread))

    @cached_property
    def arrival(self) -> Ints:
        """Each row's place in `order`."""
        places = np.empty(len(self.order), np.intp)
        places[self.order] = np.arange(len(places))
        return places

    @cached_property
    def siblings(self) -> Ints:
        """A number shared by the comments that answer the same thing, even if that is not on the page."""
        numbers: dict[tuple[int, str | None], int] = {}
        keys = [(index, c.parent_id) for index, thread in enumerate(self.batch.threads) for c in thread.comments]
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)

    @cached_property
    def features(self) -> dict[str, Floats]:
        batch, time, parent = self.batch, self.time, self.batch.parent
        thread, rows = batch.thread, np.arange(len(batch))
        size = np.diff(batch.thread_starts)[thread]
        earlier = self.arrival - batch.thread_starts[thread]
        is_reply = parent >= 0
        names_parent = np.array([c.parent_id is not None for t in batch.threads for c in t.comments], np.bool_)
        depth, descendants = _depth_and_descendants(parent)
        replies = batch.dense["replies"]

        by_siblings = self.order[np.argsort(self.siblings[self.order], kind="stable")]
        grouped = self.siblings[by_siblings]
        elder = np.empty(len(rows))
        elder[by_siblings] = rows - np.searchsorted(grouped, grouped)

        clock = time + thread * (2.0 * MAX_SECONDS)
        next_hours = np.searchsorted(clock[self.order], clock + 3 * 3600, "right") - self.arrival - 1
        last_reply = time.copy()
        np.maximum.at(last_reply, parent[is_reply], time[is_reply])

        def of_parent(values: Floats | Ints) -> Floats:
            return np.where(is_reply, values[parent], -1.0)

        return self._authors() | {
            "thread_size": np.log(size),
            "delay": np.log1p(time / 600),
            "hours": np.log1p(time / 7200),
            "earlier": np.log1p(earlier),
            "earlier_share": earlier / size,
            "elder_siblings": np.log1p(elder),
            "sibling_count": np.bincount(self.siblings)[self.siblings].astype(np.float64),
            "after_parent": np.where(is_reply, np.log1p(np.maximum(time - time[parent], 0) / 600), 0),
            "depth": np.log1p(np.maximum(depth, names_parent)),
            "is_reply": names_parent.astype(np.float64),
            "lost_parent": (names_parent & ~is_reply).astype(np.float64),
            "audience": next_hours.astype(np.float64),
            "descendants": descendants,
            "descendant_share": descendants / size,
            "reply_share": ratio(replies, np.bincount(thread, replies)[thread]),
            "reply_span": last_reply - time,
            "parent_earlier": of_parent(earlier / size),
            "parent_descendants": of_parent(descendants),
        }

    def _authors(self) -> dict[str, Floats]:
        batch, parent = self.batch, self.batch.parent
        numbers: dict[tuple[int, str], int] = {}
        author = np.array(
            [
                numbers.setdefault((index, comment.author), len(numbers) + 1) if comment.author else 0
                for index, thread in enumerate(batch.threads)
                for comment in thread.comments
            ],
            np.intp,
        )
        by_op = np.array([bool(comment.by_op) for thread in batch.threads for comment in thread.comments], np.float64)
        is_reply = parent >= 0
        grandparent = np.where(is_reply, parent[parent], -1)
        return {
            "by_op": by_op,
            "op_replied": np.bincount(parent[is_reply], by_op[is_reply], len(parent)).astype(np.float64),
            "author_comments": np.where(author > 0, np.bincount(author)[author], 0.0),
            "answers_back": ((grandparent >= 0) & (author > 0) & (author == author[grandparent])).astype(np.float64),
        }


def _depth_and_descendants(parent: Ints) -> tuple[Floats, Floats]:
    """By pointer doubling: each round, every comment looks twice as far up."""
    count = len(parent)
    above = np.append(np.where(parent >= 0, parent, count), count)
    depth, below = (above < count).astype(np.float64), np.ones(count + 1)
    for _ in range(_DOUBLINGS):
        depth += depth[above]
        below += np.bincount(above[:count], below[:count], count + 1)
        above = above[above]
    return depth[:count], below[:count] - 1
