"""Make findings easy to read: example comments, and the nouns behind a concept."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from readworthy_worker.analysis.findings import Example
from readworthy_worker.analysis.sample import Sample
from readworthy_worker.features import Vocabulary
from readworthy_worker.features.families import Concepts
from readworthy_worker.features.key_index import KeyIndex
from readworthy_worker.text.arrays import Floats, Ints
from readworthy_worker.text.tokens import tally

EXCERPT_LENGTH = 240
_CANDIDATES = 30  # looked at for each finding, in search of examples from different threads
_NOUN_BATCHES = 10  # enough comments to learn which nouns usually stand for a concept


def nouns_behind(concepts: Vocabulary, sample: Sample, count: int = 3) -> dict[str, list[str]]:
    """For each concept, the nouns that most often stand for it in the sample."""
    uses: list[Counter[str]] = [Counter() for _ in concepts.names]
    index = KeyIndex(concepts.keys)
    for batch in sample.batches[:: len(sample.batches) // _NOUN_BATCHES + 1]:
        occurrences, text = Concepts(batch.own), batch.own.words.text
        found, columns = index.find(occurrences.keys)
        pairs = tally(
            columns.astype(np.intp), batch.own.ids[occurrences.places[found]], len(concepts), len(text)
        ).tocoo()
        for column, word, times in zip(pairs.row.tolist(), pairs.col.tolist(), pairs.data.tolist(), strict=True):
            uses[column][text[word].lower()] += int(times)
    ranked = (sorted(used, key=lambda noun: (-used[noun], noun)) for used in uses)
    return {name: nouns[:count] for name, nouns in zip(concepts.names, ranked, strict=True)}


def examples_for(sample: Sample, rows: Ints, merit: Floats, phrases: Sequence[str], count: int) -> list[Example]:
    """The comments of most merit among `rows`, each from another thread, excerpted around one of the phrases."""
    examples: dict[int, Example] = {}
    for row in rows[np.argsort(-merit, kind="stable")[:_CANDIDATES]].tolist():
        if len(examples) >= count:
            break
        if (number := int(sample.thread[row])) not in examples:
            thread, comment = sample.data[sample.item[row]].thread, sample.comments[row]
            examples[number] = Example(thread.site, thread.thread_id, comment.id, excerpt(comment.text, phrases))
    return list(examples.values())


def excerpt(text: str, phrases: Sequence[str]) -> str:
    """A line of the text, around one of the phrases if it can be found there."""
    text = " ".join(text.split())
    if len(text) <= EXCERPT_LENGTH:
        return text
    found = re.search("|".join(map(_pattern, phrases)), text, re.IGNORECASE)
    first = min(max(found.start() - EXCERPT_LENGTH // 3, 0), len(text) - EXCERPT_LENGTH) if found else 0
    end = first + EXCERPT_LENGTH
    part = text[first:end]
    if first:
        part = "…" + part.split(" ", 1)[-1]
    return part.rsplit(" ", 1)[0] + "…" if end < len(text) else part


def _pattern(phrase: str) -> str:
    tokens = [re.escape(token).replace("'", "['’]") for token in phrase.split() if token not in ("<break>", "<code>")]
    return r"\b" * phrase[0].isalnum() + " ?".join(tokens) + r"\b" * phrase[-1].isalnum()
