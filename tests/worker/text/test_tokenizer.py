from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from nltk.stem import PorterStemmer

from readworthy_worker.features import describe
from readworthy_worker.records import Comment, Thread
from readworthy_worker.text.lexicon import TAGS, lexicon
from readworthy_worker.text.splitting import split
from readworthy_worker.text.tokenizer import Tokenizer
from readworthy_worker.text.words import stems_of, syllables_of


def batch_of(*texts):
    return describe([Thread([Comment(str(index), text) for index, text in enumerate(texts)])])


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t over-think it, OK?!", "Don't over-think it , OK ?"),
        ("It rose 3.5% to $1,200 in the U.S. on the 2nd...", "It rose 3.5 % to $ 1,200 in the U.S. on the 2nd ..."),
        ("**bold** _thin_ ----- :-)", "bold thin - :-)"),
        ("fish &amp; chips at AT&T", "fish & chips at AT&T"),
        ("hid\u200bden lone\ud800 surrogate", "hidden lone surrogate"),
        ("naïve 👍👍", "naïve 👍"),
        ("a" * 5000, "a" * 40),
    ],
    ids=range(7),
)
def test_text_is_split_into_words_numbers_and_marks(text, tokens):
    assert batch_of(text).own.texts(0) == tokens.split()


def test_the_shortcut_for_common_chunks_agrees_with_the_patterns():
    marks = ["", *'.,?!:;()"“”D']
    chunks = list(
        map("".join, product(marks, ["Dr", "www", "a", "猫", "a.com", "www.a.b/(c", "&amp", "1"], marks, marks))
    )
    tokens = Tokenizer().tokenize(chunks)
    assert list(map(tokens.texts, range(len(chunks)))) == [[text for text, _ in split(chunk)] for chunk in chunks]


def test_sentences_start_after_endings_and_line_breaks_but_not_abbreviations():
    own = batch_of('Dr. Lee paid 3.50, e.g. cash. "Why?" Who knows\nNot me', "Next one").own
    assert [own.words.text[own.ids[place]] for place in own.sentence_starts] == ["Dr.", "Why", "Who", "Not", "Next"]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("The old dogs quickly ate 3 bones in Paris.", "DT JJ NNS RB VBD CD NNS IN NNP ."),
        ("We want to book a flight", "PRP VBP TO VB DT NN"),
        ("Small zorbs were glorping (loudly)", "JJ NNS VBD VBG ( RB ("),
    ],
)
def test_words_get_penn_tags_from_the_lexicon_their_endings_and_their_neighbours(text, tags):
    assert [TAGS[tag] for tag in batch_of(text).own.tags] == tags.split()


def test_stems_agree_with_nltks_porter_stemmer():
    words = [word for word in lexicon().row if word.isalpha() and word.islower() and len(word) > 2][::60]
    theirs = map(PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem, words)
    assert sum(a == b for a, b in zip(stems_of(words), theirs, strict=True)) > 0.999 * len(words) > 2000


@pytest.mark.parametrize(
    ("count", "words"),
    [
        (1, "the make makes asked whole strength 2024"),
        (2, "table boxes wanted being people nation"),
        (3, "radio beautiful usual"),
        (5, "university"),
    ],
)
def test_syllables_match_the_dictionarys(count, words):
    assert dict(zip(words.split(), syllables_of(words.split()), strict=True)) == dict.fromkeys(words.split(), count)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "lol",
        "+1",
        "👍",
        "OP OP OP OP",
        "tbh idk lmao ngl",
        "Nah, MIT or UCLA imo",
        "kubectl nginx systemd grpc yaml env",
        "It has a certain je ne sais quoi",
        "The word 猫 means cat",
        "> Das ist nicht gut und auch falsch\nWhy?",
    ],
)
def test_short_slangy_or_quoting_english_is_english(text):
    assert batch_of(text).english[0]


@pytest.mark.parametrize(
    "text",
    [
        "Das ist nicht sehr überzeugend.",
        "Je pense que vous avez tort sur ce point.",
        "No creo que eso sea verdad, pero gracias.",
        "Nie sądzę, żeby to była prawda, ale dziękuję bardzo.",
        "Я так не думаю",
        "私はそう思いません",
    ],
)
def test_other_languages_are_recognised(text):
    assert not batch_of(text).english[0]


def test_the_cache_stays_bounded_under_endless_distinct_words():
    tokenizer = Tokenizer(max_cached=500)
    for first in range(0, 5000, 100):
        words = [f"w{number}x" for number in range(first, first + 100)]
        assert tokenizer.tokenize([" ".join(words)]).texts(0) == words
        assert len(tokenizer._cache) + len(tokenizer._cache.texts) <= 500


def test_threads_can_share_a_tokenizer():
    tokenizer = Tokenizer(max_cached=300)
    texts = [[f"t{task}w{number}" for number in range(200)] for task in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda words: tokenizer.tokenize([" ".join(words)]).texts(0), texts)) == texts
