"""Dense features that relate a comment to its thread, its article and its moment."""

from collections.abc import Sequence

import numpy as np

from readworthy_worker.features.style import MAX_COUNT
from readworthy_worker.records import Thread
from readworthy_worker.text.arrays import Floats, Ints, owners, ratio
from readworthy_worker.text.tokens import Tokens

THREAD_FEATURES = ("lengthiness", "informativeness", "thread_relevance", "article_relevance")
POSITION_FEATURES = ("timeliness", "replies")

THREAD_STEMS = 100
MAX_LENGTHINESS = 20
MAX_DELAY = 10 * 365 * 86400


def thread_features(own: Tokens, article: Tokens, thread: Ints, words: Floats) -> dict[str, Floats]:
    counts, width = own.stem_counts, own.words.stem_count
    rows = owners(counts.indptr)
    comments = np.bincount(thread, minlength=len(article))

    # A term is one stem in one thread.
    terms, term = np.unique(thread[rows] * width + counts.indices, return_inverse=True)
    term_thread = terms // max(width, 1)
    uses = np.bincount(term, counts.data, len(terms)).astype(np.intp)
    spread = np.bincount(term, minlength=len(terms))
    order = np.argsort(term_thread * (uses.max(initial=0) + 1) - uses, kind="stable")
    is_common = np.empty(len(terms), np.bool_)
    is_common[order] = np.arange(len(terms)) - np.searchsorted(term_thread, term_thread) < THREAD_STEMS
    article_terms = owners(article.stem_counts.indptr) * width + article.stem_counts.indices
    in_article = np.searchsorted(article_terms, terms, "right") > np.searchsorted(article_terms, terms)

    total = np.bincount(rows, counts.data, len(own))

    def mean(per_term: Floats) -> Floats:
        return ratio(np.bincount(rows, counts.data * per_term[term], len(own)), total)

    mean_words = ratio(np.bincount(thread, words, len(article)), comments)
    return {
        "lengthiness": np.minimum(ratio(words, mean_words[thread]), MAX_LENGTHINESS),
        "informativeness": mean(np.log(np.minimum(comments[term_thread] / spread, MAX_COUNT))),
        "thread_relevance": mean(is_common.astype(np.float64)),
        "article_relevance": mean(in_article.astype(np.float64)),
    }


def position_features(threads: Sequence[Thread], thread: Ints, parent: Ints) -> dict[str, Floats]:
    times = np.array([comment.time for item in threads for comment in item.comments], np.float64)
    posted = np.array([item.time for item in threads], np.float64)
    times[~np.isfinite(times)] = np.nan
    first = np.full(len(threads), np.nan)
    np.fmin.at(first, thread, times)
    with np.errstate(over="ignore"):
        delay = times - np.where(np.isfinite(posted), posted, first)[thread]
    replies = np.bincount(parent[parent >= 0], minlength=len(parent))
    return {
        "timeliness": np.log1p(np.clip(np.nan_to_num(delay), 0, MAX_DELAY)),
        "replies": np.minimum(replies, MAX_COUNT).astype(np.float64),
    }


def parent_rows(threads: Sequence[Thread]) -> Ints:
    """The row of each comment's parent: -1 if it is missing or the comment itself, and the first of repeated ids."""
    parents: list[int] = []
    for thread in threads:
        last = len(parents) + len(thread.comments) - 1
        row: dict[str | None, int] = {comment.id: last - back for back, comment in enumerate(reversed(thread.comments))}
        parents += [row.get(comment.parent_id, -1) for comment in thread.comments]
    rows = np.array(parents, np.intp)
    rows[rows == np.arange(len(rows))] = -1
    return rows
