import re
from statistics import correlation

import pytest

from readworthy_server.errors import ConflictError
from readworthy_server.labels import labelled_threads
from readworthy_server.simulation import ALL_EFFECTS, PLANTED, simulate
from readworthy_server.simulation.prose import _load
from readworthy_server.store.questions import get_question


def agreement(store, community, truth, target):
    pairs = [
        (label.value, getattr(truth(labelled.thread.comments[place]), target))
        for labelled in labelled_threads(store.db, community.site)
        for place, label in labelled.labels.get(target, {}).items()
    ]
    return correlation(*zip(*pairs, strict=True))


def test_the_seed_fixes_the_community(store):
    def written(seed, site):
        community = simulate(store, seed, questions=3, site=site)
        ratings = [labelled.labels["rating"] for labelled in labelled_threads(store.db, site)]
        comments = [c for thread in community.threads + community.unseen(1) for c in thread.comments]
        return [(c.text, c.author, c.likes) for c in comments], [sorted(labels) for labels in ratings]

    assert written(1, "one") == written(1, "two") != written(2, "three")


def test_a_site_is_simulated_once(store):
    simulate(store, questions=1)
    with pytest.raises(ConflictError):
        simulate(store, questions=1)


def test_a_planted_word_stands_in_all_of_its_own_sentences_and_no_others():
    def planted_in(text):
        return PLANTED.keys() & set(re.findall(r"[a-z]+", str(text).lower()))

    sentences = dict(_load("sentences"))
    own = sentences.pop("planted")
    assert own.keys() == PLANTED.keys()
    assert all(planted_in(sentence) == {word} for word in own for sentence in own[word])
    assert not planted_in([sentences, _load("topics")])


def test_it_reads_as_a_forum_and_says_that_it_is_simulated(store):
    community = simulate(store, questions=30)
    comments = [comment for thread in community.threads for comment in thread.comments]
    assert all("simulated" in thread.text for thread in community.threads)
    assert all(re.fullmatch(r"simulated-reader-\d+", comment.author) for comment in comments)
    assert not any(re.search(r"[${}<>|]", comment.text) for comment in comments)
    assert len({comment.text for comment in comments}) > 0.98 * len(comments)
    assert len({thread.title for thread in community.threads + community.unseen(30)}) == 60
    assert [get_question(store.db, row).state for row in range(1, 31)] == ["resolved"] * 27 + ["open"] * 3

    places = [place for thread in community.threads for place in range(len(thread.comments))]
    assert correlation(places, [comment.likes for comment in comments]) < -0.4


def test_labels_follow_what_was_planted_and_only_that(store):
    planted = simulate(store, questions=40)
    bare = simulate(store, questions=40, effects=(), site="bare")
    for target in ALL_EFFECTS:
        assert agreement(store, planted, planted.truth, target) > 0.3
        assert abs(agreement(store, bare, planted.truth, target)) < 0.1


def test_what_readers_like_is_not_what_helps_them(store):
    community = simulate(store, questions=1)
    truths = [community.truth(comment) for thread in community.unseen(40) for comment in thread.comments]
    assert correlation([truth.rating for truth in truths], [truth.benefit for truth in truths]) < 0
