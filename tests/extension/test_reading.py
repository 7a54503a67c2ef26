"""Reading a thread with the real extension and the real server."""

import re

import pytest
from playwright.sync_api import expect

from tests.extension.chromium import SCORED
from tests.extension.forums import FORUM, QUIET_STYLE, THREAD, long_thread, news, old_reddit, reddit
from tests.extension.support import (
    OURS,
    attach_question,
    badge,
    dim_below,
    forecast,
    launcher,
    open_card,
    open_panel,
    open_popup,
    press,
    row_order,
    servers_scores,
    sort_by,
    until,
)

DARK = QUIET_STYLE + "body { background: #16181c; color: #ddd }"
SITE_ORDER = [name for name, _, _ in THREAD]
MARKUP = "document.documentElement.outerHTML"


def best_first(scores, names, by="quality"):
    return sorted(names, key=lambda name: -scores[name][by])


def test_every_comment_of_a_long_thread_shows_the_servers_score_and_reasons(open_thread, server, relay):
    page = open_thread(long_thread(564))
    labels = page.locator("readworthy-badge button").evaluate_all("all => all.map(button => button.title)")
    scores = servers_scores(server, relay)
    assert len(labels) == len(scores) == 564
    for label, score in zip(labels, scores.values(), strict=True):
        assert int(re.search(r"quality (\d+)", label)[1]) == int(score["quality"] + 0.5)
        assert score["reasons"]["quality"]
        assert all(reason in label for reason in score["reasons"]["quality"])
    assert len(relay.sent("/threads")) == 1


@pytest.mark.parametrize("markup", [old_reddit, reddit])
def test_both_reddit_markups_get_visible_badges_on_one_host(browser, relay, story, markup):
    browser.turn_on("https://www.reddit.com")
    page = browser.open(f"https://www.reddit.com/r/town/comments/{story}/lane/", markup())
    expect(page.locator(f"{SCORED} button:visible")).to_have_count(len(THREAD))
    [thread] = relay.sent("/threads")
    assert (thread["site"], thread["thread_id"]) == ("reddit.com/r/town", story)


def test_a_card_keeps_predictions_apart_from_what_readers_did(open_thread):
    card = open_card(open_thread(), "2")
    predicted, observed = (card.get_by_role("region", name=name) for name in ("Predicted", "Observed"))
    expect(predicted).to_contain_text("model starter")
    expect(predicted).to_contain_text(re.compile(r"Popularity\d+% of votes in favour"))
    expect(predicted).to_contain_text("Rating, Influence, Benefit: not enough evidence yet")
    expect(observed).to_contain_text("No ratings")

    press(card, "4 stars")
    expect(observed).to_contain_text("4.0 of 5from 1 rating")
    expect(predicted).to_contain_text("Rating, Influence, Benefit: not enough evidence yet")


def test_the_panel_lists_the_best_comments_and_jumps_to_them(open_thread, server, relay):
    comments = long_thread(60)
    page = open_thread(comments)
    scores = servers_scores(server, relay)
    best = best_first(scores, scores)
    entries = open_panel(page).get_by_role("listitem")
    expect(entries).to_have_count(5)
    for place, name in enumerate(best[:5]):
        expect(entries.nth(place)).to_contain_text(comments[int(name) - 1][2].replace("https://", "")[:20])
        entries.nth(place).click()
        expect(badge(page, name)).to_be_in_viewport()
        expect(badge(page, name)).to_be_focused()


def test_keys_step_through_the_best_comments_but_not_while_typing_or_into_folded_ones(open_thread, server, relay):
    page = open_thread(extra="<textarea aria-label=Reply></textarea>")
    first, folded, second, *_ = best_first(servers_scores(server, relay), SITE_ORDER)
    page.evaluate("name => { document.getElementById(name).hidden = true }", folded)
    for key, name in [("Alt+j", first), ("Alt+j", second), ("Alt+k", first)]:
        page.keyboard.press(key)
        expect(badge(page, name)).to_be_focused()
    page.get_by_label("Reply").press("Alt+j")
    expect(page.get_by_label("Reply")).to_be_focused()


@pytest.mark.parametrize("score", ["quality", "popularity", "engagement"])
def test_sorting_moves_siblings_with_their_replies(open_thread, server, relay, score):
    page = open_thread()
    scores = servers_scores(server, relay)
    expected = best_first(scores, "1456", score)
    after_parent = expected.index("1") + 1
    expected[after_parent:after_parent] = best_first(scores, "23", score)
    order = open_panel(page).get_by_label("Sort by")
    sort_by(page, score)
    until(page, lambda: row_order(page) == expected, "the sorted order")
    expect(order.locator("[value=benefit]")).to_have_text("Benefit (not enough evidence yet)")


@pytest.mark.parametrize("nested", [False, True])
def test_turning_off_restores_the_page_exactly(browser, story, nested):
    site = "https://other.example"
    page = browser.open(f"{site}/r/town/comments/{story}/", old_reddit() if nested else news(story, long_thread(80)))
    before = page.evaluate(MARKUP)
    browser.turn_on(site)
    panel = open_panel(page)
    dim_below(page, 95)
    writers = page.locator(".hnuser, .thing.comment")
    first_to_last = "all => all.map(writer => writer.dataset.author ?? writer.textContent)"
    site_order = writers.evaluate_all(first_to_last)
    sort_by(page, "quality")
    until(page, lambda: writers.evaluate_all(first_to_last) != site_order, "a new order")
    expect(page.locator("[data-readworthy-dim]").first).to_be_attached()
    press(panel, "Next best")

    press(panel, "Turn off here")
    expect(page.locator(OURS)).to_have_count(0)
    until(page, lambda: page.evaluate(MARKUP) == before, "the page as it was")
    assert page.evaluate("document.adoptedStyleSheets.length + document.getAnimations().length") == 0


def test_badges_follow_the_pages_theme_not_the_systems(open_thread):
    page = open_thread(style=DARK)
    host = page.locator("readworthy-badge").first
    expect(host).to_have_css("color-scheme", "dark")
    page.evaluate("document.body.style.background = 'oklch(0.97 0.01 90)'")
    expect(host).to_have_css("color-scheme", "light")


def test_a_comment_can_be_rated_with_the_keyboard_alone(open_thread):
    page = open_thread()
    for key in ["Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Space", "Escape"]:
        page.keyboard.press(key)
    expect(badge(page, "2")).to_be_focused()
    expect(badge(page, "2")).to_have_accessible_description(re.compile("3 stars from you"))
    expect(badge(page, "2")).to_have_accessible_name(re.compile(r"^Readworthy quality \d+ "))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_our_elements_and_pages(browser, open_thread, node_modules, scheme):
    axe = (node_modules / "axe-core" / "axe.min.js").read_text()

    def check(page, scope):
        page.evaluate(f"() => {{ {axe} }}")
        result = page.evaluate("scope => axe.run(scope, { rules: { region: { enabled: false } } })", scope)
        assert result["passes"]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in result["violations"]] == []

    page = open_thread(style=DARK if scheme == "dark" else QUIET_STYLE)
    panel = open_panel(page)
    panel.get_by_text("Forecast", exact=True).click()
    check(page, OURS)
    panel.get_by_text("Forecast", exact=True).click()
    attach_question(page)
    forecast(page, 60)
    press(open_card(page, "2"), "4 stars")
    check(page, OURS)
    press(panel, "Read a tip")
    expect(page.get_by_role("article", name="Comment")).to_be_visible()
    check(page, "readworthy-panel")

    for own in [browser.own_page("settings"), browser.own_page("record"), open_popup(browser, page)]:
        own.emulate_media(color_scheme=scheme)
        expect(own.locator("h2").first).to_be_visible()
        check(own, "html")


def test_a_slow_server_shows_as_still_scoring(browser, relay, story):
    relay.flowing.clear()
    page = browser.open(f"{FORUM}/item?id={story}", news(story))
    expect(launcher(page)).to_contain_text("Scoring…")
    expect(badge(page, "1")).to_contain_text("scoring…")
    relay.flowing.set()
    expect(launcher(page)).to_contain_text("6 comments")


def test_an_outage_does_not_look_like_no_data_and_ends_by_itself(browser, relay, story):
    relay.down = True
    page = browser.open(f"{FORUM}/item?id={story}", news(story))
    expect(launcher(page)).to_contain_text("Server down")
    expect(badge(page, "1")).to_contain_text("server down")
    expect(open_panel(page)).to_contain_text("does not answer. Check that it is running.")
    relay.down = False
    expect(page.locator(SCORED)).to_have_count(len(THREAD))


def test_a_comment_in_another_language_says_so(open_thread):
    german = "Ich glaube nicht, dass die Stadt das noch in diesem Jahr bauen wird, weil das Geld dafür einfach fehlt."
    page = open_thread([*THREAD, ("7", 0, german)])
    expect(badge(page, "7")).to_contain_text("Not English")
    expect(open_card(page, "7")).to_contain_text("The models know only English")


def test_markup_in_a_comment_stays_text(open_thread):
    text = "<img src=x onerror=alert(1)> and <b>bold</b> are what the old forum let through, because nobody escaped it."
    page = open_thread([("1", 0, text)])
    expect(open_panel(page)).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator("img, b")).to_have_count(0)
