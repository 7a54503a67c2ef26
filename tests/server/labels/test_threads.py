import pytest

from readworthy_server.errors import NotFoundError
from readworthy_server.labels import labelled_threads, load_thread
from readworthy_server.labels.threads import forbids_training
from readworthy_server.store.comments import pool_comments
from readworthy_worker.records import Comment


def contents(forum):
    return [{comment.id for comment in labelled.thread.comments} for labelled in labelled_threads(forum.db)]


def test_votes_give_brands_ratio_and_share(forum):
    forum.post("a", likes=25, dislikes=5)
    forum.post("b", likes=10)
    forum.post("unknown", imported=1)
    assert forum.values("popularity") == {"a": 30 / 40, "b": 15 / 20}
    assert forum.values("engagement") == {"a": 0.75, "b": 0.25}


def test_a_thread_where_nobody_voted_has_no_shares(forum):
    forum.post("a", likes=0)
    assert (forum.values("popularity"), forum.values("engagement")) == ({"a": 0.5}, {})


def test_imported_counts_are_final_and_reported_ones_are_the_median(forum):
    forum.post("imported", likes=5)
    forum.post("live")
    for reader, likes in (("r1", 9), ("r2", 11), ("liar", 10**9)):
        forum.report(reader, "imported", likes)
        forum.report(reader, "live", likes)
    assert forum.values("popularity") == {"imported": 10 / 15, "live": 16 / 21}


@pytest.mark.parametrize(("others", "kept"), [(0, 2000), (1, 2000), (9, 480), (49, 0)])
def test_one_readers_reports_are_cut_to_fewer_whole_threads_as_the_community_grows(forum, others, kept):
    for thread in range(50):
        names = [f"x{thread}-{number}" for number in range(40)]
        forum.post(*names, thread=f"t{thread}")
        for name in names:
            forum.report("busy", name, 100)
    forum.post("other", thread="other")
    for reader in range(others):
        forum.rate(f"r{reader}", "other", 3)

    assert list(forum.values("engagement").values()) == [1 / 40] * kept
    assert sum(c.likes is not None for labelled in labelled_threads(forum.db) for c in labelled.thread.comments) == kept


def test_a_pick_makes_the_rest_of_its_thread_not_picked(forum):
    forum.post("other", thread="unedited")
    forum.post("passed over", thread="sampled", editor_pick=0)
    forum.post("unknown", thread="sampled", imported=1)
    forum.post("a", "b")
    forum.db["comments"].update(forum.rows["a"], {"editor_pick": 1})
    assert forum.values("editor_pick") == {"a": 1, "b": 0, "passed over": 0}

    forum.rate("r", "b", 2)
    assert forum.values("editor_pick") == {"a": 1, "b": 0, "passed over": 0}


def test_a_rated_comment_is_learned_within_its_page(forum):
    forum.post("a", "b", "sent by someone else")
    forum.rate("r", "a", 5)
    forum.saw("r", "a", "b")
    assert contents(forum) == [{"a", "b"}]


def test_a_page_is_forgotten_with_the_last_evidence_on_it(forum):
    forum.post("a", "b")
    forum.rate("r", "a", 5)
    forum.saw("r", "a", "b")
    forum.db.execute("delete from ratings")
    forum.saw("r", "a", "b")
    assert forum.db["witnesses"].count == 0


@pytest.mark.parametrize("imported", [False, True])
def test_invented_comments_stay_out_of_the_thread_that_others_saw(forum, imported):
    forum.post("a", "b", **({"imported": 1} if imported else {}))
    forum.post("invented")
    for reader in ("honest", "hostile"):
        forum.report(reader, "a", 3)
        forum.report(reader, "b", 1)
    forum.report("hostile", "invented", 96)

    shared, private = labelled_threads(forum.db)
    assert [comment.id for comment in shared.thread.comments] == ["a", "b"]
    assert forum.values("engagement") == {"a": 0.75, "b": 0.25, "invented": 0.96}
    assert [comment.likes for comment in private.thread.comments] == [None, None, 96]
    assert private.group == shared.group


def test_a_page_with_one_comment_does_not_give_it_all_of_the_threads_votes(forum):
    forum.post(*"abcd")
    for name in "abcd":
        forum.report("whole page", name, 5)
    forum.report("permalink", "a", 5)
    assert forum.values("engagement") == dict.fromkeys("bcd", 0.25)
    assert forum.values("popularity").keys() == set("abcd")


def test_related_questions_share_a_group(forum):
    for thread, group in (("t1", "story"), ("t2", "story"), ("t3", None)):
        forum.post(thread, thread=thread, likes=1)
        forum.ask()
        forum.db["questions"].update(forum.thread, {"fold_group": group})
    first, second, third = (labelled.group for labelled in labelled_threads(forum.db))
    assert first == second != third


def test_one_site_can_be_taken_alone(forum):
    forum.post("a", site="one.example", likes=1)
    forum.post("b", site="two.example", likes=1)
    assert forum.labels("popularity", site="two.example").keys() == {"b"}


@pytest.mark.parametrize(
    ("site", "url"),
    [("metaculus.com", None), ("metaculus", None), ("ai.metaculus.com", None), ("m", "https://www.metaculus.com/q/1")],
)
def test_metaculus_is_shown_its_evidence_but_never_learned_from(forum, site, url):
    forum.post("a", site=site, url=url, likes=3)
    forum.rate("r", "a", 4)
    assert labelled_threads(forum.db) == []
    assert forum.observed()["a"].rating == 4


def test_a_self_hosted_copy_of_metaculus_may_be_learned_from():
    assert not forbids_training("metaculus.example.org", "https://metaculus.example.org/?from=metaculus.com")


def test_a_stored_thread_shows_the_latest_version_of_each_comment(forum):
    forum.post("a", "b")
    forum.report("r", "b", 4, 1)
    rewritten = pool_comments(forum.db, forum.thread, [Comment("a", "Something else altogether")])
    thread, rows = load_thread(forum.db, forum.thread)
    assert [(c.text, c.likes) for c in thread.comments] == [("Something else altogether", None), ("The text of b.", 4)]
    assert rows == [rewritten["a"], forum.rows["b"]]
    with pytest.raises(NotFoundError):
        load_thread(forum.db, 99)
