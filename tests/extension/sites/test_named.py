"""Every fixture holds the same talk in its site's markup: Ann posts, Bob answers her, and Cy posts."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from benchmarks.pages import MOUNT, SITES

TITLE = "Will rates fall?"
ARTICLE = "Prices rose all year."
TEXTS = [
    "Rates fell in [the third quarter](https://stats.example/q3).",
    "> Rates fell\n\nOnly if you trust `cpi`.",
    "Nobody knows.",
]
TIMES = [f"2024-03-01T{hour}:00:00.000Z" for hour in (10, 11, 12)]
VOTES = [7, 2, 0]
LIKES, SCORE = {"likes": VOTES}, {"score": VOTES}
TREE, ROWS, FIXED = ([0, 1], [1], [2]), ([0], [1], [2]), (None, None, None)


@dataclass
class Expected:
    """What a site's fixture gives. `path` and `elsewhere` are two addresses of the one thread."""

    path: str
    elsewhere: str
    votes: dict = field(default_factory=dict)
    moves: tuple = TREE
    site: str = "forum.example"
    thread_id: str = "10"
    ids: tuple = ("11", "12", "13")
    article: str = ARTICLE
    threaded: bool = True
    knows_op: bool = True
    viewer: str | None = None
    asks: bool = False


OPENING_POST = TEXTS[0]
REDDIT = ("/r/Economics/comments/10/rates/", "/r/economics/comments/10/comment/12/?sort=new")
EXPECTED = {
    "hacker-news": Expected("/item?id=10", "/item?id=10&p=2", viewer="cy"),
    "reddit-old": Expected(*REDDIT, SCORE, site="reddit.com/r/economics", viewer="cy"),
    "reddit": Expected(*REDDIT, SCORE, ([0, 1], None, [2]), site="reddit.com/r/economics"),
    "discourse": Expected("/t/rates/10", "/t/rates/10/3", LIKES, FIXED, article=OPENING_POST, viewer="cy"),
    "stack-exchange": Expected(
        "/questions/10/rates",
        "/questions/10/rates/11?answertab=votes",
        {"score": [7, None, 0], "likes": [None, 2, None]},
        ids=("11", "comment-12", "13"),
    ),
    "lobsters": Expected("/s/10/rates", "/s/10", SCORE, viewer="cy"),
    "lesswrong": Expected("/posts/10/rates", "/s/abc/p/10?commentId=12", SCORE),
    "lemmy": Expected("/post/10", "/comment/12", {**LIKES, "dislikes": [1, 1, 1]}),
    "wordpress": Expected("/2024/rates/", "/2024/rates/comment-page-2/"),
    "phpbb": Expected("/viewtopic.php?t=10", "/viewtopic.php?p=12", moves=ROWS, article=OPENING_POST),
    "xenforo": Expected("/threads/rates.10/", "/threads/rates.10/page-2", LIKES, ROWS, article=OPENING_POST),
    "vbulletin": Expected("/showthread.php?t=10", "/threads/10-rates/page2", moves=ROWS, article=OPENING_POST),
    "invision": Expected("/topic/10-rates/", "/topic/10-rates/page/2/", LIKES, ROWS, article=OPENING_POST),
    "substack": Expected("/p/10", "/p/10/comment/12", LIKES),
    "github": Expected(
        "/Ann/Rates/issues/10",
        "/ann/rates/pull/10/files",
        LIKES,
        FIXED,
        thread_id="ann/rates#10",
        ids=("issuecomment-11", "issuecomment-12", "issuecomment-13"),
        threaded=False,
        viewer="cy",
    ),
    "disqus": Expected(
        "/embed/comments/?t_u=https://www.news.example/rates&t_t=Will+rates+fall%3F",
        "/embed/comments/?s_o=newest",
        {**LIKES, "dislikes": [1, 1, 1]},
        site="news.example",
        thread_id="/rates",
        article="",
        knows_op=False,
    ),
    "coral": Expected("/rates", "/rates?commentID=12", LIKES, FIXED, thread_id="/rates", knows_op=False),
    "youtube": Expected("/watch?v=10", "/watch?t=5&v=10", {"likes": [1200, 2, 0]}, FIXED, ids=("11", "11.12", "13")),
    "manifold": Expected("/ann/rates", "/ann/rates?tab=comments", LIKES, thread_id="rates", asks=True),
    "metaculus": Expected("/questions/10/rates/", "/c/economy/10/rates/", SCORE, asks=True),
    "good-judgment-open": Expected("/questions/10-rates", "/questions/10/comments", LIKES, knows_op=False, asks=True),
    "predictionbook": Expected(
        "/predictions/10",
        "/predictions/10?page=1",
        moves=FIXED,
        ids=("ann-20240301100000", "bob-20240301110000", "cy-20240301120000"),
        article="",
        threaded=False,
        asks=True,
    ),
}
each_site = pytest.mark.parametrize("site", EXPECTED)


@pytest.fixture
def open_site(visit, fixture_of):
    def show(site, *changes, path=None, host="www.forum.example"):
        html = fixture_of(site)
        for old, new in changes:
            assert old in html
            html = html.replace(old, new)
        return visit(html, f"https://{host}{path or EXPECTED[site].path}")

    return show


def test_each_site_has_one_small_file_a_fixture_and_a_row_in_the_docs():
    files = {path.stem: path.read_text() for path in (SITES / "named").glob("*.js")}
    index = files.pop("index")
    docs = (SITES.parents[1] / "docs" / "sites.md").read_text()
    assert set(files) == set(EXPECTED) == {path.stem for path in (Path(__file__).parent / "fixtures").iterdir()}
    assert set(files) == set(re.findall(r'"\./([\w-]+)\.js"', index))
    for name, source in files.items():
        assert source.count("\n") < 100, name
        assert "export default {" in source, name
        assert f"`{name}`" in docs, name


def test_the_finders_use_no_extension_api_force_no_layout_and_send_nothing():
    forbidden = r"\b(chrome|browser)\.\w|innerText|getComputedStyle|getBounding|offset(Top|Height|Width)|fetch\("
    assert [path.name for path in SITES.rglob("*.js") if re.search(forbidden, path.read_text())] == []


@each_site
def test_comments_have_their_text_id_parent_author_and_votes(site, open_site):
    expected, page = EXPECTED[site], open_site(site)
    assert page.column("text") == TEXTS
    assert page.column("id") == list(expected.ids)
    assert page.column("parent_id") == [None, expected.ids[0] if expected.threaded else None, None]
    assert page.column("author") == ["ann", "bob", "cy"]
    assert page.column("by_op") == ([True, False, False] if expected.knows_op else [None] * 3)
    for kind in ("likes", "dislikes", "score"):
        assert page.column(kind) == expected.votes.get(kind, [None] * 3)


@pytest.mark.parametrize("site", sorted(set(EXPECTED) - {"youtube"}))
def test_comments_have_their_times(site, open_site):
    assert open_site(site).column("time") == TIMES


def test_youtube_gives_only_rough_times(open_site):
    ages = [datetime.now(UTC) - datetime.fromisoformat(time) for time in open_site("youtube").column("time")]
    assert [age // timedelta(days=1) for age in ages] == [3, 2, 1]


@each_site
def test_a_comment_has_a_box_a_byline_and_a_block_that_takes_its_replies_along(site, open_site):
    expected, page = EXPECTED[site], open_site(site)
    assert page.column("holds_body") == page.column("has_byline") == [True] * 3
    assert page.column("moves") == [rows and [expected.ids[row] for row in rows] for rows in expected.moves]


@each_site
def test_the_thread_has_its_title_article_and_question(site, open_site):
    expected, thread = EXPECTED[site], open_site(site).thread()
    question = {"title": TITLE, "text": expected.article, "options": None, "closes": "2025-01-01T00:00:00.000Z"}
    assert (thread["title"], thread["text"], thread["viewer"]) == (TITLE, expected.article, expected.viewer)
    assert thread["question"] == (question if expected.asks else None)
    assert thread["private"] is False


@each_site
def test_a_thread_is_the_same_at_any_of_its_addresses(site, open_site):
    expected = EXPECTED[site]
    for host, path in (("www.forum.example", expected.path), ("old.forum.example", expected.elsewhere)):
        thread = open_site(site, host=host, path=path).thread()
        assert (thread["site"], thread["thread_id"]) == (expected.site, expected.thread_id)


@each_site
def test_our_badges_change_nothing(site, open_site):
    page = open_site(site)
    before = page.thread()
    page.add_badges()
    assert page.thread() == before


@pytest.mark.parametrize(
    ("site", "public", "private"),
    [
        ("reddit-old", 'type="public"', 'type="private"'),
        ("reddit", "<shreddit-post ", '<shreddit-post subreddit-type="private" '),
        ("discourse", "<body>", '<body class="archetype-private_message">'),
        ("discourse", "</h1>", '</h1><span class="badge-category restricted">Staff</span>'),
        ("stack-exchange", "<body>", '<body class="channels-page">'),
        ("lesswrong", "</h1>", '<span class="PostsPageTitle-draft"></span></h1>'),
        ("lemmy", 'class="lemmy-site"', 'class="lemmy-site inbox"'),
        ("wordpress", "status-publish", "status-private"),
        ("phpbb", "section-viewtopic", "section-ucp"),
        ("xenforo", "thread_view", "conversation_view"),
        ("vbulletin", "<body>", '<body id="showpm">'),
        ("invision", '"forums"', '"messaging"'),
        ("github", 'content="true"', 'content="false"'),
        ("youtube", "</h1>", '</h1><span aria-label="Private"></span>'),
        ("manifold", "</head>", '<meta name="robots" content="noindex"></head>'),
    ],
)
def test_a_page_that_its_site_marks_private_says_so(site, public, private, open_site):
    assert open_site(site, (public, private)).thread()["private"] is True


def test_a_word_in_a_known_thread_s_address_does_not_make_it_private(open_site):
    assert open_site("reddit", path="/r/chat/comments/10/inbox/").thread()["private"] is False


def test_when_the_markup_changes_the_generic_finder_takes_over_and_the_thread_keeps_its_identity(open_site):
    longer = "Nobody knows, least of all the people who are paid to."
    changes = ("thing comment", "remark"), ('type="public"', 'type="private"'), (TEXTS[2], longer)
    thread = open_site("reddit-old", *changes).thread()
    assert [comment["text"] for comment in thread["comments"]] == [*TEXTS[:2], longer]
    assert (thread["site"], thread["thread_id"], thread["private"]) == ("reddit.com/r/economics", "10", True)


def test_a_hacker_news_permalink_belongs_to_its_story_and_heads_its_replies(visit):
    page = visit(
        """<table id="hnmain"><tr><td>
        <table class="fatitem"><tr class="athing" id="11"><td>
          <span class="comhead"><span class="onstory">on: <a href="item?id=10">Will rates fall?</a></span></span>
          <div class="commtext">They fell.</div></td></tr></table>
        <table><tr class="comtr" id="12"><td class="ind" indent="0"><div class="commtext">No.</div></td></tr></table>
        </td></tr></table>""",
        "https://news.ycombinator.com/item?id=11",
    )
    thread = page.thread()
    assert (thread["site"], thread["thread_id"], thread["title"]) == ("news.ycombinator.com", "10", TITLE)
    assert page.column("parent_id") == [None, "11"]


def test_a_later_page_has_no_opening_post(open_site):
    page = open_site("xenforo", ("</head>", '<link rel="prev" href="/threads/rates.10/"></head>'))
    assert page.thread()["text"] == ""
    assert page.column("by_op") == [None] * 3


def test_coral_s_shadow_root_is_observed_even_before_it_has_comments(open_site):
    assert open_site("coral").thread()["roots"] == ["#document", "#document-fragment"]
    empty = open_site("coral", ("coral-comment", "loading"))
    assert empty.thread() is None
    assert empty.page.evaluate("async path => (await import(path)).findRoots(document).length", MOUNT + "index.js") == 2


def test_a_comment_shown_twice_is_found_once(open_site):
    assert open_site("lesswrong", ('id="13"', 'id="11"')).column("id") == ["11", "12"]


@pytest.mark.parametrize(
    ("site", "changes"),
    [
        (
            "manifold",
            [
                (
                    '"BINARY"',
                    '"MULTIPLE_CHOICE", "answers": [{"index": 1, "text": "May"}, {"index": 0, "text": "April"}]',
                )
            ],
        ),
        ("good-judgment-open", [('{"name": "Yes"}', '{"name": "April"}, {"name": "May"}')]),
        (
            "metaculus",
            [
                ("Will rates", "When will rates"),
                ("</h1>", '</h1><table><tr><th>April<td class="rc-slider"><tr><th>May<td class="rc-slider"></table>'),
            ],
        ),
    ],
)
def test_a_question_with_several_answers_lists_them(site, changes, open_site):
    assert open_site(site, *changes).thread()["question"]["options"] == ["April", "May"]


@pytest.mark.parametrize(
    ("site", "change"),
    [("manifold", ('"BINARY"', '"PSEUDO_NUMERIC"')), ("metaculus", ("Will rates", "How far will rates"))],
)
def test_a_question_about_a_number_is_not_attached(site, change, open_site):
    assert open_site(site, change).thread()["question"] is None


def test_manifold_ignores_the_data_of_the_market_that_the_reader_came_from(open_site):
    head = '<meta property="og:title" content="Rain?"><meta name="description" content="40% chance. Wet."></head>'
    page = open_site("manifold", ("/ann/rates", "/ann/rain"), ("</head>", head), path="/ann/rain")
    assert page.thread()["question"] == {"title": "Rain?", "text": ARTICLE, "options": None, "closes": None}
    assert page.column("likes") == [None] * 3


def test_a_question_is_found_before_anyone_has_commented(open_site):
    thread = open_site("good-judgment-open", ("flyover-comment-body", "x"), ("membership-username", "y")).thread()
    assert (thread["question"]["title"], thread["comments"]) == (TITLE, [])


def test_malformed_embedded_data_costs_only_what_it_held(open_site):
    assert open_site("manifold", ('{"props"', "{broken")).column("text") == TEXTS
