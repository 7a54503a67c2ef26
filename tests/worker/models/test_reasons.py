"""Reasons come from the contributions that make up the score, and are true of the comment."""

import re

import numpy as np
import pytest

from readworthy_worker.features import Vocabulary, describe
from readworthy_worker.models import Model
from readworthy_worker.models.additive import Additive, Curve, Terms
from readworthy_worker.models.head import Head
from readworthy_worker.models.inputs import Inputs
from readworthy_worker.models.phrases import OBSERVED, TOPIC_OF
from readworthy_worker.models.quality import assess, percentile
from readworthy_worker.records import Comment, Thread
from tests.worker.communities import threads


def step(absent, present):
    return Curve(np.array([0, 0.001]), np.array([absent, present], float))


def reasons(additive, text):
    return Model({"rating": Head(3, additive)}).score([Thread([Comment("a", text)])])[0][0].reasons["rating"]


def test_the_strongest_support_comes_first_and_a_counterweight_last():
    additive = Additive(
        {"numbers": step(0, 0.5), "has_link": step(0, 1), "profanity": step(0, -0.8), "has_code": step(0, 0.1)}
    )
    text = "Damn, 3 pages of `code` at https://a.example"
    assert reasons(additive, text) == ["cites a source", "gives figures", "swears"]


def test_an_effect_that_the_words_would_not_suggest_is_spelt_out():
    additive = Additive({"has_link": step(0.2, -1), "questions": step(0, -0.5)})
    assert reasons(additive, "Is it https://a.example or not?") == [
        "cites a source (a minus)",
        "asks questions (a minus)",
    ]
    assert reasons(additive, "It is not.") == ["cites no source (a plus)"]


def test_wording_is_named_by_the_comments_own_strongest_term():
    vocabulary = Vocabulary.fit("ngram", [describe([Thread([Comment("a", "the survey rumour hunch")])])])
    weights = {"the": 9.0, "survey": 1.0, "rumour": -2.0, "hunch": -3.0}
    additive = Additive(terms=[Terms(vocabulary, np.array([weights.get(n, 0) for n in vocabulary.names]), "whole")])
    assert reasons(additive, "The survey is no rumour") == ["wording such as “survey” (a plus)"]
    assert reasons(additive, "A survey, a rumour") == ["wording such as “rumour” (a minus)"]
    assert reasons(additive, "The") == ["its choice of words (a plus)"]


def test_contributions_add_up_to_the_badge_and_the_largest_is_among_the_reasons(model):
    batch = threads(4)
    head, inputs = model.heads["quality"], Inputs.of(describe(batch), model.vocabularies, ["prose", "whole"])
    parts = assess(head, inputs).contributions
    scores = [score for thread in model.score(batch) for score in thread]
    assert [s.quality for s in scores] == pytest.approx(percentile(head.intercept + sum(parts.values())), abs=0.01)

    topics = list(dict.fromkeys(TOPIC_OF[name] for name in parts))
    moves = np.array([sum(part for name, part in parts.items() if TOPIC_OF[name] == topic) for topic in topics])
    for score, largest in zip(scores, np.abs(moves).argmax(axis=0), strict=True):
        phrases = (*topics[largest].phrases(), *["wording such as"] * ("wording" in topics[largest].features))
        assert any(reason.startswith(phrases) for reason in score.reasons["quality"])


def test_what_a_reason_says_is_true_of_the_comment(model):
    batch = threads(10)
    for thread, scores in zip(batch, model.score(batch), strict=True):
        for comment, score in zip(thread.comments, scores, strict=True):
            said = " | ".join(reason for reasons in score.reasons.values() for reason in reasons)
            assert "cites a source" not in said or "http" in comment.text
            assert "drew replies" not in said or any(other.parent_id == comment.id for other in thread.comments)
            for term in re.findall("“(.+?)”", said):
                assert term in comment.text.lower().replace("’", "'")


def test_nothing_is_said_of_the_topic_where_the_page_gives_none():
    [scores] = Model.starter().score([Thread([Comment("a", "Fares rose again this spring.")])])
    assert not any("topic" in reason for reason in scores[0].reasons["quality"])


def test_every_phrase_is_about_a_real_input():
    inputs = Inputs.of(describe(threads(1)), {}, [])
    assert {name for topic in OBSERVED for name in topic.features} <= set(inputs.columns)
