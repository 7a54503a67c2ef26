from hypothesis import given
from hypothesis import strategies as st

from readworthy_server.identity import canonical_site, canonical_url, identify
from readworthy_server.store.comments import pool_comments, save_thread
from readworthy_worker.records import Comment, Thread

ORIGINAL = "The bridge was widened in 1998 and the queues were back within three years of that."


def rows_for(store, *texts):
    with store.write() as db:
        thread = save_thread(db, Thread([], "forum.example", "1"), None)
        return [pool_comments(db, thread, [Comment("a", text)])["a"] for text in texts]


def test_evidence_carries_over_a_small_edit_but_not_a_rewrite(store):
    original, corrected, rewritten, restored = rows_for(
        store, ORIGINAL, ORIGINAL.replace("1998", "1997"), "Buy my book.", ORIGINAL
    )
    assert original == corrected == restored != rewritten


def test_small_edits_cannot_add_up_to_a_rewrite(store):
    rows = rows_for(store, *("#" * changed + ORIGINAL[changed:] for changed in range(0, 40, 5)))
    assert rows[0] == rows[1] != rows[-1]


def test_a_page_names_its_own_site_and_thread():
    assert identify("https://old.reddit.com/r/a/comments/x1/", "www.Reddit.com/r/A", "x1") == ("reddit.com/r/a", "x1")


def test_an_address_keeps_only_what_names_the_thread():
    url = "https://me:secret@Forum.example/view.php?t=7&sid=0123456789abcdef01234567&f=2&utm_medium=mail#p9"
    assert canonical_url(url) == "https://forum.example/view.php?f=2&t=7"
    assert identify(url, None, None) == ("forum.example", "/view.php?f=2&t=7")


def test_a_named_threads_address_drops_whatever_else_the_reader_had_in_it():
    assert canonical_url("https://forum.example/item?id=7&key=secret", "7") == "https://forum.example/item?id=7"


def test_story_ids_and_routes_in_the_fragment_keep_threads_apart():
    ends = ("/article.pl?sid=101", "/article.pl?sid=202", "/#!/t/1", "/#!/t/2")
    assert tuple(identify(f"https://forum.example{end}", None, None)[1] for end in ends) == ends


@given(st.lists(st.sampled_from(["www", "old", "m", "Forum", "example"]), max_size=5).map(".".join))
def test_a_canonical_site_stays_as_it_is(site):
    assert canonical_site(canonical_site(site)) == canonical_site(site)
