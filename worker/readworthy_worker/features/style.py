"""Dense features of a comment's text alone. Each is finite and bounded, whatever the text."""

import numpy as np

from readworthy_worker.text.arrays import Bools, Floats, Ints, ratio
from readworthy_worker.text.splitting import Kind
from readworthy_worker.text.tokens import Tokens, tally

TEXT_FEATURES = (
    "words",
    "sqrt_length",
    "log_length",
    "sentences",
    "word_length",
    "sentence_length",
    "uppercase",
    "questions",
    "exclamations",
    "complexity",
    "spelling",
    "profanity",
    "reading_ease",
    "grade",
    "sentiment",
    "subjectivity",
    "stop_words",
    "numbers",
    "links",
    "lines",
    "quoted_words",
    "quoted_share",
    "code_length",
)
MAX_COUNT = 10_000
MAX_SENTENCE_LENGTH = 100
_NEGATION_REACH = 2  # "not good", "not very good"
_NEGATED = -0.5  # "not good" is mildly bad, as in the lexicon's own use


def text_features(own: Tokens, quoted: Tokens, code_length: Ints) -> dict[str, Floats]:
    words, ids = own.words, own.ids
    kinds = _count_by_kind(own, np.arange(len(ids)))
    endings = _count_by_kind(own, own.sentence_ends)
    total = kinds[Kind.WORD] + kinds[Kind.NUMBER]
    sentences = np.bincount(own.row[own.sentence_starts], minlength=len(own))
    quoted_words = quoted.count(words.is_word[quoted.ids])

    def per_word(values: Bools | Ints) -> Floats:
        return ratio(own.count((values * words.is_word)[ids]), total)

    sentence_length = np.minimum(ratio(total, sentences), MAX_SENTENCE_LENGTH)
    syllables = per_word(words.syllables)
    counts = {
        "words": total,
        "sentences": sentences,
        "uppercase": own.count((words.is_upper & words.is_alphabetic)[ids]),
        "links": kinds[Kind.LINK],
        "lines": kinds[Kind.BREAK] + (np.diff(own.starts) > 0),
        "quoted_words": quoted_words,
        "code_length": code_length,
    }
    features = {name: np.minimum(count, MAX_COUNT).astype(np.float64) for name, count in counts.items()}
    features["sentiment"], features["subjectivity"] = _mood(own)
    return features | {
        "sqrt_length": np.sqrt(features["words"]),
        "log_length": np.log1p(features["words"]),
        "word_length": per_word(words.length),
        "sentence_length": sentence_length,
        "questions": ratio(endings[Kind.QUESTION], sentences),
        "exclamations": ratio(endings[Kind.EXCLAMATION], sentences),
        "complexity": np.minimum(_entropy(own, total), np.log2(MAX_COUNT)),
        "spelling": per_word(words.is_alphabetic & ~words.known),
        "profanity": per_word(words.is_profane),
        "reading_ease": np.clip(206.835 - 1.015 * sentence_length - 84.6 * syllables, -50, 121.22),
        "grade": np.clip(0.39 * sentence_length + 11.8 * syllables - 15.59, -3.4, 30),
        "stop_words": per_word(words.is_stop),
        "numbers": ratio(kinds[Kind.NUMBER], total),
        "quoted_share": ratio(quoted_words, quoted_words + total),
    }


def _count_by_kind(tokens: Tokens, places: Ints) -> Ints:
    cells = tokens.row[places] * len(Kind) + tokens.words.kind[tokens.ids[places]]
    return np.bincount(cells, minlength=len(tokens) * len(Kind)).reshape(len(tokens), len(Kind)).T


def _entropy(tokens: Tokens, total: Ints) -> Floats:
    """Bits per word, ignoring case."""
    spellings, spelling = np.unique(tokens.words.key, return_inverse=True)
    places = np.flatnonzero(tokens.words.is_word[tokens.ids])
    counts = tally(tokens.row[places], spelling[tokens.ids[places]], len(tokens), len(spellings))
    counts.data *= np.log2(counts.data)
    bits: Floats = np.maximum(np.log2(np.maximum(total, 1)) - ratio(counts.sum(axis=1), total), 0)
    return bits


def _mood(tokens: Tokens) -> tuple[Floats, Floats]:
    """Mean polarity and subjectivity of the words that the sentiment lexicon lists."""
    words, ids = tokens.words, tokens.ids
    places = np.flatnonzero(words.has_mood[ids])
    rows = tokens.row[places]
    negated = np.zeros(len(places), np.bool_)
    unbroken = np.ones(len(places), np.bool_)
    for step in range(1, _NEGATION_REACH + 1):
        before = ids[np.maximum(places - step, 0)]
        unbroken &= (places - step >= tokens.starts[rows]) & words.is_word[before]
        negated |= unbroken & words.is_negation[before]
    polarity = words.polarity[ids[places]] * np.where(negated, _NEGATED, 1)
    listed = np.bincount(rows, minlength=len(tokens))
    return (
        ratio(np.bincount(rows, polarity, len(tokens)), listed),
        ratio(np.bincount(rows, words.subjectivity[ids[places]], len(tokens)), listed),
    )
