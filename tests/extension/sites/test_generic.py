"""The generic finder, on layouts that no site file describes and on pages that have no comments."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.pages import SITES

NAMES = ["Ann", "Bob Marsh", "cy_77", "Ann", "Eve"]
TEXTS = [
    "Has anyone managed to keep basil alive through the winter on a north-facing sill? Mine is dead by December.",
    "A cheap lamp on a timer did it for me, about twelve hours a day.",
    "Same here.",
    "Thanks, I will try the lamp. Does the colour of the light matter much?",
    "Not for leaves. Water from below and keep the pot away from the cold glass, which is what usually kills it.",
]
TIMES = [f"2024-03-1{n}T14:30:00.000Z" for n in range(5)]
CHROME = """<header><a href="/">Kitchen gardens</a><nav><a href="/new">New</a> <a href="/login">Sign in</a>
        </nav></header>
<div class="content"><h1>Basil in winter</h1>{}</div>
<div class="sidebar"><div class="content">We are a friendly place for people who grow food in small spaces.</div></div>
<footer><p>Everything here belongs to the people who wrote it.</p><p>All times are UTC. It is now 14:30.</p></footer>"""

LAYOUTS = {
    "cards": """<div class="card" id="post-{id}"><div class="head"><a href="/members/{n}">{name}</a>
        <time datetime="{iso}">Monday</time></div><div class="words">{text}</div>
        <div class="signature">Growing things on balconies since {id}, with mixed results.</div></div>""",
    "hashed classes": """<div class="x1f"><div class="q9"><img src="/avatars/{n}.png"><a href="/@{n}">{name}</a>
        <span>{date}</span></div><div class="z3 k2"><p>{text}</p></div><div><button>Reply</button></div></div>""",
    "a profile column": """<table><tr><td><b><a href="index.php?action=profile;u={n}">{name}</a></b><br>Posts: {id}<br>
        Joined: Jan {id:.1}, 2019</td><td><div><a href="index.php?topic=1.msg{id}#msg{id}">Re: Basil in winter</a>
        <span>{date}</span></div><hr><div>{text}</div></td></tr></table>""",
    "a row for the byline and a row for the text": """<tr><td><a href="profile.php?u={n}">{name}</a> {date}</td></tr>
        <tr><td>{text}</td></tr><tr><td><a href="post.php?q={id}">Quote</a></td></tr>""",
    "a definition list": """<dt class="comment-author"><a href="https://{n}.example/">{name}</a> said...</dt>
        <dd class="comment-body"><p>{text}</p></dd><dd class="comment-footer"><a href="#c{id}">{date}</a></dd>""",
    "the byline after the text": """<li><div>{text}</div>
        <small>Posted by <span class="user">{name}</span> | {date}</small></li>""",
    "the byline inside the text": """<li><a href="/u/{n}">{name}</a> {text} <small>{date}</small></li>""",
    "a subject of its own on each": """<article><h3><a href="/comment/{id}#comment-{id}">{text:.25}</a></h3>
        <p class="submitted"><span class="username">{name}</span> on {date}</p><div class="field">{text}</div>
        </article>""",
    "names as headings": """<div class="media"><h4 class="author"><a href="https://{id}.example/">{name}</a></h4>
        <span>{date}</span><p>{text}</p></div>""",
    "indented with a blockquote": """<div><p><a href="/user/{n}">{name}</a> wrote on {date}</p>
        <blockquote>{text}</blockquote></div>""",
    "long links before the text": """<div><div><a href="/user/{n}">{name}</a>
        <a href="/find?u={n}">Find all posts by {name}</a>
        <a href="https://{id}.example/">My garden diary, year {n}</a></div><p>{date}</p><div>{text}</div>
        <a href="/answer/{id}">Reply</a></div>""",
    "another language": """<div class="beitrag"><div class="kopf"><a href="/mitglied/{n}">{name}</a>
        <span>1{n}. März 2024, 14:30</span></div><div class="inhalt">{text}</div><a href="/z/{id}">Zitieren</a>
        </div>""",
    "custom elements": """<x-post><x-author>{name}</x-author> <x-time datetime="{iso}">昨天</x-time>
        <x-text>{text}</x-text></x-post>""",
}

NO_COMMENTS = {
    "a product grid": """<div class="item"><a href="/p/{id}"><img src="/{n}.jpg"></a><h3>
        <a href="/p/{id}">Pot {n}</a></h3>
        <p>{text}</p><span>Arrives Mar 1{n}</span> <a href="/profile/{n}">{name}</a></div>""",
    "search results": """<div><a href="https://{n}.example/basil">Basil through the winter, part {n}</a>
        <div><span class="author">{name}</span> {date}</div><div class="text">{text}</div></div>""",
    "a blog's front page": """<article class="post"><h2><a href="/week-{id}">Week {n}</a></h2>
        <a href="/author/{n}">{name}</a> <time>{date}</time><div class="post-content">{text}</div>
        <a href="/week-{id}#comments">{n} comments</a></article>""",
    "a forum's index": """<tr><td><h4><a href="/forum/{id}">Herbs {n}</a></h4><p>{text}</p></td>
        <td>Last post by <a href="/members/{n}">{name}</a><br>{date}</td></tr>""",
    "cards that are links": """<a href="/story/{id}"><div class="author">{name}</div><time>{date}</time>
        <p>{text}</p></a>""",
    "a manual": """<section><h2>Step {n} <a href="#step-{n}">#</a></h2><div class="text">{text}</div></section>""",
    "release notes": """<section><h2>Version 1.{n}</h2><time>{date}</time><div class="body">{text}</div></section>""",
    "testimonials": """<figure><div class="text">{text}</div><figcaption class="author">{name}</figcaption></figure>""",
    "a list of members": """<li><a href="/members/{n}">{name}</a><div>Posts: {id}</div><div>{date}</div></li>""",
    "a timetable": """<tr><td>1{n}:30</td><td><b>{name}</b></td><td>{text}</td></tr>""",
}


def rows(template, texts=TEXTS):
    return [
        template.format(n=n, id=str(501 + n), name=NAMES[n], text=text, iso=TIMES[n], date=f"March 1{n}, 2024 2:30 pm")
        for n, text in enumerate(texts)
    ]


def page_of(pieces):
    html = "".join(pieces)
    return CHROME.format(f"<table>{html}</table>" if html.startswith("<tr") else f"<div>{html}</div>")


def test_the_generic_finder_names_no_host():
    sources = "".join(path.read_text() for path in (SITES / "generic").glob("*.js"))
    assert set(re.findall(r"\b\w+\\?\.(?:com|org|net|de|io)\b", sources)) <= {"schema.org"}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("length", [3, 5])
def test_a_thread_is_found_by_its_structure(visit, layout, length):
    page = visit(page_of(rows(LAYOUTS[layout], TEXTS[:length])))
    assert page.column("text") == TEXTS[:length]
    assert page.column("author") == NAMES[:length]
    assert page.column("time") == TIMES[:length]
    assert page.column("parent_id") == [None] * length


@pytest.mark.parametrize("layout", LAYOUTS)
def test_our_badges_change_nothing(visit, layout):
    page = visit(page_of(rows(LAYOUTS[layout])))
    before = page.thread()
    page.add_badges()
    assert page.thread() == before


@pytest.mark.parametrize("layout", NO_COMMENTS)
@pytest.mark.parametrize("length", [2, 5])
def test_nothing_is_found_where_there_are_no_comments(visit, layout, length):
    assert visit(page_of(rows(NO_COMMENTS[layout], TEXTS[:length]))).thread() is None


@pytest.mark.parametrize("html", ["", "<frameset></frameset>", "<p>One line.</p>", CHROME])
def test_nothing_is_found_on_a_nearly_empty_page(visit, html):
    assert visit(html).thread() is None


def test_a_large_site_s_feed_is_not_searched(visit):
    feed = f"<ytd-app>{page_of(rows(LAYOUTS['cards']))}</ytd-app>"
    assert visit(feed, "https://forum.example/feed").thread() is None
    assert visit(feed, "https://forum.example/watch?v=10").column("text") == TEXTS


def test_a_short_thread_is_preferred_to_a_long_list_of_related_ones(visit):
    related = "".join(rows(NO_COMMENTS["search results"], [text.upper() * 2 for text in TEXTS]))
    page = visit(page_of([*rows(LAYOUTS["cards"], TEXTS[:2]), f"<section>{related}</section>"]))
    assert page.column("text") == TEXTS[:2]


@given(st.permutations(range(5)), st.sampled_from(["cards", "hashed classes"]))
def test_ids_are_unique_and_do_not_depend_on_order(visit, order, layout):
    pieces = rows(LAYOUTS[layout])
    ids = visit(page_of(pieces)).column("id")
    assert len(set(ids)) == 5
    assert visit(page_of(pieces[n] for n in order)).column("id") == [ids[n] for n in order]


def test_the_page_s_own_ids_are_used_but_not_a_framework_s(visit):
    assert visit(page_of(rows(LAYOUTS["cards"]))).column("id")[0] == "post-501"
    assert "ember" not in visit(page_of(rows(LAYOUTS["cards"].replace("post-", "ember")))).column("id")[0]


def test_a_double_post_has_two_ids(visit):
    pieces = rows(LAYOUTS["hashed classes"])
    assert len(set(visit(page_of([*pieces, pieces[1]])).column("id"))) == 6


@pytest.mark.parametrize("own_box", ["<div>{}</div>", "{}"])
def test_nested_replies_know_their_parents_and_move_with_them(visit, own_box):
    own = '<p><a href="/u/{n}">{name}</a> {date} <span class="score">{n} points</span></p><div class="t">{text}</div>'
    a, b, c, d, e = rows('<li id="c{id}">' + own_box.format(own))
    page = visit(page_of([f"<ul>{a}<ul>{b}<ul>{c}</li></ul></li>{d}</li></ul></li>{e}</li></ul>"]))
    ids = ["c501", "c502", "c503", "c504", "c505"]
    assert page.column("id") == ids
    assert page.column("parent_id") == [None, "c501", "c502", "c501", None]
    assert page.column("moves") == [ids[:4], ids[1:3], ids[2:3], ids[3:4], ids[4:]]
    assert page.column("author") == NAMES
    assert page.column("score") == [0, 1, 2, 3, 4]


def test_an_opening_post_in_other_surroundings_is_nobody_s_parent_and_stays_put(visit):
    first, *others = rows(LAYOUTS["cards"])
    page = visit(page_of([first, "<ul>", *(f"<li>{other}</li>" for other in others), "</ul>"]))
    assert page.column("text") == TEXTS
    assert page.column("parent_id") == [None] * 5
    assert page.column("moves")[0] in (None, ["post-501"])


def test_quotes_are_marked_and_a_draft_s_preview_is_not_read(visit):
    texts = [*TEXTS[:3], '<div class="quotebox">Same here.</div>Good to know.', "An unsent draft of some length."]
    *posted, draft = rows(LAYOUTS["cards"], texts)
    page = visit(page_of([*posted, f'<div id="preview">{draft}</div>', f"<div contenteditable>{draft}</div>"]))
    assert page.column("text") == [*TEXTS[:3], "> Same here.\n\nGood to know."]


def test_a_lone_comment_is_found_by_its_microdata(visit):
    page = visit(
        CHROME.format(
            f"""<div itemscope itemtype="https://schema.org/Comment"><b itemprop="author">Ann</b>
            <meta itemprop="dateCreated" content="{TIMES[0]}"><meta itemprop="upvoteCount" content="4">
            <p itemprop="text">{TEXTS[1]}</p></div>"""
        )
    )
    [comment] = page.thread()["comments"]
    assert [comment[name] for name in ("text", "author", "time", "likes")] == [TEXTS[1], "Ann", TIMES[0], 4]


def linked_data(kind, answer):
    comments = [
        {"@type": answer, "text": text, "author": {"name": name}, "dateCreated": time, "upvoteCount": 3}
        for text, name, time in zip(TEXTS, NAMES, TIMES, strict=True)
    ]
    data = json.dumps({"@graph": [{"@type": kind, "comment": comments}]})
    return page_of([*rows("<p>{text}</p>"), f'<script type="application/ld+json">{data}</script>'])


def test_comments_without_bylines_are_found_by_their_json_ld(visit):
    page = visit(linked_data("DiscussionForumPosting", "Comment"))
    assert [page.column(name) for name in ("text", "author", "time", "likes")] == [TEXTS, NAMES, TIMES, [3] * 5]


def test_frequently_asked_questions_are_not_comments(visit):
    assert visit(linked_data("FAQPage", "Answer")).thread() is None


def test_an_unknown_thread_leaves_its_identity_to_the_server(visit):
    thread = visit(page_of(rows(LAYOUTS["cards"])), "https://forum.example/t?id=5").thread()
    assert (thread["url"], thread["site"], thread["thread_id"]) == ("https://forum.example/t?id=5", None, None)
    assert (thread["title"], thread["private"]) == ("Basil in winter", False)


@pytest.mark.parametrize("path", ["/messages/5", "/inbox", "/private.php?pmid=5", "/index.php?action=pm"])
def test_a_mailbox_is_private(visit, path):
    assert visit(page_of(rows(LAYOUTS["cards"])), f"https://forum.example{path}").thread()["private"] is True
