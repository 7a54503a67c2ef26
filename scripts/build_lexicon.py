"""Build the word and concept tables that ship in the package, from TextBlob's and NLTK's data.

python scripts/build_lexicon.py NLTK_DATA

NLTK_DATA is a folder that holds NLTK's `wordnet` (3.0) and `stopwords` corpora.
"""

import argparse
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nltk
import numpy as np
from nltk.corpus import stopwords, wordnet
from textblob import en

from readworthy_worker.text.lexicon import ENTRY, TABLES, TAG_NUMBER, pack

# Other scripts are recognised by their letters, so only these need function words.
LATIN_LANGUAGES = (
    "azerbaijani danish dutch finnish french german hungarian indonesian italian "
    "norwegian portuguese romanian slovene spanish swedish turkish"
)
FORUM_WORDS = {"op", "ha", "ah", "eh", "em", "um", "im", "ur", "ya", "na", "et", "al", "mit", "etc", "sub"}
PENN_SPELLING = {"PP": "PRP", "NP": "NNP"}


def plurals(noun: str) -> set[str]:
    """Spellings that WordNet's rules lead back to `noun`."""
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return {noun[:-1] + "ies"}
    if noun.endswith("man"):
        return {noun[:-3] + "men", noun + "s"}
    return {noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")}


def single_words(lemmas: Iterable[str]) -> set[str]:
    return {lemma for lemma in lemmas if lemma.replace("-", "").isalpha()}


def verb_forms(verb: str) -> set[str]:
    root = verb.removesuffix("e")
    return plurals(verb) | {root + "ed", root + "ing"}


def first_sense(noun: str) -> Any:
    """The commonest sense, where "years" counts as "year" unless the plural is itself the commoner word."""
    senses = [wordnet.lemmas(form, "n") for form in wordnet._morphy(noun, "n")]
    senses = [lemmas for lemmas in senses if lemmas]
    if not senses:
        return None
    return max(senses, key=lambda lemmas: sum(lemma.count() for lemma in lemmas))[0].synset()


def write_concepts(senses: Iterable[Any]) -> dict[Any, int]:
    """Save each concept with its hypernyms (itself included), and return the concepts' numbers."""
    above = {sense: {node for path in sense.hypernym_paths() for node in path} for sense in senses}
    concepts = sorted({node for nodes in above.values() for node in nodes}, key=lambda node: node.offset())
    number = {concept: index for index, concept in enumerate(concepts)}
    rows = [sorted(number[node] for node in above.get(concept, ())) for concept in concepts]
    np.savez_compressed(
        TABLES / "concepts.npz",
        names=pack(concept.name() for concept in concepts),
        counts=np.array([len(row) for row in rows], np.uint8),
        hypernyms=np.array([node for row in rows for node in row], np.int32),
    )
    (TABLES / "WORDNET_LICENSE").write_text("".join(line.rstrip() + "\n" for line in wordnet.license().splitlines()))
    return number


def build() -> None:
    tags = {word: PENN_SPELLING.get(tag, tag).split("|")[0] for word, tag in en.lexicon.items() if word[0].isalpha()}
    counts = dict(en.spelling.items())
    moods = {word: by_tag[None] for word, by_tag in en.sentiment.items() if " " not in word}
    lemmas = {part: single_words(wordnet.all_lemma_names(part)) for part in "nvar"}
    nouns = lemmas["n"] | {form for noun in lemmas["n"] for form in plurals(noun) if len(noun) > 2}
    nouns |= single_words(wordnet._exception_map["n"])
    senses = {noun: sense for noun in nouns if (sense := first_sense(noun)) is not None}
    concept = write_concepts(senses.values())

    stop = set(stopwords.words("english"))
    known = set(counts) | {word.lower() for word in tags} | nouns | stop
    known = known.union(*lemmas.values(), *map(verb_forms, lemmas["v"]), wordnet._exception_map["v"])
    everyday = stop | {word for word in tags if tags[word] != "FW" and counts.get(word, 0) >= 10}
    foreign = {word for language in LATIN_LANGUAGES.split() for word in stopwords.words(language)}
    foreign = {word for word in foreign - everyday if word.isalpha() and len(word) > 1} - FORUM_WORDS

    words = ["", *sorted(known | set(tags) | set(moods) | foreign)]
    commonest = math.log1p(max(counts.values()))
    entries = np.array(
        [
            (
                TAG_NUMBER.get(tags.get(word, ""), -1),
                word in known,
                word.partition("'")[0] in stop or word in stop,
                word in foreign,
                word in lemmas["v"],
                word in moods,
                *moods.get(word, (0, 0))[:2],
                1 - math.log1p(counts.get(word, 0.5 * (word in known))) / commonest,
                concept[senses[word]] if word in senses else -1,
            )
            for word in words
        ],
        ENTRY,
    )
    columns: dict[str, Any] = {name: entries[name] for name in ENTRY.names or ()}  # columns compress better than rows
    np.savez_compressed(TABLES / "words.npz", words=pack(words), **columns)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("nltk_data", type=Path)
    nltk.data.path.insert(0, str(parser.parse_args().nltk_data))
    build()
