"""Put a score's largest contributions into words."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from readworthy_worker.features import Vocabulary
from readworthy_worker.models.additive import WORDING
from readworthy_worker.models.head import Head
from readworthy_worker.models.inputs import Inputs
from readworthy_worker.models.phrases import JUDGED, TOPIC_OF, Topic, name_term
from readworthy_worker.text.arrays import Floats, Ints
from readworthy_worker.text.lexicon import lexicon

REASONS = 3
MINOR = 0.2  # a third reason is left out if it is less than this share of the first


class Explainer:
    """Gives the reasons that push a score the way it went, strongest first, then any that pull against it."""

    def __init__(self, head: Head, ngrams: Vocabulary | None) -> None:
        self._head = head
        self._ngrams = ngrams
        self._terms = [terms for terms in head.additive.terms if terms.vocabulary.family == "ngram"]

    def __call__(self, inputs: Inputs, contributions: dict[str, Floats]) -> list[list[str]]:
        by_topic: dict[Topic, Floats] = {}
        for name, part in contributions.items():
            by_topic[TOPIC_OF[name]] = by_topic.get(TOPIC_OF[name], 0) + part
        if not by_topic:
            return [[] for _ in range(len(inputs))]
        topics, moves = list(by_topic), np.stack(list(by_topic.values()), axis=1)
        is_high = np.stack([self._is_high(topic, inputs, by_topic[topic]) for topic in topics], axis=1)

        rows = np.arange(len(inputs))[:, None]
        chosen = _largest(np.abs(moves))
        size = np.abs(moves[rows, chosen])
        shown = size > np.array([0, 0, MINOR])[: chosen.shape[1]] * size[:, :1]
        rises = moves[rows, chosen] > 0
        against = rises != (moves[rows, chosen].sum(axis=1, keepdims=True) > 0)

        words = np.array([topic.phrases() for topic in topics], object)[chosen, 2 * is_high[rows, chosen] + rises]
        if WORDING in contributions:
            self._name_terms(inputs, words, chosen == topics.index(TOPIC_OF[WORDING]), rises)

        order = np.argsort(against + 2 * ~shown, axis=1, kind="stable")
        reasons: list[list[str]] = words[rows, order].tolist()
        counts = shown.sum(axis=1)
        for row in np.flatnonzero(counts < chosen.shape[1]).tolist():
            del reasons[row][counts[row] :]
        return reasons

    def _is_high(self, topic: Topic, inputs: Inputs, move: Floats) -> NDArray[np.bool_]:
        if topic in JUDGED:
            return move > 0
        lead = topic.features[0]
        line = self._head.typical.get(lead, 0) if topic.dividing_line is None else topic.dividing_line
        return inputs.columns[lead] > line

    def _name_terms(
        self,
        inputs: Inputs,
        words: NDArray[np.object_],
        is_wording: NDArray[np.bool_],
        rises: NDArray[np.bool_],
    ) -> None:
        """Replace the general remark on wording by the comment's own phrase that did most in that direction."""
        if not self._terms:
            return
        matrix = inputs.terms["ngram", "whole" if any(terms.view == "whole" for terms in self._terms) else "prose"]
        rows, places = np.nonzero(is_wording & (np.diff(matrix.indptr) > 0)[:, None])
        if not len(rows):
            return
        ranks, names = self._ranked_terms
        used = matrix[rows]
        sign = np.where(rises[rows, places], 1, -1)
        best = sign * np.maximum.reduceat(ranks[used.indices] * sign.repeat(np.diff(used.indptr)), used.indptr[:-1])
        named = best * sign > 0
        words[rows[named], places[named]] = [name_term(names[rank], rank > 0) for rank in best[named].tolist()]

    @cached_property
    def _ranked_terms(self) -> tuple[Ints, dict[int, str]]:
        """Each n-gram's rank by weight, signed like the weight; 0 for one that tells a reader nothing."""
        assert self._ngrams is not None
        weights = np.sum([terms.aligned(self._ngrams) for terms in self._terms], axis=0)
        by_size = np.argsort(np.abs(weights), kind="stable")[np.count_nonzero(weights == 0) :]
        columns = [column for column in by_size.tolist() if is_telling(self._ngrams.names[column])]
        ranks = np.zeros(len(weights), np.int32)
        ranks[columns] = np.arange(1, len(columns) + 1) * np.sign(weights[columns])
        return ranks, {rank: self._ngrams.names[c] for c, rank in zip(columns, ranks[columns].tolist(), strict=True)}


def is_telling(ngram: str) -> bool:
    """Whether it is all words, and more than the likes of "of the"."""
    table = lexicon()
    is_stop = table.entries["is_stop"]
    is_words = ngram.replace(" ", "").replace("'", "").isalpha()
    return is_words and not all(is_stop[table.row.get(word, 0)] for word in ngram.split())


def _largest(sizes: Floats) -> Ints:
    """The columns of each row's largest values, largest first. Overwrites `sizes`."""
    rows, columns = np.arange(len(sizes)), []
    for _ in range(min(REASONS, sizes.shape[1])):
        columns.append(sizes.argmax(axis=1))
        sizes[rows, columns[-1]] = -1
    return np.stack(columns, axis=1)
