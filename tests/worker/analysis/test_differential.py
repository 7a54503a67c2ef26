from dataclasses import replace

import numpy as np
import pytest

from readworthy_worker.analysis import analyze
from readworthy_worker.analysis.differential import AnalysisOptionError
from readworthy_worker.analysis.illustration import EXCERPT_LENGTH, excerpt
from readworthy_worker.analysis.wording import WORDINGS
from readworthy_worker.records import CONTRASTS, TARGETS, Comment, Label, LabelledThread, Thread

COMMON = "the a we it will was is not very good time people year say think make go see know take".split()  # noqa: SIM905
TOPICS = [[f"topic{topic}word{word}" for word in range(8)] for topic in range(12)]
SCORES = ("rating", "influence", "benefit")


def community(seed, planted=None, threads=80, size=12, site="forum", shape=lambda value: value):
    """Simulated threads that differ in topic and in mean score. Longer comments score higher."""
    random, planted, data = np.random.default_rng(seed), planted or {}, []
    for number in range(threads):
        words = COMMON + [word for topic in random.choice(len(TOPICS), 3) for word in TOPICS[topic][: 2 + number % 7]]
        level, comments, labels = random.normal(size=3), [], {score: {} for score in SCORES}
        for place in range(size):
            text = list(random.choice(words, random.integers(5, 40)))
            value = level + random.normal(size=3) + np.log(len(text)) - 3
            for word, effect in planted.items():
                if random.random() < 0.2:
                    text[random.integers(len(text))] += f" {word}"
                    value += effect
            comments.append(Comment(f"c{place}", " ".join(text)))
            for score, measured in zip(SCORES, shape(value), strict=True):
                labels[score][place] = Label(float(measured))
        data.append(LabelledThread(Thread(comments, site, f"t{number}"), labels, f"{site} {number}"))
    return data


@pytest.fixture(scope="module")
def planted():
    data = community(0, {"newspaper": (1.2, 1.2, 0), "zorb": (0, 0, 1.2), "quux": (-1.2, 0, 0)})
    return data, analyze(data)


def signs(analysis, feature):
    return {found.target: np.sign(found.beta) for found in analysis.significant if found.feature == feature}


def test_each_planted_word_is_found_with_its_sign_in_its_scores_and_contrasts_only(planted):
    _, analysis = planted
    assert signs(analysis, "newspaper") == {"rating": 1, "influence": 1, "rating-benefit": 1, "influence-benefit": 1}
    assert signs(analysis, "zorb") == {"benefit": 1, "rating-benefit": -1, "influence-benefit": -1}
    assert signs(analysis, "quux") == {"rating": -1, "rating-influence": -1, "rating-benefit": -1}
    assert signs(analysis, "print_media.n.01") == signs(analysis, "newspaper")


def test_a_finding_comes_in_plain_words_with_examples_from_different_threads(planted):
    data, analysis = planted
    [found] = [found for found in analysis.headlines("rating-benefit") if found.feature == "newspaper"]
    assert found.sentence == "Readers like comments with “newspaper” more than those comments help them."
    assert found.comments == sum("newspaper" in comment.text for item in data for comment in item.thread.comments)
    assert 0 < found.low < found.beta < found.high
    assert len({example.thread_id for example in found.examples}) == 3
    assert all("newspaper" in example.excerpt for example in found.examples)


def test_a_concept_names_its_nouns_and_is_an_echo_when_it_is_only_one_word(planted):
    _, analysis = planted
    concept = next(found for found in analysis.significant if found.feature == "print_media.n.01")
    assert "words for a kind of print media (“newspaper”)" in concept.sentence
    assert concept.echo
    assert {found.feature for found in analysis.headlines("rating", 2)} == {"newspaper", "quux"}


@pytest.mark.parametrize("shape", [lambda value: value, np.exp, lambda value: value > 1.5], ids=["even", "skew", "0/1"])
def test_topics_and_thread_means_alone_give_few_false_discoveries(shape):
    coverage = [
        tested
        for seed in range(10)
        for tested in analyze(community(seed, shape=shape), families=["ngram"]).coverage
        if tested.features > 300
    ]
    assert len(coverage) == 60
    assert sum(tested.found > 0 for tested in coverage) <= 6  # 3 are expected at the very limit


def test_a_word_that_only_marks_a_generous_site_is_no_finding():
    generous = community(1, {"howdy": (0, 0, 0)}, site="generous", shape=lambda value: value + 10)
    assert signs(analyze(generous + community(2), targets=["rating"]), "howdy") == {}


def test_labels_that_were_capped_count_for_less():
    flood = community(1, {"spam": (2, 0, 0)}, threads=40)
    honest = community(2, {"spam": (0, 0, 0)})
    for number, item in enumerate(flood):
        item.group = f"flood {number}"
    assert signs(analyze(flood + honest, targets=["rating"]), "spam") == {"rating": 1}
    for label in (label for item in flood for label in item.labels["rating"].values()):
        label.weight = 0.02
    assert signs(analyze(flood + honest, targets=["rating"]), "spam") == {}


def test_features_need_enough_threads(planted):
    data, analysis = planted
    widespread = {found.feature for found in analyze(data, targets=["rating"], min_threads=25).findings}
    assert widespread == {found.feature for found in analysis.findings if found.threads >= 25}
    assert min(found.threads for found in analysis.findings) == 10


def test_proxies_are_called_proxies(planted):
    analysis = analyze([replace(item, proxy=True) for item in planted[0]], targets=["rating", "benefit"])
    assert {(found.target, found.proxy, "proxy" in found.sentence) for found in analysis.significant} == {
        ("rating", False, False),
        ("benefit", True, True),
    }


def test_coverage_says_why_a_score_was_skipped_or_sampled(planted):
    data, analysis = planted
    assert [coverage.target for coverage in analysis.coverage] == list(WORDINGS) == [*TARGETS[1:], *CONTRASTS]

    def note(data, **options):
        return analyze(data, targets=["rating"], **options).coverage[0].note

    assert note(data) == ""
    assert "random sample of whole threads, from 960" in note(data, max_comments=300)
    assert "Too little evidence" in note(data[:5])
    assert "No comment" in note([])
    assert "same value" in note(community(0, shape=lambda value: value * 0 + 0.1))
    assert "No feature" in note([replace(item, thread=Thread([Comment("", "")] * 12)) for item in data])


@pytest.mark.parametrize("options", [{"targets": ["quality"]}, {"families": []}, {"min_threads": 1}, {"fdr": 0}])
def test_unusable_options_are_refused(options):
    with pytest.raises(AnalysisOptionError):
        analyze([], **options)


def test_an_excerpt_of_a_long_comment_shows_the_phrase():
    shown = excerpt("Soil " * 200 + "Oil, I’d say\n" + "more " * 200, ["oil , i'd"])
    assert "Oil, I’d say more" in shown
    assert shown[0] == shown[-1] == "…"
    assert len(shown) <= EXCERPT_LENGTH + 2
