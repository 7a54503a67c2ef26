"""Find passages that a comment took from the article, from an earlier comment or from itself."""

from dataclasses import dataclass

import numpy as np

from readworthy_worker.context.position import Position
from readworthy_worker.features import Batch
from readworthy_worker.text.arrays import Bools, Floats, Ints, Keys, ratio
from readworthy_worker.text.tokens import Tokens, tally

SHINGLE = 4
MIN_SHINGLES = 3  # six words: many people write "thank you so much" unprompted
COPY_SHARE = 0.4  # less than this is a quotation, or the overlap of people who discuss one thing
_THREAD_MIXER = np.uint64(0xD1B54A32D192ED03)  # any large odd number


@dataclass(frozen=True)
class Copies:
    share: Floats  # of each comment's runs of words, those that the article or another comment had first; 0 if few
    source: Ints  # the row of the chief source; -1 for the article, or for none
    repeated: Floats  # of each comment's runs of words, those that it had already used
    borrowed: Bools  # for each token of `batch.own`


def find_copies(batch: Batch, position: Position) -> Copies:
    """Sorts every run of words once, so no two comments are ever compared, however many copies there are."""
    is_word = batch.own.words.is_word
    places = np.flatnonzero(is_word[batch.own.ids])
    words = Tokens(batch.own.words, batch.own.ids[places], np.searchsorted(places, batch.own.starts))
    article = batch.article.keep(is_word[batch.article.ids])

    # Each run is one integer: its hash in the high bits, and below that who wrote it (0 is the article).
    bits = np.uint64(len(batch).bit_length())
    low = (np.uint64(1) << bits) - np.uint64(1)
    keys = words.ngram_keys(SHINGLE)
    runs = _in_thread(keys, batch.thread[words.row]) & ~low | (position.arrival[words.row] + 1).astype(np.uint64)
    article_keys = article.ngram_keys(SHINGLE)
    ordered = np.concatenate([runs[keys != 0], _in_thread(article_keys, article.row)[article_keys != 0] & ~low])
    ordered.sort()

    again = np.flatnonzero((ordered[1:] ^ ordered[:-1]) <= low) + 1
    first = ordered[np.maximum.accumulate(np.where(np.diff(again, prepend=-1) > 1, again - 1, 0))]
    repeater = (ordered[again][ordered[again] == ordered[again - 1]] & low).astype(np.intp)
    repeats = np.bincount(repeater, minlength=len(batch) + 1)[1:][position.arrival]
    taken = ordered[again] != first
    later, first = ordered[again][taken], first[taken]
    taker = position.order[(later & low).astype(np.intp) - 1]

    by_source = tally(taker, (first & low).astype(np.intp), len(batch), len(batch) + 1)
    by_source.data[by_source.data < MIN_SHINGLES] = 0  # a set phrase, shared by chance
    run_count = np.maximum(np.diff(words.starts) - SHINGLE + 1, 0)
    share = ratio(by_source.sum(axis=1), run_count)
    share[share < COPY_SHARE] = 0
    borrowers = np.flatnonzero(share)
    source = np.full(len(batch), -1)
    borrowed = np.zeros(len(batch.own.ids), np.bool_)
    if len(borrowers):
        source[borrowers] = np.append(-1, position.order)[by_source[borrowers].argmax(axis=1)]
        suspects = np.flatnonzero((share > 0)[words.row] & (keys != 0))
        copied = suspects[np.isin(runs[suspects], later[share[taker] > 0])]
        borrowed[places[copied[:, None] + np.arange(SHINGLE)]] = True
    return Copies(share, source, ratio(repeats, run_count), borrowed)


def _in_thread(keys: Keys, thread: Ints) -> Keys:
    return keys + thread.astype(np.uint64) * _THREAD_MIXER
