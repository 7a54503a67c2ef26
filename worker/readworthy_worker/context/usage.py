"""A table of ordinary English usage: which words follow which, and which words could appear under any topic."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from readworthy_worker.features.key_index import KeyIndex
from readworthy_worker.text.arrays import Floats, Ints, Keys
from readworthy_worker.text.lexicon import TAG_NUMBER
from readworthy_worker.text.words import Words

USAGE_FILE = Path(__file__).with_name("usage.npz")

STEPS_PER_NAT = 16
OTHER_THAN_NOUN = 0.5


@dataclass(frozen=True, eq=False)
class Usage:
    common: Keys  # each is a class of its own; any other token stands for its part of speech
    affinity: NDArray[np.int8]  # by class and next class: how much likelier than chance, in steps
    stems: Keys
    stem_specificity: NDArray[np.float16]

    @cached_property
    def _indexes(self) -> tuple[KeyIndex, KeyIndex]:
        return KeyIndex(self.common), KeyIndex(self.stems)

    def classes(self, words: Words) -> Ints:
        classes = words.tag.astype(np.int32) + len(self.common)
        found, positions = self._indexes[0].find(words.key)
        classes[found] = positions
        return classes

    def specificity(self, words: Words) -> Floats:
        """For each word, from 0 ("basically") to 1 ("equity"). It is mostly nouns that name a subject."""
        values = np.ones(len(words.text))
        found, positions = self._indexes[1].find(words.stem_key)
        values[found] = self.stem_specificity[positions]
        return np.where(words.tag <= TAG_NUMBER["NNPS"], values, values * OTHER_THAN_NOUN)


@cache
def usage() -> Usage:
    with np.load(USAGE_FILE) as table:
        return Usage(**table)
