import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from readworthy_worker.features import FAMILIES, Vocabulary, describe
from readworthy_worker.features.families import UnknownFamilyError, explain
from readworthy_worker.features.key_index import KeyIndex
from readworthy_worker.records import Comment, Thread

SENTENCES = st.lists(st.sampled_from(["oil", "Oil", "price", "will", "fall"]), max_size=8).map(" ".join)


def batch_of(*threads):
    return describe([Thread([Comment("", text) for text in texts]) for texts in threads])


def values(family, text):
    batch = batch_of([text])
    vocabulary = Vocabulary.fit(family, [batch])
    return dict(zip(vocabulary.names, vocabulary.transform(batch).toarray()[0].tolist(), strict=True))


@given(st.lists(SENTENCES, max_size=6), st.lists(SENTENCES, min_size=1, max_size=6))
def test_ngrams_agree_with_scikit_learn_on_unseen_text(seen, unseen):
    seen = ["oil price", *seen]
    theirs = CountVectorizer(ngram_range=(1, 3), binary=True).fit(seen)
    ours = Vocabulary.fit("ngram", [batch_of([text]) for text in seen])
    assert sorted(ours.names) == theirs.get_feature_names_out().tolist()
    columns = [theirs.vocabulary_[name] for name in ours.names]
    assert (ours.transform(batch_of(unseen)).toarray() == theirs.transform(unseen).toarray()[:, columns]).all()


def test_parts_of_speech_are_shares_of_the_tokens():
    assert values("pos", "The dog saw the cat") == pytest.approx({"DT": 0.4, "NN": 0.4, "VBD": 0.2})


def test_concepts_are_every_hypernym_of_each_nouns_commonest_sense():
    above_newspaper = "newspaper.n.01 press.n.02 print_media.n.01 medium.n.01 instrumentality.n.03 artifact.n.01"
    roots = "whole.n.02 object.n.01 physical_entity.n.01 entity.n.01"
    expected = dict.fromkeys(f"{above_newspaper} {roots}".split(), 1)
    assert values("concept", "They will book newspapers and a newspaper") == expected


def test_stems_are_counted_without_stop_words():
    assert values("stem", "I'm running, and she runs to the ponies' 2 barns") == {"run": 2, "poni": 1, "barn": 1}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_huge_thread_gives_the_same_rows_as_a_small_one(family):
    texts = ["Oil prices will fall.", "", "Book a flight", "to book", "Why?", "oil", "The end"]
    vocabulary = Vocabulary.fit(family, [batch_of(texts)])
    small, huge = (vocabulary.transform(batch_of(texts * copies)).toarray() for copies in (1, 1000))
    assert (huge == np.tile(small, (1000, 1))).all()


def test_thresholds_count_comments_and_threads_across_batches():
    batches = [batch_of(["oil oil gas", "oil gas"], ["oil coal"]), batch_of(["coal oil gas wind"])]
    assert Vocabulary.fit("stem", batches).names == ["oil", "ga", "coal", "wind"]
    assert Vocabulary.fit("stem", batches, min_comments=3).names == ["oil", "ga"]
    assert Vocabulary.fit("stem", batches, min_threads=3).names == ["oil"]
    assert Vocabulary.fit("stem", batches, max_size=3).select([2, 0]).names == ["coal", "oil"]


@pytest.mark.parametrize(
    ("family", "name", "key"),
    [
        ("ngram", "oil prices", 13532321231955038255),
        ("stem", "price", 12780565091910791106),
        ("pos", "NNS", 2),
        ("concept", "lipid.n.01", 47196),
    ],
)
def test_keys_that_stored_models_rely_on_do_not_change(family, name, key):
    assert Vocabulary(family, np.array([key], np.uint64), [name]).transform(batch_of(["the oil prices"])).nnz == 1


@given(st.lists(st.integers(0, 2**64 - 1), unique=True), st.lists(st.integers(0, 2**64 - 1)))
def test_the_key_index_finds_what_a_dictionary_would(listed, others):
    asked = others + listed
    found, positions = KeyIndex(np.array(listed, np.uint64)).find(np.array(asked, np.uint64))
    expected = {place: listed.index(key) for place, key in enumerate(asked) if key in listed}
    assert dict(zip(found.tolist(), positions.tolist(), strict=True)) == expected


def test_features_have_lay_names():
    assert explain("ngram", "oil prices") == "“oil prices”"
    assert explain("pos", "CD") == "numbers"
    assert explain("concept", "print_media.n.01") == "words for a kind of print media"
    with pytest.raises(UnknownFamilyError, match="use one of ngram"):
        explain("words", "oil")
