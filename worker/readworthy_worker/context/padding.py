"""Find the stretches of a comment that are not prose: words in random order, or words without grammar."""

import numpy as np

from readworthy_worker.context.usage import STEPS_PER_NAT, usage
from readworthy_worker.text.arrays import Bools, Ints
from readworthy_worker.text.splitting import Kind
from readworthy_worker.text.tokens import Tokens

JUMBLE_TOKENS = 12
JUMBLE_NATS = -3  # so many tokens of real prose add up to about +12, and shuffled to about -12
BARE_WORDS = 8  # in a row, without one "the", "is" or comma


def find_salad(tokens: Tokens) -> Bools:
    """For each token, whether it lies in word salad."""
    words, ids, table = tokens.words, tokens.ids, usage()
    classes = table.classes(words)[ids]
    affinity = np.zeros(len(ids), np.int8)
    affinity[1:] = table.affinity.ravel().take(classes[:-1] * len(table.affinity) + classes[1:])
    affinity[tokens.starts[:-1][np.diff(tokens.starts) > 0]] = 0
    salad = np.zeros(len(ids), np.bool_)
    _mark(salad, tokens, affinity, JUMBLE_TOKENS, JUMBLE_NATS * STEPS_PER_NAT)
    is_glue = ~words.is_content & (words.kind != Kind.STOP)
    _mark(salad, tokens, is_glue[ids], BARE_WORDS, 0)
    return salad


def _mark(flags: Bools, tokens: Tokens, values: Ints | Bools, width: int, limit: int) -> None:
    """Flag every stretch of `width` tokens within a comment whose values add up to `limit` or less."""
    sums = np.zeros(len(values) + 1, np.int32)
    np.cumsum(values, out=sums[1:])
    firsts = np.flatnonzero(sums[width:] - sums[:-width] <= limit)
    firsts = firsts[tokens.row[firsts] == tokens.row[firsts + width - 1]]
    for step in range(width):
        flags[firsts + step] = True
