"""The yardstick for speed: both papers' features one comment at a time, on stock NLTK, then a linear model.

It needs NLTK's data, in NLTK's usual folders or in the one that NLTK_DATA names:
python -m nltk.downloader averaged_perceptron_tagger_eng punkt_tab stopwords vader_lexicon wordnet
"""

import re
import time
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import log, log2, sqrt

import click
import nltk
from nltk.corpus import stopwords, wordnet
from nltk.sentiment.vader import SentimentIntensityAnalyzer
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from textblob.en import spelling

from readworthy_worker.records import Thread

SAMPLE = 1200  # comments to warm the caches and fit on, and as many again to time


class StockRecipe:
    """Given every fair advantage: one tagger for all comments, and cached stems and hypernyms."""

    def __init__(self) -> None:
        self.tagger = nltk.PerceptronTagger()
        self.sentiment = SentimentIntensityAnalyzer()
        self.stop_words = frozenset(stopwords.words("english"))
        self.dictionary = frozenset(spelling)
        self.stem = lru_cache(None)(nltk.PorterStemmer().stem)
        self.concepts = lru_cache(None)(_concepts)

    def comment(self, text: str) -> tuple[dict[str, float], Counter[str]]:
        sentences = [nltk.word_tokenize(sentence, preserve_line=True) for sentence in nltk.sent_tokenize(text)]
        tagged = [pair for sentence in self.tagger.tag_sents(sentences) for pair in sentence]
        lower = [token.lower() for token, _ in tagged]
        words = Counter(filter(str.isalpha, lower))
        total, breaks = words.total() or 1, len(sentences) or 1
        stems = Counter(self.stem(word) for word in words.elements() if word not in self.stop_words)
        syllables = sum(count * (len(re.findall("[aeiouy]+", word)) or 1) for word, count in words.items())
        endings = Counter(sentence[-1] for sentence in sentences if sentence)
        mood = self.sentiment.polarity_scores(text)

        features = dict.fromkeys((" ".join(gram) for n in (1, 2, 3) for gram in nltk.ngrams(lower, n)), 1.0)
        for token, tag in tagged:
            features[f"#{tag}"] = features.get(f"#{tag}", 0) + 1 / len(tagged)
            if tag[:2] == "NN":
                features.update(self.concepts(token.lower()))
        features.update({f"@{stem}": count for stem, count in stems.items()})
        features.update(
            Length=sqrt(total),
            Uppercase=sum(token.isupper() for token, _ in tagged),
            Questions=endings["?"] / breaks,
            Exclamations=endings["!"] / breaks,
            Entropy=sum(count / total * log2(total / count) for count in words.values()),
            Spelling=sum(count for word, count in words.items() if word not in self.dictionary) / total,
            Ease=206.835 - 1.015 * total / breaks - 84.6 * syllables / total,
            Grade=0.39 * total / breaks + 11.8 * syllables / total - 15.59,
            Sentiment=mood["compound"],
            Subjectivity=1 - mood["neu"],
        )
        return features, stems

    def thread(self, texts: Sequence[str]) -> list[dict[str, float]]:
        described = [self.comment(text) for text in texts]
        uses = Counter(stem for _, stems in described for stem in stems.elements())
        spread = Counter(stem for _, stems in described for stem in stems)
        common = dict(uses.most_common(100))
        for features, stems in described:
            total = stems.total() or 1
            features["Relevance"] = sum(count for stem, count in stems.items() if stem in common) / total
            features["Informativeness"] = sum(count * log(len(texts) / spread[s]) for s, count in stems.items()) / total
        return [features for features, _ in described]


def _concepts(noun: str) -> dict[str, float]:
    first = wordnet.synsets(noun, wordnet.NOUN)[:1]
    return {concept.name(): 1.0 for sense in first for path in sense.hypernym_paths() for concept in path}


def stock_rate(threads: Sequence[Thread]) -> float:
    """Comments scored per CPU second, on an even sample of the corpus."""
    texts = [comment.text for thread in threads for comment in thread.comments]
    step = max(2, len(texts) // SAMPLE)
    seen, unseen = texts[::step], texts[1::step] or texts
    try:
        recipe = StockRecipe()
        model = make_pipeline(DictVectorizer(), Ridge()).fit(recipe.thread(seen), [sqrt(len(text)) for text in seen])
    except LookupError as error:
        raise click.ClickException(f"NLTK's data is missing; run `{(__doc__ or '').splitlines()[-1]}`") from error
    started = time.process_time()
    model.predict(recipe.thread(unseen))
    return len(unseen) / (time.process_time() - started)
