from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from readworthy_worker.models import Model
from readworthy_worker.records import Label, LabelledThread
from readworthy_worker.training import train
from readworthy_worker.training.table import network_of
from tests.worker.communities import favour, judged, liking, threads, voted

SITE = "cycling.example"


def retrain(data, serving=None):
    results = train(data, lambda site: (serving or {}).get(site, Model.starter()))
    return {result.site: result for result in results}


def verdict(result, target):
    return next(verdict for verdict in result.report if verdict.target == target)


@pytest.fixture(scope="module")
def rated():
    return judged(8, liking("joking"))


@pytest.fixture(scope="module")
def first(rated):
    return retrain(rated)[SITE]


def test_a_clear_winner_is_promoted_with_its_figures_beside_length_and_the_current_model(first):
    quality = verdict(first, "quality")
    assert quality.promoted
    assert quality.figures[quality.winner] == max(quality.figures.values())
    assert quality.figures[quality.winner] > max(quality.figures["length"], quality.figures["current"]) + 0.2
    assert (quality.threads, favour(first.model, "joking", "rating") > 1.5) == (8, True)


def test_scores_without_evidence_keep_their_model_or_stay_null(first):
    assert list(first.model.heads) == ["quality", "popularity", "engagement", "rating"]
    assert verdict(first, "benefit").reason == "no evidence yet"
    [ours], [starters] = (model.score(threads(1)) for model in (first.model, Model.starter()))
    assert [score.popularity for score in ours] == [score.popularity for score in starters]


def test_badges_keep_their_level_through_a_retrain(first, rated):
    pages = [labelled.thread for labelled in rated]
    before, after = (fmean(s.quality for t in m.score(pages) for s in t) for m in (Model.starter(), first.model))
    assert after == pytest.approx(before, abs=5)


def test_the_same_evidence_gives_the_same_bytes_in_any_order(first, rated):
    assert retrain(rated[::-1])[SITE].model.to_bytes() == first.model.to_bytes()


def test_a_second_retrain_on_the_same_evidence_promotes_nothing(first, rated):
    again = retrain(rated, {SITE: first.model})[SITE]
    assert again.model is None
    assert "the same" in verdict(again, "rating").reason


def test_the_current_model_is_tested_only_on_threads_that_it_never_saw(first, rated):
    rating = verdict(retrain(rated + judged(3, liking("joking"), first=8), {SITE: first.model})[SITE], "rating")
    assert (rating.threads, "current" in rating.figures) == (3, True)
    too_few = verdict(retrain(rated + judged(1, liking("joking"), first=8), {SITE: first.model})[SITE], "rating")
    assert (too_few.promoted, too_few.reason[:15]) == (False, "too few threads")


def test_corrected_labels_replace_the_model_that_learned_the_old_ones(first):
    model = retrain(judged(8, liking("insider")), {SITE: first.model})[SITE].model
    assert favour(model, "insider", "rating") > 2 > 0.5 > favour(model, "joking", "rating")


def test_a_lone_readers_hundred_ratings_on_three_threads_move_their_badges():
    data = [
        replace(labelled, labels={"rating": dict(list(labelled.labels["rating"].items())[:33])})
        for labelled in (
            LabelledThread(
                t, {"rating": {i: Label(liking("joking")(c.text)) for i, c in enumerate(t.comments)}}, t.thread_id
            )
            for t in threads(3, size=60)
        )
    ]
    model = retrain(data + voted(12, first=50))[SITE].model
    assert favour(model, "joking") > favour(Model.starter(), "joking") + 15


def test_new_votes_do_not_wipe_out_the_readers_taste(first, rated):
    model = retrain(rated + voted(30, first=50), {SITE: first.model})[SITE].model
    assert model.heads["quality"].provenance.threads.size == 38
    assert favour(model, "joking") > favour(model, "according") + 15  # the votes like both as much


def test_one_thread_is_too_little_and_the_report_says_what_it_takes():
    result = retrain(judged(1, liking("joking")))[SITE]
    assert result.model is None
    assert "30 comments in 2 threads" in verdict(result, "rating").reason


@pytest.mark.parametrize("seed", range(3))
def test_random_or_constant_ratings_promote_nothing(seed):
    random = Random(seed)
    result = retrain(judged(8, lambda _text: random.randint(1, 5) if seed else 4))[SITE]
    assert result.model is None


def test_luck_shared_by_a_question_is_not_taken_for_benefit():
    """Each question's updates all went one way, and its comments share its subject's words."""
    random = Random(0)
    data = []
    for number in range(24):
        lucky = random.random() < 0.5
        data += judged(1, lambda _text, lucky=lucky: 0.1 + 0.8 * lucky, first=number, target="benefit")
    result = retrain(data)[SITE]
    assert (result.model, verdict(result, "benefit").reason) == (None, "no model was clearly better than chance")


def test_benefit_needs_many_questions_however_many_comments_there_are():
    def helps(text):
        return 0.9 if "criteria" in text else 0.4

    assert "12 resolved questions" in verdict(retrain(judged(6, helps, target="benefit"))[SITE], "benefit").reason
    data = [replace(labelled, proxy=True) for labelled in judged(20, helps, target="benefit")]
    benefit = verdict(retrain(data)[SITE], "benefit")
    assert (benefit.promoted, benefit.proxy) == (True, True)


def test_importing_a_newspaper_changes_no_other_site(first, rated):
    paper = judged(16, liking("insider"), "paper.example")
    sparse = judged(1, liking("joking"), "quiet.example")
    results = retrain(rated + paper + sparse, {SITE: first.model})
    assert (results[SITE].model, results["quiet.example"].model) == (None, None)
    assert favour(results["paper.example"].model, "insider") > 20


def test_a_small_site_shares_its_relatives_model_and_one_of_another_taste_gets_its_own():
    big, small, odd = (f"reddit.com/r/{name}" for name in ("big", "small", "odd"))
    data = judged(20, liking("joking"), big) + judged(1, liking("joking"), small) + judged(6, liking("insider"), odd)
    results = retrain(data)
    assert favour(results[small].model, "joking", "rating") > 1.5
    assert favour(results[odd].model, "insider", "rating") > 1 > favour(results[odd].model, "joking", "rating")
    serving = {site: result.model for site, result in results.items()}
    assert [result.model for result in retrain(data, serving).values()] == [None] * 3


def test_votes_teach_quality_without_teaching_it_timing():
    result = retrain(voted(40))[SITE]
    assert verdict(result, "quality").winner == "votes"
    assert favour(result.model, "clueless") < -15


def test_threads_with_nothing_to_learn_from_are_reported_and_harm_nothing():
    [foreign] = judged(1, liking("joking"), "forum.de")
    for comment in foreign.thread.comments:
        comment.text = "Das ist nicht so einfach, denn die Stadt hat kein Geld."
    [empty] = judged(1, liking("joking"), "blank.example")
    for comment in empty.thread.comments:
        comment.text = ""
    assert [result.model for result in retrain([foreign, empty]).values()] == [None, None]
    assert train([], lambda _site: Model.starter()) == []


def test_progress_only_moves_forward(rated):
    shares = []
    train(rated + judged(1, len, "other.example"), lambda _site: Model.starter(), lambda _s, done: shares.append(done))
    assert shares == sorted(shares)
    assert (shares[0] >= 0, shares[-1]) == (True, 1)


@pytest.mark.parametrize(
    ("one", "other", "related"),
    [
        ("reddit.com/r/a", "reddit.com/r/b", True),
        ("math.stackexchange.com", "meta.atheism.stackexchange", True),
        ("news.ycombinator.com", "nytimes.com", False),
        ("bbc.co.uk", "itv.co.uk", False),
        ("a.example", "b.example", False),
        ("10.0.0.1:8000", "10.0.0.2:8000", False),
    ],
)
def test_sites_are_related_by_their_domain(one, other, related):
    assert (network_of(one) == network_of(other)) == related
