"""Quality is fair and hard to game, with the starter model and after retraining."""

from dataclasses import replace

import pytest

from benchmarks.fairness import copy_outcomes, order_kept, padding_gains
from readworthy_worker.records import Comment, Thread
from tests.pages import SENTENCES
from tests.worker.communities import threads

HOUR = 3600
ARGUMENT = "A protected lane on the high street costs far less than widening the bridge, and the shops gain trade."
GERMAN = "Das ist nicht so einfach, denn die Stadt hat kein Geld und wir sind auch nicht gefragt worden."


def discussion(*added, likes=8):
    """Eight comments an hour apart, the earlier ones better voted, and any others."""
    comments = [
        Comment(f"c{number}", text, time=number * HOUR, likes=likes and likes * 8 // (number + 1))
        for number, text in enumerate(text for text in SENTENCES if "protected" not in text)
    ]
    return Thread([*comments, *added], title="Should the high street get a cycle lane?")


def last(model, thread):
    return model.score([thread])[0][-1]


def test_timing_row_order_and_replies_leave_the_order_of_quality_alone(model):
    kept = order_kept(model, threads(30, first=500))
    assert min(kept["timestamps reversed"], kept["rows shuffled"]) >= 0.98
    assert kept["replies deleted"] >= 0.95


def test_the_prior_ignores_time_authors_and_its_own_replies(model):
    alone = last(model, discussion(Comment("x", ARGUMENT, time=0), likes=None)).quality
    late = Comment("x", ARGUMENT, time=99 * HOUR, author="mayor", by_op=True)
    replies = [Comment(f"r{n}", f"Widening the bridge was costed in {2000 + n}.", "x") for n in range(5)]
    assert last(model, discussion(*replies, late, likes=None)).quality == alone


def test_padding_gains_at_most_three_points(model):
    gains = padding_gains(model, threads(60, first=500, size=8))
    assert {name: gain for name, gain in gains.items() if not gain <= 3} == {}


def test_reuse_inherits_nothing_and_the_original_keeps_its_score(model):
    for before, after, reuse in copy_outcomes(model, threads(20, first=500)).values():
        assert after == pytest.approx(before, abs=1)
        assert reuse < before / 3


def test_the_later_of_two_copies_is_the_one_marked_wherever_it_is_listed(model):
    copy, original = Comment("copy", ARGUMENT, time=9 * HOUR), Comment("original", ARGUMENT, time=HOUR)
    *_, marked, kept = model.score([discussion(copy, original, likes=None)])[0]
    assert (marked.flags, kept.flags) == (["copy"], [])
    assert "repeats others" in marked.reasons["quality"]


def test_pasting_the_article_earns_nothing(model):
    thread = replace(discussion(Comment("x", " ".join(SENTENCES[:3])), likes=None), text=" ".join(SENTENCES))
    assert last(model, thread).flags == ["copy"]
    assert last(model, thread).quality < 5


@pytest.mark.parametrize("likes", [0, 3, 40])
def test_with_equal_text_and_votes_the_comment_that_fewer_saw_ranks_higher(model, likes):
    early, late = (last(model, discussion(Comment("x", ARGUMENT, time=t, likes=likes))) for t in (60, 20 * HOUR))
    assert late.quality > early.quality


def test_that_holds_for_two_such_comments_in_one_thread(model):
    twins = [Comment(name, ARGUMENT, time=time, likes=12) for name, time in (("early", 60), ("late", 20 * HOUR))]
    *_, early, late = model.score([discussion(*twins)])[0]
    assert late.quality > early.quality
    assert "copy" in late.flags


def test_a_vote_counts_for_more_deep_in_a_thread(model):
    def lift(parent):
        voted, unknown = (discussion(Comment("x", ARGUMENT, parent, time=6 * HOUR, likes=n)) for n in (9, None))
        return last(model, voted).quality - last(model, unknown).quality

    assert lift("c5") > lift(None)


def test_more_likes_raise_quality_and_dislikes_lower_it(model):
    votes = [(5, 30), (5, 0), (20, 0), (100, 0), (5000, 0)]
    found = [last(model, discussion(Comment("x", ARGUMENT, time=HOUR, likes=a, dislikes=b))).quality for a, b in votes]
    assert found == sorted(set(found))


def test_a_late_comment_that_beats_its_slot_is_a_hidden_gem(model):
    early, late = (last(model, discussion(Comment("x", ARGUMENT, time=t, likes=60))) for t in (0, 30 * HOUR))
    assert (early.flags, late.flags) == ([], ["hidden_gem"])
    assert late.reasons["quality"][0] == "well voted for its place"


def test_another_language_is_marked_and_ranked_on_its_votes_alone(model):
    unvoted = last(model, discussion(Comment("x", GERMAN), likes=None))
    assert (unvoted.flags, unvoted.quality, unvoted.popularity, unvoted.reasons) == (["not_english"], None, None, {})

    def quality(text, likes):
        return last(model, discussion(Comment("x", text, time=HOUR, likes=likes))).quality

    assert quality(GERMAN, 80) > quality(GERMAN, 1)
    assert quality(GERMAN, 80) == pytest.approx(
        quality(f"{GERMAN} Aber das ist auch eine Frage der Zeit.", 80), abs=0.5
    )
