"""What a comment says in its own prose, and how that bears on what it answers.

Repeats, word salad, generic words and borrowed passages add nothing here. Nothing depends on a comment's time,
position or replies, except that of two comments which share a passage the later one has borrowed it.
"""

import numpy as np

from readworthy_worker.context.copies import Copies
from readworthy_worker.context.padding import find_salad
from readworthy_worker.context.usage import usage
from readworthy_worker.features import Batch
from readworthy_worker.text.arrays import Bools, Floats, Ints, owners, ratio
from readworthy_worker.text.splitting import Kind

GENERIC_WEIGHT = 0.25  # of a word such as "think", when two texts are compared
MIN_TOPIC_STEMS = 2


def substance_features(batch: Batch, copies: Copies) -> dict[str, Floats]:
    """A feature is NaN where it cannot be known, such as relevance to an article that the page does not have."""
    own, dense = batch.own, batch.dense
    salad = find_salad(own)
    prose = own.keep(~(salad | copies.borrowed))
    counts, width = prose.stem_counts, own.words.stem_count
    rows, stems = owners(counts.indptr), counts.indices.astype(np.intp)
    specificity = usage().specificity(own.words)[stems]
    weight = specificity + GENERIC_WEIGHT

    def total(per_stem: Floats) -> Floats:
        return np.bincount(rows, per_stem, len(batch)).astype(np.float64)

    article = batch.article.stem_counts
    parent, is_reply = batch.parent[rows], batch.parent >= 0
    in_article = _among(batch.thread[rows] * width + stems, owners(article.indptr) * width + article.indices)
    in_topic = np.where(parent >= 0, _among(parent * width + stems, rows * width + stems), in_article)
    distinct = np.diff(counts.indptr)
    has_topic = np.where(is_reply, distinct[batch.parent], np.diff(article.indptr)[batch.thread]) >= MIN_TOPIC_STEMS

    # The thread's themes come from its top-level comments alone, so that replies change nobody else's score.
    _, theme = np.unique(batch.thread[rows] * width + stems, return_inverse=True)
    users = np.bincount(theme, parent < 0)[theme] - (parent < 0)
    opens = ~is_reply & (distinct > 0)
    others = np.bincount(batch.thread, opens)[batch.thread] - opens
    specific, mass, on_topic = total(specificity), total(weight), total(weight * in_topic)
    novel = total(weight * ((users == 0) & ~in_article & ~in_topic))

    tokens = np.diff(own.starts)
    last_kind = np.full(len(batch), -1)
    last_kind[tokens > 0] = own.words.kind[own.ids[own.starts[1:][tokens > 0] - 1]]
    return {
        "substance": np.log1p(specific),
        "specificity": ratio(specific, distinct),
        "topic_words": np.where(has_topic, np.log1p(on_topic), np.nan),
        "topic_share": np.where(has_topic, ratio(on_topic, mass), np.nan),
        "themes": np.where(others > 0, np.sqrt(total(specificity * users) / (others + 1)), np.nan),
        "novelty": np.where(others > 0, ratio(novel, mass), np.nan),
        "has_link": np.sign(dense["links"]),
        "has_quote": np.sign(dense["quoted_words"]),
        "has_code": np.sign(dense["code_length"]),
        "capitals": ratio(dense["uppercase"], dense["words"]),
        "ends_in_question": (last_kind == Kind.QUESTION).astype(np.float64),
        "salad_share": ratio(own.count(salad), tokens),
        "repeated_share": copies.repeated,
        "copied_share": copies.share,
        "variety": np.diff(own.stem_counts.indptr).astype(np.float64),
    }


def _among(keys: Ints, ordered: Ints) -> Bools:
    found: Bools = np.append(ordered, -1)[np.searchsorted(ordered, keys)] == keys
    return found
