"""The sparse feature families: where each feature occurs in a batch, and what it is called."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal

import numpy as np

from readworthy_worker.text.arrays import Ints, Keys, owners, starts_of
from readworthy_worker.text.lexicon import TAG_MEANINGS, TAG_NUMBER, TAGS, concepts
from readworthy_worker.text.tokens import Tokens
from readworthy_worker.text.words import stems_of

MAX_NGRAM = 3


class UnknownFamilyError(ValueError):
    def __init__(self, name: str) -> None:
        super().__init__(f"there is no feature family {name!r}; use one of {', '.join(FAMILIES)}")


class Family(ABC):
    """The occurrences of one family's features in a batch: a row and a stable key for each."""

    value: ClassVar[Literal["presence", "count", "share"]]
    rows: Ints
    keys: Keys  # 0 is never a feature

    @abstractmethod
    def __init__(self, tokens: Tokens) -> None: ...

    @abstractmethod
    def names(self, occurrences: Ints) -> list[str]:
        """The names of the features at these indices of `keys`."""

    @staticmethod
    def explain(name: str) -> str:
        return f"“{name}”"


class Ngrams(Family):
    value = "presence"

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.rows = np.tile(tokens.row, MAX_NGRAM)
        self.keys = np.concatenate([tokens.ngram_keys(n) for n in range(1, MAX_NGRAM + 1)])

    def names(self, occurrences: Ints) -> list[str]:
        ids, text = self.tokens.ids, self.tokens.words.text
        spans = (divmod(occurrence, len(ids)) for occurrence in occurrences.tolist())
        return [" ".join([text[i].lower() for i in ids[first : first + more + 1].tolist()]) for more, first in spans]

    @staticmethod
    def explain(name: str) -> str:
        return {"<break>": "line breaks", "<code>": "code"}.get(name) or f"“{name.replace('<break>', '¶')}”"


class PartsOfSpeech(Family):
    value = "share"

    def __init__(self, tokens: Tokens) -> None:
        self.rows = tokens.row
        self.keys = tokens.tags.astype(np.uint64) + np.uint64(1)

    def names(self, occurrences: Ints) -> list[str]:
        return [TAGS[key - 1] for key in self.keys[occurrences].tolist()]

    @staticmethod
    def explain(name: str) -> str:
        return TAG_MEANINGS[name]


class Concepts(Family):
    value = "presence"

    def __init__(self, tokens: Tokens) -> None:
        words, table = tokens.words, concepts()
        has_sense = words.is_content & (words.concept >= 0) & (words.length > 1)
        nouns = np.flatnonzero((tokens.tags <= TAG_NUMBER["NNPS"]) & has_sense[tokens.ids])
        senses = words.concept[tokens.ids[nouns]]
        starts = starts_of(table.starts[senses + 1] - table.starts[senses])
        noun = owners(starts)
        self.places = nouns[noun]
        self.rows = tokens.row[self.places]
        hypernyms = table.hypernyms[np.arange(len(noun)) + (table.starts[senses] - starts[:-1])[noun]]
        self.keys = (hypernyms + 1).astype(np.uint64)

    def names(self, occurrences: Ints) -> list[str]:
        names = concepts().names
        return [names[key - 1] for key in self.keys[occurrences].tolist()]

    @staticmethod
    def explain(name: str) -> str:
        return f"words for a kind of {name.rsplit('.', 2)[0].replace('_', ' ')}"


class Stems(Family):
    value = "count"

    def __init__(self, tokens: Tokens) -> None:
        content = np.flatnonzero(tokens.words.is_content[tokens.ids])
        self.words, self.ids = tokens.words, tokens.ids[content]
        self.rows = tokens.row[content]
        self.keys = tokens.words.stem_key[self.ids]

    def names(self, occurrences: Ints) -> list[str]:
        return stems_of([self.words.text[number].lower() for number in self.ids[occurrences].tolist()])

    @staticmethod
    def explain(name: str) -> str:
        return f"words like “{name}…”"


_FAMILIES: dict[str, type[Family]] = {"ngram": Ngrams, "pos": PartsOfSpeech, "concept": Concepts, "stem": Stems}
FAMILIES = tuple(_FAMILIES)


def family_named(name: str) -> type[Family]:
    if name not in _FAMILIES:
        raise UnknownFamilyError(name)
    return _FAMILIES[name]


def explain(family: str, name: str) -> str:
    """A feature in lay words, as a plural or a quotation that fits after "comments with"."""
    return family_named(family).explain(name)
