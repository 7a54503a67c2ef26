"""Laying out a word cloud: size shows strength and weight shows frequency, as in Schwartz's figure 2.

Words are packed into centred lines that the browser sets itself, so none can overlap, whatever font it has.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import quantiles
from typing import Any

WIDTH = 400
SMALLEST, LARGEST = 14, 46
LETTER_WIDTH = 0.54  # of the font size; generous for a bold serif
WORD_GAP = 12
LINE_HEIGHT = 1.15
MOST_WORDS = 20
LONGEST = 40


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # a phrase's words are joined by underscores, to tell it from its neighbours
    size: int
    frequency: str  # rare, middling or common, among the cloud's words

    @property
    def width(self) -> float:
        return len(self.text) * self.size * LETTER_WIDTH + WORD_GAP


@dataclass(frozen=True, slots=True)
class Cloud:
    lines: list[tuple[int, list[Word]]]  # each with its baseline
    height: int
    width: int = WIDTH
    gap: int = WORD_GAP


def lay_out(findings: Sequence[Mapping[str, Any]], full_size: float) -> Cloud:
    """The strongest findings gather in the middle. Clouds that share `full_size`, an effect, can be compared."""
    entries = [(finding["feature"], abs(finding["beta"]), finding["comments"]) for finding in findings]
    lines: list[list[Word]] = []
    for word in _words(sorted(entries, key=lambda entry: -entry[1])[:MOST_WORDS], full_size):
        roomy = (line for line in lines if sum(other.width for other in line) + word.width <= WIDTH)
        if line := next(roomy, None):
            line.insert(len(line) % 2 * len(line), word)
        else:
            lines.append([word])

    from_the_middle: deque[list[Word]] = deque()
    for index, line in enumerate(lines):
        (from_the_middle.append if index % 2 else from_the_middle.appendleft)(line)
    placed, top = [], 0
    for line in from_the_middle:
        size = max(word.size for word in line)
        placed.append((top + size, line))
        top += round(size * LINE_HEIGHT)
    return Cloud(placed, top + SMALLEST // 2)


def _words(strongest: Sequence[tuple[str, float, int]], full_size: float) -> list[Word]:
    counts = [count for _, _, count in strongest]
    low, high = quantiles(counts, n=3) if len(counts) > 2 else (0, float("inf"))
    words = []
    for text, strength, count in strongest:
        shown = text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"
        size = max(LARGEST * strength / full_size, SMALLEST)
        fitting = (WIDTH - WORD_GAP) / (len(shown) * LETTER_WIDTH)
        frequency = "rare" if count < low else "common" if count > high else "middling"
        words.append(Word(shown.replace(" ", "_"), int(min(size, fitting)), frequency))
    return words
