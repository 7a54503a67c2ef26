"""The overlay alone in a page, with no extension, given scores that the test chooses."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from readworthy_server.extension_package import extension_folder
from readworthy_worker.records import TARGETS
from tests.extension.chromium import OFFLINE, OPEN_SHADOWS, SCORED
from tests.extension.forums import FORUM, THREAD, news, news_row
from tests.extension.support import badge, dim_below, launcher, open_card, open_panel, press, row_order, sort_by, until

START = """async (replies) => {
  const { startOverlay } = await import("/extension/overlay/index.js");
  const { Failure } = await import("/extension/api/failure.js");
  window.calls = [];
  const answer = (call) => async () => {
    calls.push([call, performance.now()]);
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    if (reply.failure) throw new Failure(...reply.failure);
    return reply;
  };
  window.overlay = startOverlay(document, { sendThread: answer("send"), pollThread: answer("poll") });
}"""


@pytest.fixture(scope="module")
def page(playwright, chromium_path):
    with playwright.chromium.launch(executable_path=chromium_path, args=[OFFLINE]) as browser:
        page = browser.new_page()
        page.add_init_script(OPEN_SHADOWS)
        page.route(
            f"{FORUM}/extension/**",
            lambda route: route.fulfill(path=extension_folder() / route.request.url.split("/extension/")[1]),
        )
        page.route(f"{FORUM}/", lambda route: route.fulfill(body="<!doctype html>", content_type="text/html"))
        page.goto(FORUM)
        yield page


def score(name, **fields):
    return dict.fromkeys([*TARGETS, "observed", "my_rating"]) | {"id": name, "reasons": {}, "flags": []} | fields


def reply(*scores, **fields):
    return {"thread": "key", "pending": 0, "model": "7f3a", "question": None, "scores": scores} | fields


def start(page, *replies, comments=THREAD):
    page.evaluate("html => { window.overlay?.stop(); document.documentElement.innerHTML = html }", news("1", comments))
    before = page.content()
    page.evaluate(START, replies)
    return before


def rated(**qualities):
    return reply(*(score(name.removeprefix("c"), quality=quality) for name, quality in qualities.items()))


def test_dimming_spares_the_parents_of_good_replies_and_what_is_not_scored(page):
    start(page, rated(c1=10, c2=80, c3=30, c4=79, c5=None, c6=90))
    dim_below(page, 80)
    page.mouse.move(0, 0)
    for name, opacity in [("3", "0.35"), ("4", "0.35"), ("1", "1"), ("2", "1"), ("5", "1"), ("6", "1")]:
        expect(page.locator(f'[id="{name}"] .commtext')).to_have_css("opacity", opacity)
    page.locator('[id="3"] .commtext').hover()
    expect(page.locator('[id="3"] .commtext')).to_have_css("opacity", "1")


def test_reset_gives_the_sites_order_with_what_it_has_added_meanwhile(page):
    start(page, rated(c1=50, c2=10, c3=30, c4=5, c5=70, c6=60, c7=50, c8=99))
    sort_by(page, "quality")
    until(page, lambda: row_order(page) == list("561324"), "the sorted order")
    add = "(rows, html) => rows.insertAdjacentHTML('beforeend', html)"
    page.locator(".comment-tree > tbody").evaluate(add, news_row("7", 1, "A reply.") + news_row("8", 0, "News."))
    until(page, lambda: row_order(page) == list("85613247"), "the newcomers to be sorted")
    press(open_panel(page), "Reset")
    until(page, lambda: row_order(page) == list("12347568"), "the site's order")


def test_gems_and_misleading_comments_are_marked_in_words(page):
    start(page, reply(score("1", quality=90, flags=["hidden_gem"]), score("2", quality=30, flags=["misleading"])))
    expect(badge(page, "1")).to_contain_text("Hidden gem")
    expect(badge(page, "2")).to_contain_text("Misled readers")
    expect(open_card(page, "2")).to_contain_text("moved them away from the outcome")


@pytest.mark.parametrize("proxy", [False, True])
def test_observed_values_carry_their_sample_size_and_say_when_they_are_a_proxy(page, proxy):
    observed = {"rating": None, "raters": 0, "influence": 0.25, "readers": 12, "benefit": 0.0, "updates": 3}
    start(page, reply(score("1", quality=50, benefit=0.0, observed=observed | {"proxy": proxy})))
    card = open_card(page, "1")
    mark = " (proxy)" if proxy else ""
    expect(card).to_contain_text(f"Influence{mark}25% then updatedfrom 12")
    expect(card).to_contain_text(f"Benefit{mark}0% moved towards the outcomefrom 3 updates")
    expect(card.get_by_role("region", name="Predicted")).to_contain_text("model 7f3aBenefit0% of updates improve")


def test_a_stalled_queue_is_explained(page):
    start(page, reply(pending=6, retry_ms=2000, problem="No scoring worker is running."))
    expect(launcher(page)).to_contain_text("Scoring is held up")
    expect(open_panel(page)).to_contain_text("No scoring worker is running.")


def test_a_forgotten_snapshot_is_sent_again_and_a_busy_server_is_left_alone_as_long_as_it_asks(page):
    forgotten, busy = {"failure": ["missing", "Gone."]}, {"failure": ["busy", "Too many.", 1500]}
    start(page, reply(pending=6, retry_ms=10), forgotten, busy, reply(score("1", quality=50)))
    expect(page.locator(SCORED)).to_have_count(1)
    calls, times = zip(*page.evaluate("calls"), strict=True)
    assert calls == ("send", "poll", "send", "send")
    assert times[3] - times[2] >= 1490


@settings(max_examples=12, phases=[Phase.generate])
@given(st.lists(st.tuples(st.integers(0, 3), st.none() | st.integers(0, 5)), min_size=6, max_size=30))
def test_any_tree_sorts_by_siblings_and_is_restored_exactly(page, rows):
    comments, quality, children, path = [], {}, {None: []}, [None]
    for number, (wanted, value) in enumerate([(0, 1), (0, 2), *rows]):
        name, depth = str(number), min(wanted, len(path) - 1)
        comments.append((name, depth, f"Remark {name}."))
        quality[name], children[name] = value, []
        children[path[depth]].append(name)
        path[depth + 1 :] = [name]

    def expected(parent):
        siblings = sorted(children[parent], key=lambda name: 1 if quality[name] is None else -quality[name])
        return [row for name in siblings for row in [name, *expected(name)]]

    before = start(page, reply(*(score(name, quality=value) for name, value in quality.items())), comments=comments)
    sort_by(page, "quality")
    until(page, lambda: row_order(page) == expected(None), "the sorted order")
    page.evaluate("overlay.stop()")
    assert page.content() == before


@pytest.mark.parametrize(("fragment", "kept"), [("#c12", ""), ("#c12#/x", ""), ("#/t/1", "#/t/1"), ("#!t/1", "#!t/1")])
def test_a_fragment_names_a_thread_only_where_it_is_a_route(page, fragment, kept):
    identity = "async (url) => (await import('/extension/api/snapshot.js')).identityOf({ url })"
    assert page.evaluate(identity, f"{FORUM}/{fragment}") == f"{FORUM}/{kept}"
