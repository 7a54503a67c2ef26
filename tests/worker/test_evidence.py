from hypothesis import given, settings
from hypothesis import strategies as st

from readworthy_worker.evidence import apply_evidence
from readworthy_worker.records import Observed, Score


def scored(quality=40.0):
    return Score("a", quality=quality, rating=3.1, reasons={"quality": ["on topic", "detailed", "cites a source"]})


def test_no_evidence_changes_nothing():
    assert apply_evidence(scored(), Observed(influence=0.5, readers=9)) == scored()


def test_more_raters_move_the_badge_further():
    one, many = (apply_evidence(scored(), Observed(rating=5, raters=n)).quality for n in (1, 18))
    assert (one, many) == (60, 94)


def test_predictions_and_the_original_are_left_alone():
    original = scored()
    moved = apply_evidence(original, Observed(rating=1, raters=4, benefit=0, updates=9))
    assert moved.rating == 3.1
    assert original == scored()


def test_the_evidence_leads_the_reasons():
    moved = apply_evidence(scored(), Observed(rating=5, raters=3))
    assert moved.reasons["quality"] == ["readers rated it highly", "on topic", "detailed"]


def test_a_fair_rating_that_lowers_a_top_badge_is_not_called_poor():
    moved = apply_evidence(scored(99), Observed(rating=3.5, raters=5))
    assert moved.quality < 80
    assert moved.reasons == scored().reasons


def test_one_outcome_never_outweighs_the_model():
    assert 40 < apply_evidence(scored(80), Observed(benefit=0, updates=10_000)).quality < 41


def test_a_persuasive_comment_that_moved_readers_the_wrong_way_is_misleading():
    moved = apply_evidence(scored(), Observed(influence=0.6, readers=10, benefit=0.17, updates=6))
    assert moved.flags == ["misleading"]
    assert moved.reasons["quality"][0] == "moved readers away from the outcome"


def test_few_updates_or_a_proxy_accuse_nobody():
    assert apply_evidence(scored(), Observed(influence=1, readers=2, benefit=0, updates=2)).flags == []
    proxy = apply_evidence(scored(), Observed(influence=1, readers=9, benefit=0, updates=9, proxy=True))
    assert proxy.flags == []
    assert "proxy" in proxy.reasons["quality"][0]


def test_a_comment_in_another_language_is_ranked_on_its_ratings():
    assert apply_evidence(Score("a", flags=["not_english"]), Observed(rating=5, raters=2)).quality == 75


@settings(derandomize=True)
@given(st.floats(0, 100), st.floats(1, 5), st.floats(0, 4), st.integers(1, 10**6))
def test_a_better_rating_never_gives_a_lower_badge(quality, stars, extra, raters):
    low, high = (apply_evidence(scored(quality), Observed(rating=s, raters=raters)) for s in (stars, stars + extra))
    assert 0 <= low.quality <= high.quality <= 100
