"""The shipped tables of words and WordNet concepts. `scripts/build_lexicon.py` builds them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from readworthy_worker.text.arrays import Ints, starts_of

TABLES = Path(__file__).with_name("tables")

# Penn Treebank tags in lay words, plus tags of our own for what newspaper text lacks. Models store the order.
TAG_MEANINGS = {
    "NN": "singular nouns",
    "NNS": "plural nouns",
    "NNP": "names",
    "NNPS": "plural names",
    "VB": "plain verbs",
    "VBD": "past-tense verbs",
    "VBG": "verbs in -ing",
    "VBN": "past participles",
    "VBP": "present-tense verbs",
    "VBZ": "present-tense verbs in -s",
    "MD": "verbs such as “could” and “should”",
    "JJ": "adjectives",
    "JJR": "comparing adjectives",
    "JJS": "superlative adjectives",
    "RB": "adverbs",
    "RBR": "comparing adverbs",
    "RBS": "superlative adverbs",
    "CC": "conjunctions such as “and” and “but”",
    "IN": "prepositions and words such as “because”",
    "TO": "uses of “to”",
    "DT": "determiners such as “the”",
    "PDT": "words such as “all” before a determiner",
    "EX": "“there is” phrases",
    "PRP": "personal pronouns",
    "PRP$": "possessives such as “my”",
    "WDT": "words such as “which”",
    "WP": "words such as “who” and “what”",
    "WP$": "uses of “whose”",
    "WRB": "words such as “how” and “why”",
    "RP": "verb particles",
    "UH": "interjections",
    "FW": "foreign words",
    "CD": "numbers",
    "SYM": "symbols and emoji",
    "$": "currency signs",
    ".": "sentence endings",
    ",": "commas",
    ":": "colons and dashes",
    "(": "parentheses",
    '"': "quotation marks",
    "LINK": "links",
    "CODE": "code",
    "BREAK": "line breaks",
}
TAGS = tuple(TAG_MEANINGS)
TAG_NUMBER = {tag: number for number, tag in enumerate(TAGS)}

ENTRY = np.dtype(
    [
        ("tag", np.int8),  # -1 where the tagger's lexicon lacks the word
        ("known", np.bool_),
        ("is_stop", np.bool_),
        ("is_foreign", np.bool_),  # a function word of another language
        ("can_be_verb", np.bool_),
        ("has_mood", np.bool_),
        ("polarity", np.float32),
        ("subjectivity", np.float32),
        ("rarity", np.float32),
        ("concept", np.int32),  # -1 unless WordNet has it as a noun
    ]
)


def pack(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def unpack(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


@dataclass(frozen=True)
class Lexicon:
    """Row 0 describes every word that is not listed."""

    row: dict[str, int]
    entries: NDArray[np.void]

    def look_up(self, words: Iterable[str]) -> NDArray[np.void]:
        return self.entries[np.fromiter(map(self.row.get, words, repeat(0)), np.intp)]


@dataclass(frozen=True)
class Concepts:
    """WordNet's noun senses. Those above concept `c`, with `c` itself, are `hypernyms[starts[c]:starts[c + 1]]`."""

    names: list[str]
    starts: Ints
    hypernyms: Ints


@cache
def lexicon() -> Lexicon:
    with np.load(TABLES / "words.npz") as table:
        words = unpack(table["words"])
        entries = np.empty(len(words), ENTRY)
        for name in ENTRY.names or ():
            entries[name] = table[name]
    return Lexicon(dict(zip(words, range(len(words)), strict=True)), entries)


@cache
def concepts() -> Concepts:
    with np.load(TABLES / "concepts.npz") as table:
        return Concepts(unpack(table["names"]), starts_of(table["counts"].astype(np.intp)), table["hypernyms"])
