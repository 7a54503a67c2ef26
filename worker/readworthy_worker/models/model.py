"""A model: a head for each score that there was enough evidence to learn."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import islice, repeat
from pathlib import Path

import numpy as np

from readworthy_worker.features import Vocabulary, chunked, describe
from readworthy_worker.model_files import version_of
from readworthy_worker.models import storage
from readworthy_worker.models.additive import WORDING, Terms
from readworthy_worker.models.head import TEXT, TEXT_LEAD, Head, shares
from readworthy_worker.models.inputs import Inputs, united
from readworthy_worker.models.phrases import TOPIC_OF
from readworthy_worker.models.quality import VOTES, assess
from readworthy_worker.models.reasons import Explainer
from readworthy_worker.records import STARTER_VERSION, TARGETS, Score, Thread
from readworthy_worker.text.arrays import Floats

STARTER_FILE = Path(__file__).with_name("starter.model")
DECIMALS = {"quality": 2, "popularity": 5, "engagement": 6, "rating": 3}
DEFAULT_DECIMALS = 4


class Model:
    """Immutable, and safe to share between threads."""

    def __init__(self, heads: Mapping[str, Head], version: str | None = None) -> None:
        for target, head in heads.items():
            _check(target, head)
        self.heads = {target: heads[target] for target in TARGETS if target in heads}
        self._version = version

    @classmethod
    def starter(cls) -> "Model":
        """The model that ships with Readworthy."""
        return _starter()

    @classmethod
    def from_bytes(cls, data: bytes, version: str | None = None) -> "Model":
        """Raises ModelFormatError unless `data` is a whole, sound model."""
        return cls(storage.decode(data, dict[str, Head]), version or version_of(data))

    def to_bytes(self) -> bytes:
        return storage.encode(self.heads)

    @cached_property
    def version(self) -> str:
        return self._version or version_of(self.to_bytes())

    @cached_property
    def vocabularies(self) -> dict[str, Vocabulary]:
        """Shared by all heads, so that a comment's terms are looked up once."""
        return united(terms.vocabulary for terms in self._terms)

    @property
    def _terms(self) -> list[Terms]:
        return [terms for head in self.heads.values() for part in head.additives for terms in part.terms]

    @cached_property
    def _explainers(self) -> dict[str, Explainer]:
        return {target: Explainer(head, self.vocabularies.get("ngram")) for target, head in self.heads.items()}

    def score(self, threads: Sequence[Thread]) -> list[list[Score]]:
        """A score for each comment, in the order given. A thread's scores depend on that thread alone."""
        scored: list[list[Score]] = []
        for chunk in chunked(threads):
            scores = iter(self._score(chunk))
            scored += [list(islice(scores, len(thread.comments))) for thread in chunk]
        return scored

    def _score(self, threads: Sequence[Thread]) -> list[Score]:
        ids = [comment.id for thread in threads for comment in thread.comments]
        if not ids:
            return []
        inputs = Inputs.of(describe(threads), self.vocabularies, {terms.view for terms in self._terms})
        flags = {"not_english": ~inputs.english}
        values: dict[str, list[float | None]] = {}
        reasons: dict[str, list[list[str]]] = {}
        for target, head in self.heads.items():
            if target == "quality":
                quality = assess(head, inputs)
                predicted, contributions = quality.values, quality.contributions
                flags |= {"copy": quality.is_copy, "hidden_gem": quality.is_hidden_gem}
            else:
                contributions = head.contributions(inputs)
                predicted = np.where(inputs.english, predict(target, head, inputs, contributions), np.nan)
            values[target] = _rounded(predicted, DECIMALS.get(target, DEFAULT_DECIMALS))
            reasons[target] = self._explainers[target](inputs, contributions)

        scores = list(map(Score, ids, *(values.get(target, repeat(None)) for target in TARGETS)))
        for target, lists in reasons.items():
            for score, value, words in zip(scores, values[target], lists, strict=True):
                if value is not None:
                    score.reasons[target] = words
        for flag, marked in flags.items():
            for row in np.flatnonzero(marked).tolist():
                scores[row].flags.append(flag)
        return scores


def predict(target: str, head: Head, inputs: Inputs, contributions: dict[str, Floats] | None = None) -> Floats:
    """Any score but quality, in its own unit."""
    predicted = head.predict(inputs, contributions)
    return shares(inputs, predicted) if target == "engagement" else predicted


def _rounded(values: Floats, decimals: int) -> list[float | None]:
    rounded: list[float | None] = values.round(decimals).tolist()
    for row in np.flatnonzero(np.isnan(values)).tolist():
        rounded[row] = None
    return rounded


def _check(target: str, head: Head) -> None:
    storage.require(target in TARGETS, f"there is no score {target!r}")
    measured = TOPIC_OF.keys() - {TEXT, TEXT_LEAD, VOTES, WORDING}
    unknown = {name for part in head.additives for name in part.curves} - measured
    if head.forest:
        unknown |= set(head.forest.features) - measured - ({TEXT, TEXT_LEAD} if head.text else set())
    storage.require(not unknown, f"the model needs features that this version lacks ({sorted(unknown)}); retrain")


@cache
def _starter() -> Model:
    return Model.from_bytes(STARTER_FILE.read_bytes(), STARTER_VERSION)
