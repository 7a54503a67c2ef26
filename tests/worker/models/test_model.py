import subprocess
import sys
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

import readworthy_worker
from readworthy_worker.models import Model
from readworthy_worker.models.model import STARTER_FILE
from readworthy_worker.records import Comment, Thread
from tests.worker.communities import threads

SOURCED = (
    "An LLC with two members is taxed as a partnership unless it files form 8832, see https://irs.example/llc. "
    "Each member then reports their share of the profit, whether or not the LLC pays it out."
)


def test_the_three_line_call_ranks_a_sourced_answer_above_a_quip():
    quip, answer = readworthy_worker.score(["lol, taxes", SOURCED], title="How is an LLC taxed?")
    assert (quip.id, answer.id) == ("0", "1")
    assert answer.quality > quip.quality + 30
    assert "cites a source" in answer.reasons["quality"]
    assert quip.reasons["quality"][0] == "little detail"


@pytest.mark.parametrize("comments", ["one string", [{"text": "a dict"}]])
def test_the_call_says_what_it_takes(comments):
    with pytest.raises(TypeError, match="pass"):
        readworthy_worker.score(comments)


def test_the_starter_gives_three_scores_with_reasons_and_leaves_the_rest_null():
    [scores] = Model.starter().score(threads(1))
    for score in scores:
        assert (score.editor_pick, score.rating, score.influence, score.benefit) == (None,) * 4
        assert list(score.reasons) == ["quality", "popularity", "engagement"]
        assert all(len(reasons) in (2, 3) for reasons in score.reasons.values())
    assert sum(score.engagement for score in scores) == pytest.approx(1, abs=1e-4)
    assert STARTER_FILE.stat().st_size < 10_000_000


def test_an_early_comment_with_replies_is_predicted_to_be_more_popular(model):
    comments = [Comment(str(n), f"Fares rose by {n} percent on line {n}.", time=n * 4000) for n in range(12)]
    replies = [Comment(f"r{n}", "Which year was that?", "0", time=500 + n) for n in range(3)]
    [scores] = model.score([Thread(comments + replies)])
    assert scores[0].popularity > scores[11].popularity


def test_a_thread_scores_the_same_alone_as_in_a_batch(model):
    batch = [*threads(3, votes=True), Thread([]), *threads(3, first=3)]
    assert model.score(batch) == [model.score([thread])[0] for thread in batch]


def test_scoring_loads_no_training_library():
    program = (
        "import readworthy_worker as r, sys; r.score(['Hi']); print({'sklearn', 'nltk', 'flask'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


names = st.sampled_from("abcd")
times = st.none() | st.floats()
votes = st.none() | st.integers(-5, 10**30)
texts = st.text(max_size=40) | st.sampled_from(["", "> only a quote", "`code`", "🎉", "a. " * 500, SOURCED])
comments = st.builds(Comment, names, texts, st.none() | names, st.none() | names, st.none(), times, votes, votes)


@given(st.lists(st.builds(Thread, st.lists(comments, max_size=6), title=texts, time=times), max_size=3))
@pytest.mark.filterwarnings("error")
def test_any_thread_gets_a_bounded_score_for_each_comment(retrained_model, batch):
    for model in (Model.starter(), retrained_model):
        for thread, scores in zip(batch, model.score(batch), strict=True):
            assert [score.id for score in scores] == [comment.id for comment in thread.comments]
            for score in (score for score in scores if "not_english" not in score.flags):
                assert 0 <= score.quality <= 100
                assert all(0 <= share <= 1 for share in astuple(score)[2:4])
                assert score.rating is None or 1 <= score.rating <= 5


def test_a_very_deep_chain_of_copies_is_scored():
    chain = [Comment(str(n), SOURCED, str(n - 1)) for n in range(3000)]
    [scores] = Model.starter().score([Thread(chain)])
    assert [score.flags for score in scores] == [[]] + [["copy"]] * 2999
