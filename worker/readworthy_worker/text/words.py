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

_VOWELS = re.compile("[aeiouyàáâäèéêëìíîïòóôöùúûü]+")
# Endings whose e is silent: "make", "makes" and "asked", but not "table", "boxes" or "wanted".
_SILENT_E = re.compile(r"(?:[^aeiouyl]e|[aeiouyl]le[sd]?|[^aeiouyltd]ed|(?:[^aeiouylscgxzh]|th)es)$")
_SPLIT_VOWELS = re.compile(r"[^cst]i[ao](?!n)|[aeiouy]ing|[^gq]ua|[^aeiou]ism")
_LATIN = re.compile("[a-zA-Z0-9\xc0-\u024f\u1e00-\u1eff]")
_NEGATIONS = frozenset(("no", "not", "never", "cannot", "hardly", "without", "dont", "doesnt", "isnt", "cant"))
_PROFANITY = re.compile(
    r"\w*(?:f+u+c+k|shit(?!ake|e?i)|bitch|asshole|arsehole|dickhead|douche)[\w'-]*"
    r"|(?:(?:dumb|jack|smart)?ass(?:es)?|arse|bastards?|bollocks|bugger|crap(?:py)?|cunts?|(?:god)?dam[nm](?:ed|it)?"
    r"|dicks?|cock(?:s|suckers?)?|pricks?|piss(?:ed|es|ing)?|puss(?:y|ies)|slut(?:s|ty)?|whores?|twats?|tits"
    r"|wank(?:ers?)?|fag(?:got)?s?|nigg(?:er|a)s?|retard(?:s|ed)?|fc?k(?:ing|ed|in)?|fuk|wtf|stfu|gtfo|ffs)"
)


def keys_of(texts: Sequence[str]) -> Keys:
    """Hashes that are the same in every process, so that models can store them."""
    return np.frombuffer(b"".join([blake2b(text.encode(), digest_size=8).digest() for text in texts]), "<u8")


def stems_of(words: Sequence[str]) -> list[str]:
    """Porter stems of lower-case words."""
    stems: list[str] = Stemmer.Stemmer("porter", 0).stemWords([word.removesuffix("'s") for word in words])
    return [stem if len(word) > 2 else word for word, stem in zip(words, stems, strict=True)]


def syllables_in(word: str) -> int:
    """An estimate from the spelling of a lower-case word."""
    count = len(_VOWELS.findall(word))
    if count and len(word) > 3:
        count += len(_SPLIT_VOWELS.findall(word)) - bool(_SILENT_E.search(word[-4:]))
    return count if count > 0 else 1


def properties_of(tokens: Sequence[tuple[str, Kind]]) -> NDArray[np.void]:
    texts = [text for text, _ in tokens]
    lower = [text.lower() for text in texts]
    table = np.zeros(len(tokens), PROPERTIES)
    # "Smith's" and "we'd" are spelt right if "Smith" and "we" are, and are the same kind of word.
    listed = lexicon().row
    entries = lexicon().look_up([word if word in listed else word.partition("'")[0] for word in lower])
    for name in ENTRY.names or ():
        table[name] = entries[name]
    table["kind"] = [kind for _, kind in tokens]
    table["tag"], table["opening_tag"] = tags_alone(tokens, lexicon().look_up(texts)["tag"], entries["tag"])
    table["key"] = keys_of(lower)
    table["stem_key"] = keys_of(stems_of(lower))
    table["length"] = list(map(len, texts))
    table["syllables"] = list(map(syllables_in, lower))
    table["is_upper"] = [text.isupper() and len(text) > 1 for text in texts]
    table["is_profane"] = list(map(bool, map(_PROFANITY.fullmatch, lower)))
    table["is_negation"] = [word in _NEGATIONS or word.endswith("n't") for word in lower]
    table["is_ascii"] = list(map(str.isascii, texts))
    table["is_latin"] = list(map(bool, map(_LATIN.match, texts)))
    for index in np.flatnonzero(~entries["known"]).tolist():
        if "-" in lower[index]:
            table["known"][index] = all(part in listed or part.isdigit() for part in lower[index].split("-"))
    return table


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
