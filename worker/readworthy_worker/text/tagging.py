"""Parts of speech: each word's commonest tag, corrected by the word before it."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from readworthy_worker.text.arrays import Bools, Ints
from readworthy_worker.text.lexicon import TAG_NUMBER, TAGS
from readworthy_worker.text.splitting import Kind

_KIND_TAGS = {
    Kind.NUMBER: "CD",
    Kind.LINK: "LINK",
    Kind.CODE: "CODE",
    Kind.STOP: ".",
    Kind.QUESTION: ".",
    Kind.EXCLAMATION: ".",
    Kind.BREAK: "BREAK",
}
_MARK_TAGS = {mark: marks[0] for marks in (",", ":;-–—", "()[]{}", "\"'«»") for mark in marks} | {"&": "CC"}
_SUFFIX_TAGS = (
    (("ed",), "VBN"),
    (("ing",), "VBG"),
    (("ly",), "RB"),
    (("able", "ible", "al", "ful", "ic", "ish", "ive", "less", "ous"), "JJ"),
    (("ss", "us", "is", "'s"), "NN"),
    (("s",), "NNS"),
)
# The tags before, the word's own tags, whether WordNet must know it as a verb, and its new tag.
_CORRECTIONS = (
    ("TO MD", "NN VBP", True, "VB"),
    ("MD", "IN JJ", True, "VB"),
    ("PRP", "NN VB IN", True, "VBP"),
    ("NNS WP WDT", "VB", True, "VBP"),
    ("PRP NNP", "VBN", False, "VBD"),
    ("DT PRP$ JJ", "VB VBP", True, "NN"),
    ("VB VBZ VBP", "VBD", False, "VBN"),
)


def tags_alone(texts: Sequence[str], kinds: Sequence[Kind], as_written: Ints, lower_case: Ints) -> tuple[Ints, Ints]:
    """Each token's tag within a sentence and at the start of one, given the lexicon's tags for its two spellings."""
    within = as_written.copy()
    unlisted = np.flatnonzero(as_written < 0)
    within[unlisted] = [
        # A capital within a sentence marks a name, but capitals throughout are only loud.
        lower
        if lower >= 0 and (not texts[index].istitle() or "'" in texts[index])
        else TAG_NUMBER[_guess(texts[index], kinds[index])]
        for index, lower in zip(unlisted.tolist(), lower_case[unlisted].tolist(), strict=True)
    ]
    return within, np.where(lower_case >= 0, lower_case, within)


def _guess(text: str, kind: Kind) -> str:
    if kind in _KIND_TAGS:
        return _KIND_TAGS[kind]
    if kind is Kind.OTHER:
        return _MARK_TAGS.get(text) or ("$" if unicodedata.category(text[0]) == "Sc" else "SYM")
    if text[0].isupper():
        return "NNP"
    if "-" in text:
        return "JJ"
    for suffixes, tag in _SUFFIX_TAGS:
        if text.endswith(suffixes):
            return tag
    return "NN"


def _correction_table() -> Ints:
    table = np.empty((2, len(TAGS), len(TAGS)), np.int8)
    table[:] = np.arange(len(TAGS))
    for before, own, verbs_only, corrected in _CORRECTIONS:
        for previous in before.split():
            for tag in own.split():
                table[int(verbs_only) :, TAG_NUMBER[previous], TAG_NUMBER[tag]] = TAG_NUMBER[corrected]
    return table.ravel()


_CORRECTED = _correction_table()


def in_context(tags: Ints, can_be_verb: Bools, sentence_starts: Ints) -> Ints:
    previous = np.roll(tags, 1).astype(np.intp)
    previous[sentence_starts] = TAG_NUMBER["."]
    corrected: Ints = _CORRECTED[(can_be_verb * len(TAGS) + previous) * len(TAGS) + tags]
    return corrected
