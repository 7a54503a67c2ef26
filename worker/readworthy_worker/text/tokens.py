"""Many texts' tokens in flat arrays, with their sentences, tags, stems and n-grams."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from readworthy_worker.text.arrays import Bools, Floats, Ints, Keys, owners, starts_of
from readworthy_worker.text.splitting import Kind
from readworthy_worker.text.tagging import in_context
from readworthy_worker.text.words import Words

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # any large odd number; stored vocabularies depend on it


@dataclass(frozen=True)
class Tokens:
    """Row `r` is the tokens `ids[starts[r]:starts[r + 1]]`, which index the columns of `words`."""

    words: Words
    ids: Ints
    starts: Ints

    def __len__(self) -> int:
        return len(self.starts) - 1

    def rows(self, first: int, end: int) -> "Tokens":
        starts = self.starts[first : end + 1]
        return Tokens(self.words, self.ids[starts[0] : starts[-1]], starts - starts[0])

    def keep(self, kept: Bools) -> "Tokens":
        """The same rows with only the flagged tokens."""
        places = np.flatnonzero(kept)
        return Tokens(self.words, self.ids[places], np.searchsorted(places, self.starts))

    def texts(self, row: int) -> list[str]:
        return [self.words.text[number] for number in self.ids[self.starts[row] : self.starts[row + 1]].tolist()]

    @cached_property
    def row(self) -> Ints:
        """Each token's row."""
        return owners(self.starts)

    def count(self, per_token: Bools | Ints | Floats) -> Floats:
        """The sum in each row of a flag or weight given for every token."""
        sums = np.zeros(len(self))
        filled = np.flatnonzero(np.diff(self.starts))
        sums[filled] = np.add.reduceat(per_token, self.starts[filled], dtype=np.float64)
        return sums

    @cached_property
    def _sentences(self) -> tuple[Ints, Ints]:
        # Among words and endings alone, a sentence is an unbroken run of words within one row.
        kinds = self.words.kind
        places = np.flatnonzero((self.words.is_word | ((kinds >= Kind.STOP) & (kinds <= Kind.BREAK)))[self.ids])
        kind, row = kinds[self.ids[places]], self.row[places]
        is_word = kind <= Kind.NUMBER
        same_row = row[1:] == row[:-1]
        opens = is_word.copy()
        opens[1:] &= ~(is_word[:-1] & same_row)
        closes = ~is_word[1:] & is_word[:-1] & same_row
        return places[opens], places[1:][closes]

    @property
    def sentence_starts(self) -> Ints:
        """The place of each sentence's first word."""
        return self._sentences[0]

    @property
    def sentence_ends(self) -> Ints:
        """The place of each mark or line break that ends a sentence. A row's last sentence may have none."""
        return self._sentences[1]

    @cached_property
    def tags(self) -> Ints:
        """Each token's part of speech, as an index into `lexicon.TAGS`."""
        tags = self.words.tag[self.ids]
        tags[self.sentence_starts] = self.words.opening_tag[self.ids[self.sentence_starts]]
        return in_context(tags, self.words.can_be_verb[self.ids], self.sentence_starts)

    @cached_property
    def stem_counts(self) -> "csr_array[np.float64]":
        """How often each row uses each stem, stop words aside. The columns are `words.stem`."""
        content = np.flatnonzero(self.words.is_content[self.ids])
        return tally(self.row[content], self.words.stem[self.ids[content]], len(self), self.words.stem_count)

    def ngram_keys(self, n: int) -> Keys:
        """A stable key for the `n` tokens from each token on, ignoring case; 0 where they would leave the row."""
        single = self.words.key[self.ids]
        keys = single.copy()
        for step in range(1, n):
            keys *= _MIXER
            keys[:-step] += single[step:]
        for step in range(1, n):
            tails = self.starts[1:] - step
            keys[tails[tails >= self.starts[:-1]]] = 0
        return keys


def tally(rows: Ints, columns: Ints, height: int, width: int) -> "csr_array[np.float64]":
    """A matrix of how often each (row, column) pair occurs, with sorted columns in each row."""
    shift = width.bit_length()
    cells = rows << shift | columns
    if height << shift < 2**31:
        cells = cells.astype(np.int32)  # sorts twice as fast
    cells.sort()
    is_first = np.ones(len(cells), np.bool_)
    np.not_equal(cells[1:], cells[:-1], out=is_first[1:])
    firsts = np.flatnonzero(is_first)
    counts = np.diff(firsts, append=len(cells)).astype(np.float64)
    cells = cells[firsts]
    starts = starts_of(np.bincount(cells >> shift, minlength=height)).astype(np.int32)
    return csr_array((counts, (cells & (1 << shift) - 1).astype(np.int32), starts), shape=(height, width))
