import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from readworthy_worker.experiments import evaluate
from readworthy_worker.experiments.evaluation import EvaluationOptionError
from readworthy_worker.experiments.trial import Trial
from readworthy_worker.records import Comment, Label, LabelledThread, Thread

FILLER = [f"filler{number}" for number in range(40)]


@pytest.fixture(scope="module", autouse=True)
def one_core():
    with threadpool_limits(1):
        yield


def community(effect=1.0, threads=20, raters=3):
    """Simulated: the word "evidence" raises every score, and each thread has a word and a level of its own."""
    random, data = np.random.default_rng(0), []
    for number in range(threads):
        level, comments = random.normal(0, 1.1 - effect), []
        labels = {target: {} for target in ("popularity", "engagement", "rating", "benefit")}
        for place in range(12):
            good = random.random() < 0.5
            words = [*random.choice(FILLER, random.integers(10, 20)), f"topic{number}", "evidence" if good else "guess"]
            merit = level + effect * good + random.normal(0, 0.15)
            likes = round(max(0, 10 + 8 * merit))
            comments.append(
                Comment(f"c{place}", " ".join(random.permutation(words)), time=place, likes=likes, dislikes=0)
            )
            labels["popularity"][place] = Label((likes + 5) / (likes + 10))
            labels["engagement"][place] = Label(likes / 170)
            labels["rating"][place] = Label(3 + merit / 2, raters, raters)
            labels["benefit"][place] = Label(0.5 + merit / 10, 1, 1 + place)
        data.append(LabelledThread(Thread(comments, "forum", f"t{number}"), labels, f"group {number // 2}"))
    return data


@pytest.fixture(scope="module")
def report(one_core):
    return evaluate(community(), folds=2)


def test_every_table_of_both_papers_is_there_with_our_model_and_length_beside_it(report):
    names = [f"schwartz-{n}" for n in range(1, 4)] + [f"brand-{n}" for n in range(1, 7)]
    assert [table.name for table in report.tables] == names
    for table in report.tables[1:]:
        assert {"Length", "Readworthy"} <= set(table.rows), table.name
        assert all(cell.low <= cell.high for cells in table.rows.values() for cell in cells.values())
    assert report.table("schwartz-2").rows["Paper's model"]["rating"].published == 0.76
    assert report.table("brand-3").rows["RBF SVC"]["3 classes"].published == 0.474


def test_methods_that_read_the_words_find_the_planted_one_and_the_others_do_not(report):
    def value(table, row, column):
        return report.table(table).rows[row][column].value

    assert value("schwartz-1", "rating and benefit", "r") == pytest.approx(1)
    assert value("schwartz-2", "Paper's model", "rating") > 0.8 > 0.2 > value("schwartz-2", "Length", "rating")
    assert value("schwartz-2", "Readworthy", "rating") > 0.8
    assert report.table("schwartz-2").rows["Paper's model: gain over length"]["rating"].low > 0.5
    assert value("brand-1", "Linear SVR: content", "popularity") > 0.6 > value("brand-1", "Length", "popularity")
    assert value("brand-3", "Random forest", "2 classes") > 0.85 > 0.65 > value("brand-3", "Length", "2 classes")
    assert value("brand-6", "Content", "NDCG@20") > value("brand-6", "Random", "NDCG@20") + 0.1


def test_no_method_learns_a_threads_level_from_its_other_comments():
    rows = evaluate(community(effect=0, threads=60), papers=["schwartz"], folds=3).table("schwartz-2").rows
    assert max(rows[name]["rating"].value for name in ("Paper's model", "Readworthy")) < 0.2


def test_groups_stay_whole_and_a_scarce_score_reaches_every_fold():
    data = community(threads=60)
    for item in data[10:]:
        del item.labels["benefit"]
    trial = Trial(data, folds=5, seed=3)
    assert len(set(zip(trial.sample.group, trial.fold, strict=True))) == 30
    assert set(trial.fold[trial.labelled("benefit")]) == set(range(5))


def test_filters_and_samples_are_reported(report):
    assert "benefit is tested on 180 comments (over 3 updates)." in report.table("schwartz-2").notes
    assert "relaxed, as the paper's filter" in report.table("brand-1").notes[0]
    thin = evaluate(community(raters=1), papers=["schwartz"], folds=2, max_comments=180)
    assert "random sample of the 20 labelled threads" in thin.notes[-1]
    assert thin.table("schwartz-2").notes[0].endswith("(10 or more words, 3 or more ratings) leaves 0.")


def test_empty_texts_and_equal_labels_give_no_figure_rather_than_an_error():
    labels = {target: {place: Label(0.5) for place in range(10)} for target in ("popularity", "engagement")}
    thread = Thread([Comment(str(place), "", likes=0, dislikes=0) for place in range(10)])
    report = evaluate([LabelledThread(thread, labels, str(group)) for group in range(6)], folds=2)
    assert report.table("schwartz-2").rows == report.table("brand-1").rows == report.table("brand-6").rows == {}


@pytest.mark.parametrize("data", [[], community(threads=2)])
def test_too_little_evidence_is_said_plainly(data):
    report = evaluate(data)
    assert report.tables == []
    assert "Too little evidence" in report.notes[0]


@pytest.mark.parametrize("options", [{"folds": 1}, {"papers": ["other"]}])
def test_unusable_options_are_refused(options):
    with pytest.raises(EvaluationOptionError):
        evaluate([], **options)
