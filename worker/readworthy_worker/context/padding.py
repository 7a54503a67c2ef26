"""Find the parts of a comment that only make it longer: word salad, empty sentences and an unrelated ending."""

from dataclasses import dataclass

import numpy as np

from readworthy_worker.context.usage import STEPS_PER_NAT, usage
from readworthy_worker.text.arrays import Bools, Floats, Ints
from readworthy_worker.text.splitting import Kind
from readworthy_worker.text.tokens import Tokens

JUMBLE_TOKENS = 12
JUMBLE_NATS = -5  # so many tokens of real prose add up to about +12, and shuffled to about -12
BARE_WORDS = 8  # in a row, without one "the", "is" or comma
BARE_LIST_TOKENS = 32  # in a row, with commas but at most one "the" or "is"

EMPTY_DENSITY = 0.03  # specific words per word; ordinary prose has about five times this
DENSITY_OFFSET = 3
TYING_SPECIFICITY = 0.25  # a vaguer word does not tie two sentences together
MIN_TAIL_WORDS = 12
MIN_PADDING_TOKENS = 10
WORDS_PER_SPECIFIC = 12
OPENING_WORDS = 8
_LEVELS = 15  # specificity rides through the sort in the lowest bits


def find_salad(tokens: Tokens) -> Bools:
    """For each token, whether it lies among words in random order or without grammar."""
    words, ids, table = tokens.words, tokens.ids, usage()
    classes = table.classes(words)[ids]
    affinity = np.zeros(len(ids), np.int8)
    affinity[1:] = table.affinity.ravel().take(classes[:-1] * len(table.affinity) + classes[1:])
    affinity[tokens.starts[:-1][np.diff(tokens.starts) > 0]] = 0
    salad = np.zeros(len(ids), np.bool_)
    _mark(salad, tokens, affinity, JUMBLE_TOKENS, JUMBLE_NATS * STEPS_PER_NAT)
    _mark(salad, tokens, (~words.is_content & (words.kind != Kind.STOP))[ids], BARE_WORDS, 0)
    _mark(salad, tokens, (words.is_stop | (words.kind == Kind.NUMBER))[ids], BARE_LIST_TOKENS, 1)
    return salad


def _mark(flags: Bools, tokens: Tokens, values: Ints | Bools, width: int, limit: int) -> None:
    """Flag every stretch of `width` tokens within a comment whose values add up to `limit` or less."""
    sums = np.zeros(len(values) + 1, np.int32)
    np.cumsum(values, out=sums[1:])
    firsts = np.flatnonzero(sums[width:] - sums[:-width] <= limit)
    firsts = firsts[tokens.row[firsts] == tokens.row[firsts + width - 1]]
    for step in range(width if len(firsts) else 0):
        flags[firsts + step] = True


@dataclass(frozen=True)
class Mentions:
    """Each distinct stem of each comment, in the order of row and stem, and the sentences that it spans."""

    row: Ints
    stem: Ints
    first: Ints
    last: Ints
    specificity: Floats
    token_sentence: Ints  # for each token; that of the last word before it, if it is no word
    sentence_row: Ints
    sentence_words: Ints

    @classmethod
    def of(cls, tokens: Tokens, counted: Bools) -> "Mentions":
        words, starts = tokens.words, tokens.sentence_starts
        sentence = np.repeat(np.arange(-1, len(starts)), np.diff(starts, prepend=0, append=len(tokens.ids)))
        places = np.flatnonzero(words.is_content[tokens.ids] & counted)
        uses = words.stem[tokens.ids[places]]
        # Sentences are numbered through the batch, so one sort of stem and sentence also groups each stem by row.
        bits = len(starts).bit_length()
        levels = np.round(usage().specificity(words) * _LEVELS).astype(np.intp)[tokens.ids[places]]
        ordered = np.sort((uses << bits | sentence[places]) * (_LEVELS + 1) + levels)
        ordered, levels = np.divmod(ordered, _LEVELS + 1)
        stem, where = ordered >> bits, ordered & (1 << bits) - 1
        sentence_row = tokens.row[starts]
        key = sentence_row[where] * words.stem_count + stem
        opens = np.flatnonzero(np.diff(key, prepend=-1))
        closes = np.append(opens[1:], len(key))[: len(opens)] - 1
        order = np.argsort(sentence_row[where[opens]].astype(np.min_scalar_type(len(tokens))), kind="stable")
        opens, closes = opens[order], closes[order]
        return cls(
            row=sentence_row[where[opens]],
            stem=stem[opens],
            first=where[opens],
            last=where[closes],
            specificity=levels[opens] / _LEVELS,
            token_sentence=sentence,
            sentence_row=sentence_row,
            sentence_words=np.bincount(sentence[words.is_word[tokens.ids] & counted], minlength=len(starts)),
        )


def backed_words(mentions: Mentions) -> Floats:
    """Each sentence's words, as far as new and specific words back them. A repeated sentence has none."""
    row = mentions.sentence_row
    backing = WORDS_PER_SPECIFIC * np.bincount(mentions.first, mentions.specificity, len(row))
    return np.minimum(mentions.sentence_words, backing + OPENING_WORDS * (np.diff(row, prepend=-1) > 0))


def without_filler(tokens: Tokens, mentions: Mentions, filler: Bools) -> Tokens:
    """A closing "Thanks!" stays: it says something about the writer, and is too short to pad with."""
    sentence = mentions.token_sentence
    padding = np.append(filler, False)[sentence] & (np.append(mentions.sentence_row, -1)[sentence] == tokens.row)
    return tokens.keep(~(padding & (tokens.count(padding) >= MIN_PADDING_TOKENS)[tokens.row]))


def find_filler(mentions: Mentions, relevant: Bools, rows: int) -> Bools:
    """For each sentence, whether it names nothing, or lies in an ending that has no tie to anything before it.

    `relevant` marks the mentions that the article, the parent or the thread shares. An opening sentence always counts.
    """
    row, words = mentions.sentence_row, mentions.sentence_words
    count, numbers = len(row), np.arange(len(row))
    opening = np.diff(row, prepend=-1) > 0
    is_empty = np.bincount(mentions.first, mentions.specificity, count) < EMPTY_DENSITY * (words + DENSITY_OFFSET)

    ties = mentions.specificity >= TYING_SPECIFICITY
    last_relevant = np.full(rows, -1)
    np.maximum.at(last_relevant, mentions.row[ties & relevant], mentions.last[ties & relevant])
    spans = np.bincount(mentions.first[ties] + 1, minlength=count + 1)
    spans -= np.bincount(mentions.last[ties] + 1, minlength=count + 1)
    breaks = ~opening & (np.cumsum(spans)[:-1] == 0) & (numbers > last_relevant[row])
    first_break = np.full(rows, count)
    np.minimum.at(first_break, row[breaks], numbers[breaks])
    in_tail = numbers >= first_break[row]
    in_tail &= np.bincount(row, words * in_tail)[row] >= MIN_TAIL_WORDS
    filler: Bools = ~opening & (is_empty | in_tail)
    return filler
