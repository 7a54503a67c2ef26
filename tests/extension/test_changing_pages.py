"""Pages that change, embed their comments or are hostile to additions, and a browser that stops the extension."""

from playwright.sync_api import expect

from tests.extension.chromium import SCORED
from tests.extension.forums import FORUM, THREAD, coral_stream, disqus_frame, document, news, news_row
from tests.extension.support import (
    OURS,
    badge,
    dim_below,
    expect_quality,
    launcher,
    open_card,
    open_panel,
    open_popup,
    press,
    servers_scores,
    stop_service_worker,
    until,
)

WEAK, GOOD = THREAD[0][2], THREAD[1][2]


def test_a_comment_that_arrives_later_gets_a_badge(open_thread):
    page = open_thread()
    row = news_row("7", 0, "The minutes of the last meeting say that the vote is on the third of May.")
    page.locator(".comment-tree > tbody").evaluate("(rows, row) => rows.insertAdjacentHTML('beforeend', row)", row)
    expect(page.locator(SCORED)).to_have_count(7)


def test_an_edited_comment_is_scored_again(open_thread, server, relay):
    page = open_thread(THREAD[3:])
    before = servers_scores(server, relay)["5"]
    page.locator('[id="5"] .commtext').evaluate("(body, text) => { body.firstChild.data = text }", GOOD)
    until(page, lambda: len(relay.sent("/threads")) == 2, "the edited thread")
    after = servers_scores(server, relay)["5"]
    assert abs(after["quality"] - before["quality"]) > 1
    expect_quality(page, "5", after)


def test_a_badge_that_the_page_removes_comes_back_without_asking_the_server(open_thread, relay):
    page = open_thread()
    page.locator('[id="4"] .comhead').evaluate("byline => { byline.innerHTML = byline.firstChild.outerHTML }")
    expect(page.locator(SCORED)).to_have_count(6)
    assert len(relay.sent("/threads")) == 1


def test_recycled_nodes_in_corals_shadow_root_show_the_comment_that_they_now_hold(browser, server, relay, story):
    url = f"{FORUM}/stories/{story}"
    head = f'<link rel="canonical" href="{url}">'
    page = browser.open(url, document('<div id="coral-shadow-container"></div>', head=head))
    page.wait_for_timeout(300)
    attach = "(host, html) => { host.attachShadow({ mode: 'open' }).innerHTML = html }"
    page.locator("#coral-shadow-container").evaluate(attach, coral_stream([THREAD[0], THREAD[3]]))
    expect(page.locator(SCORED)).to_have_count(2)

    reuse = "(node, [id, text]) => { node.id = id; node.lastElementChild.textContent = text }"
    page.locator("#comment-1").evaluate(reuse, ["comment-2", GOOD])
    until(page, lambda: len(relay.sent("/threads")) == 2, "the new comment")
    scores = servers_scores(server, relay)
    assert abs(scores["1"]["quality"] - scores["2"]["quality"]) > 1
    expect_quality(page, "comment-2", scores["2"])
    page.locator("#comment-2").evaluate(reuse, ["comment-1", WEAK])
    expect_quality(page, "comment-1", scores["1"])
    expect(page.locator("readworthy-badge")).to_have_count(2)
    assert [len(thread["comments"]) for thread in relay.sent("/threads")] == [2, 3]

    panel = open_panel(page)
    expect(panel.get_by_label("Sort by")).to_be_disabled()
    dim_below(page, 95)
    expect(page.locator("#comment-1 .coral-comment-content")).to_have_css("opacity", "0.35")


def test_after_in_page_navigation_each_thread_has_only_its_own_comments(open_thread, relay, story):
    page = open_thread()
    press(open_card(page, "1"), "5 stars")
    page.evaluate("history.pushState(null, '', '/item?id=77'); document.querySelector('.fatitem .athing').id = '77'")
    page.wait_for_timeout(600)  # the old comments linger while the new ones load
    page.locator(".comment-tree > tbody").evaluate("(rows, row) => { rows.innerHTML = row }", news_row("1", 0, GOOD))
    expect(launcher(page)).to_contain_text("1 comment")
    expect(page.locator("readworthy-panel")).to_have_count(1)
    expect(badge(page, "1")).not_to_contain_text("★")
    assert [(sent["thread_id"], len(sent["comments"])) for sent in relay.sent("/threads")] == [(story, 6), ("77", 1)]

    page.evaluate("history.pushState(null, '', '/'); document.body.innerHTML = '<h1>Front page</h1>'")
    expect(page.locator(OURS)).to_have_count(0)


def test_disqus_is_read_only_inside_a_site_that_is_on(browser, relay, story):
    def article(site):
        frame = f"https://disqus.com/embed/comments/?t_u={site}/posts/{story}"
        embed = f'<div id="disqus_thread"><iframe src="{frame}" width="900" height="700"></iframe></div>'
        browser.documents[frame] = disqus_frame()
        return browser.open(f"{site}/posts/{story}", document(embed))

    page = article(FORUM)
    browser.allow("https://disqus.com/*")
    press(open_popup(browser, page), "Allow Disqus")
    frame = page.frame_locator("iframe")
    expect(frame.locator(SCORED)).to_have_count(len(THREAD))
    press(open_card(frame, "post-2"), "5 stars")
    until(page, lambda: relay.events("rating"), "the rating")

    elsewhere = article("https://blog.example")
    expect(article(FORUM).frame_locator("iframe").locator(SCORED)).to_have_count(len(THREAD))
    expect(elsewhere.frame_locator("iframe").locator(OURS)).to_have_count(0)
    assert {thread["url"] for thread in relay.sent("/threads")} == {f"{FORUM}/posts/{story}"}


def test_a_strict_policy_and_heavy_handed_styles_do_not_reach_our_elements(browser, open_thread):
    browser.headers = {
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; require-trusted-types-for 'script'"
    }
    page = open_thread(style="* { font-size: 40px !important } :not(:defined) { visibility: hidden !important }")
    expect(badge(page, "2")).to_be_visible()
    expect(badge(page, "2")).to_have_css("font-size", "11px")
    expect(open_card(page, "2")).to_have_css("font-size", "13px")


def test_typing_in_the_panel_sets_off_none_of_the_pages_shortcuts(open_thread):
    page = open_thread(
        extra="<script>heard = ''; addEventListener('keydown', (event) => { heard += event.key })</script>"
    )
    page.keyboard.press("x")
    panel = open_panel(page)
    panel.get_by_text("Forecast", exact=True).click()
    panel.get_by_label("Options, one a line").press_sequentially("jk")
    assert page.evaluate("heard") == "x"


def test_an_open_page_carries_on_after_the_service_worker_is_stopped(browser, open_thread):
    card = open_card(open_thread(), "2")
    stop_service_worker(browser)
    press(card, "5 stars")
    expect(card).to_contain_text("Rating saved.")


def test_orphaned_scripts_clean_up_and_the_restarted_extension_takes_over(fresh_browser, server, story):
    browser = fresh_browser()
    browser.pair(server.pairing_code())
    browser.turn_on(FORUM)
    page = browser.open(f"{FORUM}/item?id={story}", news(story))
    expect(page.locator(SCORED)).to_have_count(len(THREAD))

    manage = browser.extensions_page.evaluate
    manage("chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })")
    manage("id => chrome.management.setEnabled(id, false)", browser.id)
    expect(page.locator(OURS)).to_have_count(0)
    manage("id => chrome.management.setEnabled(id, true)", browser.id)
    expect(page.locator(SCORED)).to_have_count(len(THREAD))

    old = page.locator("readworthy-panel").element_handle()
    manage("id => chrome.developerPrivate.reload(id)", browser.id)
    until(page, lambda: not old.evaluate("panel => panel.isConnected"), "the old overlay to go")
    expect(page.locator(SCORED)).to_have_count(len(THREAD))
    press(card := open_card(page, "2"), "5 stars")
    expect(card).to_contain_text("Rating saved.")
    assert browser.errors == []
