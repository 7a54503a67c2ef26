"""Everything that can be known about a token without its context, worked out once per distinct token."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
import Stemmer
from numpy.typing import NDArray

from readworthy_worker.text.arrays import Bools, Floats, Ints, Keys
from readworthy_worker.text.lexicon import ENTRY, lexicon
from readworthy_worker.text.splitting import Kind
from readworthy_worker.text.tagging import tags_alone

__all__ = ["PROPERTIES", "Kind", "Words", "keys_of", "properties_of"]

PROPERTIES = np.dtype(
    [
        *ENTRY.descr,
        ("opening_tag", np.int8),  # the tag at the start of a sentence, where a capital says nothing
        ("kind", np.int8),
        ("key", np.uint64),
        ("stem_key", np.uint64),
        ("length", np.int8),
        ("syllables", np.int8),
        ("is_upper", np.bool_),
        ("is_profane", np.bool_),
        ("is_negation", np.bool_),
        ("is_latin", np.bool_),
        ("is_ascii", np.bool_),
    ],
    align=True,
)

_VOWELS = [ord(letter) for letter in "aeiouyàáâäèéêëìíîïòóôöùúûü"]
# The patterns below search words that stand one to a line. Each starts with a letter, which makes the search quick.
# An e is silent in "make", "makes" and "asked", but not in "table", "boxes" or "wanted".
_SILENT_E = re.compile(
    r"e(?:(?<=[^aeiouyl]e)|(?<=[aeiouyl]le)[sd]?|(?<=[^aeiouyltd]e)d|(?<=[^aeiouylscgxzh]e)s|(?<=the)s)(?=\n)"
)
_SPLIT_VOWELS = re.compile(r"i(?:(?<=[^cst\n]i)[ao](?!n)|(?<=[aeiouy]i)ng|(?<=ei)sm)|u(?<=[^gq]u)a")
_JOINED = re.compile("['-]")
_OTHER_SCRIPT = re.compile("\n[\u0250-\u1dff\u1f00-\U0010ffff]")
_NEGATION_ENDING = re.compile("n't(?=\n)")
_PROFANE_PART = re.compile(r"fu+c+k|shit(?!ake|e?i)|bitch|a(?:ss|rse)hole|d(?:ickhead|ouche)")
_PROFANE_WORD = re.compile(
    r"\n(?:(?:dumb|jack|smart)?ass(?:es)?|arse|bastards?|bollocks|bugger|crap(?:py)?|cunts?|(?:god)?dam(?:n|ned|[nm]it)"
    r"|dicks?|cock(?:s|suckers?)?|pricks?|piss(?:ed|es|ing)?|puss(?:y|ies)|slut(?:s|ty)?|whores?|twats?|tits"
    r"|wank(?:ers?)?|fag(?:got)?s?|nigg(?:er|a)s?|retard(?:s|ed)?|fc?k(?:ing|ed|in)?|fuk|wtf|stfu|gtfo|ffs)(?=\n)"
)


def keys_of(texts: Sequence[str]) -> Keys:
    """Hashes that are the same in every process, so that models can store them."""
    return np.frombuffer(b"".join([blake2b(text.encode(), digest_size=8).digest() for text in texts]), "<u8")


_NEGATIONS = keys_of(("no", "not", "never", "cannot", "hardly", "without", "dont", "doesnt", "isnt", "cant"))


def stems_of(words: Sequence[str]) -> list[str]:
    """Porter stems of lower-case words."""
    stems: list[str] = Stemmer.Stemmer("porter", 0).stemWords([word.removesuffix("'s") for word in words])
    return [stem if len(word) > 2 else word for word, stem in zip(words, stems, strict=True)]


def syllables_of(words: Sequence[str]) -> Ints:
    """Estimates from the spelling of lower-case words."""
    lines = _Lines(words)
    vowels = np.isin(lines.letters, _VOWELS, kind="table")
    runs = np.bincount(lines.line[1:][vowels[1:] & ~vowels[:-1]], minlength=len(words))
    counts: Ints = np.maximum(runs + lines.count(_SPLIT_VOWELS) - lines.count(_SILENT_E), 1)
    return counts


class _Lines:
    """Many words as one text, a word a line, since one search of that is far cheaper than a search of each."""

    def __init__(self, words: Sequence[str]) -> None:
        self.text = "\n".join(["", *words, ""])
        self.letters = np.frombuffer(self.text.encode("utf-32-le"), "<u4")
        self.line = np.cumsum(self.letters == ord("\n")) - 1
        self.size = len(words)

    def count(self, pattern: re.Pattern[str]) -> Ints:
        return np.bincount(self.line[[found.start() for found in pattern.finditer(self.text)]], minlength=self.size)


def properties_of(texts: Sequence[str], kinds: Sequence[Kind]) -> NDArray[np.void]:
    lower = list(map(str.lower, texts))
    lines, table = _Lines(lower), np.zeros(len(texts), PROPERTIES)
    entries = lexicon().look_up(lower)
    for index in np.flatnonzero(~entries["known"] & (lines.count(_JOINED) > 0)).tolist():
        entries[index] = _entry_from_parts(lower[index])
    for name in ENTRY.names or ():
        table[name] = entries[name]
    table["kind"] = np.frombuffer(bytes(kinds), np.int8)
    lower_tags = np.where(table["kind"] == Kind.WORD, entries["tag"], -1)
    table["tag"], table["opening_tag"] = tags_alone(texts, kinds, lexicon().look_up(texts)["tag"], lower_tags)
    table["key"] = keys_of(lower)
    table["stem_key"] = table["key"]
    stems = stems_of(lower)
    shortened = np.flatnonzero(np.fromiter(map(str.__ne__, stems, lower), np.bool_))
    table["stem_key"][shortened] = keys_of([stems[index] for index in shortened.tolist()])
    table["length"] = np.fromiter(map(len, texts), np.int8)
    table["syllables"] = syllables_of(lower)
    table["is_upper"] = np.fromiter(map(str.isupper, texts), np.bool_) & (table["length"] > 1)
    table["is_profane"] = lines.count(_PROFANE_PART) + lines.count(_PROFANE_WORD) > 0
    table["is_negation"] = lines.count(_NEGATION_ENDING) > 0
    table["is_negation"] |= np.isin(table["key"], _NEGATIONS)
    table["is_ascii"] = np.fromiter(map(str.isascii, texts), np.bool_)
    table["is_latin"] = lines.count(_OTHER_SCRIPT) == 0
    return table


def _entry_from_parts(word: str) -> np.void:
    """The words "Smith's" and "we'd" are like "Smith" and "we", and "well-meant" is spelt right if its halves are."""
    listed, head = lexicon().row, word.partition("'")[0]
    entry: np.void = lexicon().entries[listed.get(word) or listed.get(head, 0)].copy()
    entry["known"] |= "-" in head and all(part in listed or part.isdigit() for part in head.split("-"))
    return entry


@dataclass(frozen=True)
class Words:
    """The distinct tokens of one batch, a column per property. `Tokens.ids` index these columns."""

    text: list[str]
    kind: Ints
    key: Keys
    stem_key: Keys
    stem: Ints  # numbered in the order of `stem_key`, so that sums run in one order whatever else is in the batch
    stem_count: int
    is_word: Bools
    is_alphabetic: Bools
    is_content: Bools
    is_stop: Bools
    is_foreign: Bools
    is_latin: Bools
    is_ascii: Bools
    is_upper: Bools
    is_profane: Bools
    is_negation: Bools
    known: Bools
    can_be_verb: Bools
    has_mood: Bools
    polarity: Floats
    subjectivity: Floats
    rarity: Floats
    length: Ints
    syllables: Ints
    tag: Ints
    opening_tag: Ints
    concept: Ints

    @classmethod
    def from_table(cls, text: list[str], table: NDArray[np.void]) -> "Words":
        columns = {name: np.ascontiguousarray(table[name]) for name in PROPERTIES.names or ()}
        stem_keys, stem = np.unique(columns["stem_key"], return_inverse=True)
        alphabetic = columns["kind"] == Kind.WORD
        return cls(
            text=text,
            stem=stem,
            stem_count=len(stem_keys),
            is_word=columns["kind"] <= Kind.NUMBER,
            is_alphabetic=alphabetic,
            is_content=alphabetic & ~columns["is_stop"],
            **columns,
        )
