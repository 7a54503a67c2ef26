"""Count the table of ordinary usage that `context.usage` reads."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from readworthy_worker.context.usage import STEPS_PER_NAT, Usage
from readworthy_worker.features import Batch, Vocabulary
from readworthy_worker.text.arrays import Keys
from readworthy_worker.text.lexicon import TAGS
from readworthy_worker.text.words import keys_of, stems_of

GENERIC_WORDS = Path(__file__).with_name("generic_words.txt")
COMMON_TOKENS = 700
MAX_NATS = 3
MIN_COMMENTS = 15  # a rarer stem is taken to be specific
GENERIC_ECHO, SPECIFIC_ECHO = 0.04, 0.12
PRIOR_ECHO, PRIOR_ARTICLES = 0.08, 10


def count_usage(batches: Sequence[Batch]) -> Usage:
    keys, uses = np.unique(np.concatenate([b.own.words.key[b.own.ids] for b in batches]), return_counts=True)
    stems, specificity = _specificity(batches)
    usage = Usage(keys[np.argsort(-uses, kind="stable")[:COMMON_TOKENS]], np.empty(0, np.int8), stems, specificity)
    return replace(usage, affinity=_affinity(usage, batches))


def _affinity(usage: Usage, batches: Sequence[Batch]) -> NDArray[np.int8]:
    """Pointwise mutual information of neighbouring tokens. A pair that is too rare to judge gets 0."""
    size = len(usage.common) + len(TAGS)
    classes = np.concatenate([usage.classes(batch.own.words)[batch.own.ids] for batch in batches])
    seen = np.bincount(classes[:-1] * size + classes[1:], minlength=size * size).reshape(size, size)
    by_chance = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    nats = np.clip(np.log((seen + 0.5) / (by_chance + 0.5)), -MAX_NATS, MAX_NATS)
    return np.asarray(np.round(nats * STEPS_PER_NAT), np.int8)


def _specificity(batches: Sequence[Batch]) -> tuple[Keys, NDArray[np.float16]]:
    """A stem is specific if comments echo it when the question uses it, and generic if that makes no difference."""
    vocabulary = Vocabulary.fit("stem", batches, min_comments=MIN_COMMENTS)
    used, prompted, echoed = np.zeros((3, len(vocabulary)))
    for batch in batches:
        comments = vocabulary.transform(batch).sign()
        articles = vocabulary.transform(replace(batch, own=batch.article)).sign()[batch.thread]
        used += comments.sum(axis=0)
        prompted += articles.sum(axis=0)
        echoed += comments.multiply(articles).sum(axis=0)
    echo = (echoed + PRIOR_ECHO * PRIOR_ARTICLES) / (prompted + PRIOR_ARTICLES) - used / sum(map(len, batches))
    specificity = np.clip((echo - GENERIC_ECHO) / (SPECIFIC_ECHO - GENERIC_ECHO), 0, 1)
    lines = GENERIC_WORDS.read_text(encoding="utf-8").splitlines()
    listed = keys_of(stems_of([word for line in lines if not line.startswith("#") for word in line.split()]))
    keys, firsts = np.unique(np.concatenate([listed, vocabulary.keys]), return_index=True)
    return keys, np.concatenate([np.zeros(len(listed)), specificity])[firsts].astype(np.float16)
