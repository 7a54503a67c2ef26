"""What a reader does on a page, and what they see."""

from playwright.sync_api import expect

from tests.extension.chromium import OPEN_SHADOWS as OPEN_SHADOWS
from tests.extension.forums import TITLE
from tests.support import scored, wait_for

OURS = "readworthy-badge, readworthy-panel"


def until(page, condition, what):
    """Playwright serves a page's requests only while it is being called."""
    return wait_for(lambda: page.wait_for_timeout(10) or condition(), what=what)


def badge(page, name):
    return page.locator(f'[id="{name}"] readworthy-badge button').first


def expect_quality(page, name, score):
    expect(badge(page, name).locator(".chip")).to_have_text(str(int(score["quality"] + 0.5)))


def launcher(page):
    return page.locator("readworthy-panel .launcher")


def open_panel(page):
    if launcher(page).get_attribute("aria-expanded") == "false":
        launcher(page).click()
    return page.locator("readworthy-panel .panel")


def open_card(page, name):
    card = page.get_by_role("dialog", name="Readworthy scores")
    if card.is_visible():
        card.get_by_role("button", name="Close").click()
    badge(page, name).click()
    return card


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def attach_question(page, options=()):
    panel = open_panel(page)
    panel.get_by_text("Forecast", exact=True).click()
    panel.get_by_label("Question", exact=True).fill(TITLE)
    panel.get_by_label("Options, one a line").fill("\n".join(options))
    panel.get_by_label("Closes on").fill("2099-06-30")
    press(panel, "Attach question")
    expect(panel).to_contain_text("Open until Jun 30, 2099")
    return panel


def forecast(page, percent):
    panel = open_panel(page)
    panel.get_by_label("Yes, percent").fill(str(percent))
    press(panel, "Save forecast")
    expect(panel).to_contain_text(f"Forecast saved: {percent}% yes")


def sort_by(page, score):
    """By keyboard, because the overlay ignores the synthetic events of Playwright's `select_option`."""
    open_panel(page).get_by_label("Sort by").press_sequentially(score[:3])


def dim_below(page, quality):
    slider = open_panel(page).get_by_label("Dim weak comments")
    expect(slider).to_be_visible()  # `press` does not wait, and the slider appears with the scores
    slider.press("End")
    for _ in range((95 - quality) // 5):
        slider.press("ArrowLeft")


def row_order(page):
    return page.locator("tr.comtr").evaluate_all("rows => rows.map(row => row.id)")


def stored(server, query, *values):
    with server.store.read() as db:
        return db.execute(query, values).fetchall()


def servers_scores(server, relay):
    return {score["id"]: score for score in scored(server.client(), relay.sent("/threads")[-1])["scores"]}


def open_popup(browser, page):
    """The toolbar's popup, for `page`. Playwright cannot reach the real one, so it is loaded in a tab behind."""
    popup = browser.own_page("popup")
    page.bring_to_front()
    popup.reload()
    return popup


def stop_service_worker(browser):
    """As Chrome does after 30 idle seconds."""
    session = browser.context.new_cdp_session(browser.extensions_page)
    states = []
    session.on(
        "ServiceWorker.workerVersionUpdated", lambda news: states.extend(v["runningStatus"] for v in news["versions"])
    )
    session.send("ServiceWorker.enable")
    session.send("ServiceWorker.stopAllWorkers")
    until(browser.extensions_page, lambda: "stopped" in states, "the worker to stop")
    session.detach()
