import subprocess
import sys
from math import inf, log, log1p, log2, nan, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from textblob import TextBlob

from readworthy_worker.features import (
    FAMILIES,
    POSITION_FEATURES,
    TEXT_FEATURES,
    THREAD_FEATURES,
    Vocabulary,
    chunked,
    describe,
)
from readworthy_worker.records import Comment, Thread
from readworthy_worker.text.tokenizer import Tokenizer

PIECES = [*"\n\0`>.?! ()[]\ud800猫", "```", "> ", "http://", "a.com", "not ", "good ", "Cats ", "to ", "run ", "12 "]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join)


def thread_of(*texts, **fields):
    return Thread([Comment(str(index), text) for index, text in enumerate(texts)], **fields)


def dense(*texts, **fields):
    return describe([thread_of(*texts, **fields)]).dense


def test_the_listed_names_are_the_features():
    assert sorted(dense("Hi")) == sorted(TEXT_FEATURES + THREAD_FEATURES + POSITION_FEATURES)


def test_a_comments_own_features_match_a_count_on_paper():
    # Twelve words of 41 letters and 13 syllables, in four sentences; "the" and "cat" each occur twice.
    features = dense("> two words\nThe cat sat. Is the cat HAPPY? Damn zxqv!\nSee 42 things `x=1` https://a.org")
    expected = {
        "words": 12,
        "sqrt_length": sqrt(12),
        "log_length": log(13),
        "sentences": 4,
        "word_length": 41 / 12,
        "sentence_length": 3,
        "uppercase": 1,
        "questions": 1 / 4,
        "exclamations": 1 / 4,
        "complexity": 2 * (2 / 12) * log2(6) + 8 * (1 / 12) * log2(12),
        "spelling": 1 / 12,
        "profanity": 1 / 12,
        "reading_ease": 206.835 - 1.015 * 3 - 84.6 * 13 / 12,
        "grade": 0.39 * 3 + 11.8 * 13 / 12 - 15.59,
        "stop_words": 3 / 12,
        "numbers": 1 / 12,
        "links": 1,
        "lines": 2,
        "quoted_words": 2,
        "quoted_share": 2 / 14,
        "code_length": 3,
    }
    assert {name: features[name][0] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("text", ["A good plan with a terrible ending", "This is not good", "Not a bad idea", "A door"])
def test_sentiment_and_subjectivity_agree_with_textblob(text):
    features = dense(text)
    assert (features["sentiment"][0], features["subjectivity"][0]) == pytest.approx(tuple(TextBlob(text).sentiment))


def test_negation_stops_at_punctuation_and_at_the_comments_edge():
    assert dense("No. Good", "not", "good")["sentiment"] == pytest.approx([0.7, 0, 0.7])


def test_innocent_words_are_neither_profane_nor_misspelt():
    features = dense("Dickens's class assessed well-known cocktails in Essex, didn't it")
    assert features["profanity"][0] == features["spelling"][0] == 0


def test_thread_features_match_a_count_on_paper():
    features = dense("cats chase cats", "the cat sleeps", "dogs bark at the moon too", title="Cat", text="Why bark?")
    assert features["lengthiness"] == pytest.approx([3 / 4, 3 / 4, 6 / 4])
    assert features["informativeness"] == pytest.approx(
        [(2 * log(3 / 2) + log(3)) / 3, (log(3 / 2) + log(3)) / 2, log(3)]
    )
    assert features["article_relevance"] == pytest.approx([2 / 3, 1 / 2, 1 / 3])


def test_thread_relevance_counts_the_hundred_commonest_stems():
    common = " ".join(f"w{number}x" for number in range(100))
    assert dense(common, common, "w1x zebra yak emu")["thread_relevance"] == pytest.approx([1, 1, 1 / 4])


@pytest.mark.parametrize(("posted", "delays"), [(40.0, [60, 120, 0, 0]), (None, [0, 60, 0, 0]), (1e9, [0, 0, 0, 0])])
def test_timeliness_runs_from_the_article_or_else_the_first_comment(posted, delays):
    comments = [Comment(str(time), "Hi", time=time) for time in (100.0, 160.0, None, nan)]
    assert describe([Thread(comments, time=posted)]).dense["timeliness"] == pytest.approx(list(map(log1p, delays)))


def test_replies_are_counted_within_a_thread_despite_odd_parents():
    links = [("a", None), ("b", "a"), ("c", "a"), ("d", "d"), ("e", "gone"), ("a", "b")]
    batch = describe([thread_of("Hi"), Thread([Comment(id, "Hi", parent) for id, parent in links])])
    assert batch.parent.tolist() == [-1, -1, 1, 1, -1, -1, 2]
    assert batch.dense["replies"].tolist() == [0, 2, 1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    "text", ["", " \n ", "😀", "https://a.org", "no final stop", "> only a quote", "word " * 20_000], ids=range(7)
)
def test_features_stay_bounded_on_degenerate_text(text):
    features = describe([Thread([Comment("a", text, time=inf), Comment("b", "", time=1e308)], time=-1e308)]).dense
    assert all(abs(values).max() <= 10_000 for values in features.values())
    assert -50 <= features["reading_ease"][0] <= 122
    assert -4 <= features["grade"][0] <= 30


@pytest.mark.parametrize("threads", [[], [Thread([])]])
def test_nothing_in_gives_nothing_out(threads):
    batch = describe(threads)
    assert batch.matrix(TEXT_FEATURES + THREAD_FEATURES).shape == (0, len(TEXT_FEATURES + THREAD_FEATURES))
    assert all(Vocabulary.fit(family, [batch]).transform(batch).shape == (0, 0) for family in FAMILIES)


@given(st.lists(TEXTS, min_size=1, max_size=4), st.lists(TEXTS, max_size=4), TEXTS)
def test_features_depend_neither_on_the_batch_nor_on_the_cache(texts, others, title):
    thread = thread_of(*texts, title=title)
    alone = describe([thread], Tokenizer())
    among = describe([thread_of(*others, title="Cats"), thread, thread_of(*others)])
    rows = slice(len(others), len(others) + len(texts))
    for name, values in alone.dense.items():
        assert np.isfinite(values).all()
        assert values.tolist() == among.dense[name][rows].tolist(), name
    assert alone.english.tolist() == among.english[rows].tolist()
    for family in FAMILIES:
        vocabulary = Vocabulary.fit(family, [among])
        assert (vocabulary.transform(alone) != vocabulary.transform(among)[rows]).nnz == 0


def test_chunks_keep_threads_whole_and_in_order():
    threads = [thread_of(*"x" * size) for size in (2, 2, 5, 1)]
    assert list(chunked(threads, comments=3)) == [threads[:2], threads[2:3], threads[3:]]


def test_describing_loads_no_slow_library():
    code = "import sys, readworthy_worker.features; print(*{'nltk', 'sklearn', 'textblob'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
