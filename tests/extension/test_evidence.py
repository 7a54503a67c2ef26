"""Ratings, forecasts, readings and tips, from the click in the page to the server's tables and back."""

import re

import pytest
from playwright.sync_api import expect

from readworthy_server.simulation import simulate
from tests.extension.chromium import SCORED
from tests.extension.forums import FORUM, QUIET_STYLE, THREAD, TITLE, metaculus, news
from tests.extension.support import (
    attach_question,
    badge,
    forecast,
    launcher,
    open_card,
    open_panel,
    open_popup,
    press,
    stop_service_worker,
    stored,
    until,
)
from tests.support import wait_for

KEPT = "Kept in this browser until the server is back."
SIGNED_IN = '<span class="pagetop"><a id="me" href="user?id=writer4">writer4</a></span>'


@pytest.fixture
def rows(server, story):
    """Columns of a table, for this test's thread."""

    def select(table, columns):
        query = f"""select {columns} from {table} left join comments on comments.id = comment
            join threads on threads.id = {"forecasts" if table == "forecasts" else "comments"}.thread
            where thread_id = ? order by {table}.time"""
        return stored(server, query, story)

    return select


def resolve(server, story, outcome):
    [(question,)] = stored(server, "select id from threads where thread_id = ?", story)
    server.client("admin").put(f"/admin/questions/{question}/outcome", json={"outcome": outcome}).raise_for_status()


def test_a_rating_can_be_changed_survives_a_reload_and_can_be_undone(open_thread, rows):
    page = open_thread()
    card = open_card(page, "2")
    press(card, "2 stars")
    press(card, "5 stars")
    until(page, lambda: rows("ratings", "comment_id, stars") == [("2", 5)], "the changed rating")

    page.reload()
    expect(badge(page, "2")).to_contain_text("★ 5")
    expect(open_card(page, "2").get_by_role("button", pressed=True)).to_have_accessible_name("5 stars")
    press(card, "Undo rating")
    expect(card).to_contain_text("Rating removed.")
    expect(badge(page, "2")).not_to_contain_text("★")
    assert rows("ratings", "stars") == []


def test_ratings_made_in_an_outage_outlive_the_worker_the_page_and_the_browser(
    fresh_browser, server, relay, story, rows
):
    browser = fresh_browser()
    browser.pair(server.pairing_code())
    browser.turn_on(FORUM)
    page = browser.open(f"{FORUM}/item?id={story}", news(story))
    expect(page.locator(SCORED)).to_have_count(len(THREAD))
    relay.down = True
    press(card := open_card(page, "2"), "4 stars")
    expect(card).to_contain_text(KEPT)

    stop_service_worker(browser)
    page.reload()
    expect(badge(page, "2")).to_contain_text("★ 4")
    press(open_card(page, "6"), "3 stars")  # on a page that the server has never answered
    expect(card).to_contain_text(KEPT)
    browser.close()

    assert rows("ratings", "stars") == []
    relay.down = False
    browser = fresh_browser()  # no page is opened
    until(browser.extensions_page, lambda: len(rows("ratings", "stars")) == 2, "the waiting ratings")
    assert rows("ratings", "comment_id, stars") == [("2", 4), ("6", 3)]
    assert len(relay.events("rating")) == 2


def test_a_forecast_whose_receipt_is_lost_is_sent_again_and_counts_once(browser, open_thread, relay, rows):
    page = open_thread()
    panel = attach_question(page)
    relay.loses_receipts = True
    press(panel, "Save forecast")
    expect(panel).to_contain_text(KEPT)
    page.close()
    stop_service_worker(browser)
    relay.loses_receipts = False

    settings = browser.own_page("settings")
    [alarm] = settings.evaluate("chrome.alarms.getAll()")
    settings.evaluate("name => chrome.alarms.create(name, { when: Date.now() })", alarm["name"])  # ring it early
    waiting = "chrome.storage.local.get('outbox').then(({ outbox }) => outbox.length)"
    until(settings, lambda: settings.evaluate(waiting) == 0, "an empty outbox")
    sent = [event["id"] for event in relay.events("forecast")]
    assert len(sent) > len(set(sent)) == 1
    assert rows("forecasts", "probabilities") == [("[0.5, 0.5]",)]


@pytest.mark.parametrize("status", [200, 404, 502])
def test_a_proxys_page_in_place_of_the_servers_answer_loses_no_rating(open_thread, relay, rows, status):
    page = open_thread()
    relay.error_page = status
    press(card := open_card(page, "2"), "4 stars")
    expect(card).to_contain_text(KEPT)
    expect(launcher(page)).to_contain_text("Server down")
    relay.error_page = None
    expect(card).not_to_contain_text(KEPT)
    assert rows("ratings", "stars") == [(4,)]


def test_a_change_that_is_refused_after_waiting_is_reported(browser, open_thread, server, relay, story):
    page = open_thread()
    panel = attach_question(page)
    relay.down = True
    resolve(server, story, "annulled")
    press(panel, "Save forecast")
    expect(panel).to_contain_text(KEPT)
    page.close()
    settings = browser.own_page("settings")
    expect(settings.get_by_text("1 change waiting to be sent")).to_be_visible()
    relay.down = False
    browser.own_page("record")
    expect(settings.get_by_role("listitem").filter(has_text="A forecast:")).to_be_visible()
    expect(settings.get_by_text("waiting to be sent")).to_have_count(0)


def test_a_forecast_is_updated_from_a_comment_in_one_click(open_thread, rows):
    page = open_thread()
    attach_question(page)
    forecast(page, 40)
    press(card := open_card(page, "2"), "+10 points, and save")
    expect(card).to_contain_text("Forecast saved: 50% yes")
    expect(open_panel(page).get_by_label("Yes, percent")).to_have_value("50")
    assert rows("forecasts", "probabilities, comment_id") == [("[0.6, 0.4]", None), ("[0.5, 0.5]", "2")]
    page.reload()
    expect(open_card(page, "6").get_by_label("Yes, percent")).to_have_value("50")


def test_a_tab_catches_up_with_what_the_reader_did_in_another(open_thread):
    first = open_thread()
    attach_question(first)
    forecast(first, 40)
    second = open_thread()
    press(card := open_card(second, "2"), "+5 points, and save")
    expect(card).to_contain_text("Forecast saved: 45% yes")
    first.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # Playwright never hides a tab
    expect(open_panel(first).get_by_label("Yes, percent")).to_have_value("45")
    expect(open_panel(first)).not_to_contain_text("40%")


def test_chances_of_several_options_are_scaled_to_one(open_thread, rows):
    panel = attach_question(open_thread(), ["This year", "Later", "Never"])
    for option, percent in [("This year", "30"), ("Later", "10"), ("Never", "10")]:
        panel.get_by_label(f"{option}, percent").fill(percent)
    expect(panel).to_contain_text("These add up to 50%")
    press(panel, "Save forecast")
    expect(panel).to_contain_text("Forecast saved: 60% This year")
    assert rows("forecasts", "probabilities") == [("[0.6, 0.2, 0.2]",)]


def test_a_question_that_cannot_be_forecast_is_not_attached(open_thread, relay):
    panel = open_panel(open_thread())
    panel.get_by_text("Forecast", exact=True).click()
    panel.get_by_label("Closes on").fill("2020-01-01")
    press(panel, "Attach question")
    expect(panel.get_by_role("alert")).to_contain_text("That day has passed")
    panel.get_by_label("Options, one a line").fill("Only\n Only \n")
    press(panel, "Attach question")
    expect(panel.get_by_role("alert")).to_contain_text("different options")
    assert relay.sent("/question") == []


def test_a_reader_can_give_their_name_where_the_page_does_not_show_it(browser, relay, story):
    browser.turn_on("https://anonymous.example")
    page = browser.open(f"https://anonymous.example/item?id={story}", news(story))
    first_overlay = page.wait_for_selector("readworthy-panel", state="attached")
    popup = open_popup(browser, page)
    popup.get_by_text("Do you post here?").click()
    popup.get_by_label("Your name on this site").fill("@WRITER2")
    press(popup, "Save")
    until(page, lambda: not first_overlay.evaluate("panel => panel.isConnected"), "the overlay to start again")
    expect(page.locator(SCORED)).to_have_count(len(THREAD))
    expect(open_card(page, "2")).to_contain_text("This is your own comment")
    expect(open_card(page, "4")).to_contain_text("Your rating")
    assert "WRITER2" not in str(relay.requests)


def test_a_forecasting_sites_question_is_attached_for_the_reader(browser, story):
    browser.turn_on("https://www.metaculus.com")
    page = browser.open(f"https://www.metaculus.com/questions/{story}/lane/", metaculus())
    expect(page.locator(SCORED)).to_have_count(len(THREAD))
    expect(open_card(page, "comment-2")).to_contain_text(TITLE)


def test_a_forecast_after_the_resolution_is_taken_back_with_the_reason(open_thread, server, story, rows):
    page = open_thread()
    panel = attach_question(page)
    resolve(server, story, 0)
    press(panel, "Save forecast")
    expect(panel).to_contain_text("Not saved.")
    expect(panel).to_contain_text("Resolved: No.")
    expect(panel).not_to_contain_text("You said")
    assert rows("forecasts", "probabilities") == []


def test_only_a_forecaster_who_dwells_on_a_comment_has_read_it(open_thread, relay, rows):
    comments = [(name, 0, f"Short remark number {name} on the lane.") for name in "1234"]
    page = open_thread(comments, style=QUIET_STYLE + ".comtr > td { height: 100vh; vertical-align: top }")
    page.wait_for_timeout(2000)
    assert relay.events("reading") == []

    attach_question(page)
    forecast(page, 50)
    until(page, lambda: rows("readings", "comment_id"), "a reading")
    page.evaluate(
        """async () => {
          for (const name of "234") {
            document.getElementById(name).scrollIntoView();
            await new Promise((resolve) => setTimeout(resolve, 300));
          }
        }"""
    )
    until(page, lambda: len(rows("readings", "comment_id")) > 1, "another reading")
    assert [event["comment_ids"] for event in relay.events("reading")] == [["1"], ["4"]]


def test_tips_are_blind_skip_the_readers_own_comments_and_are_marked_as_tips(open_thread, rows):
    page = open_thread(extra=SIGNED_IN)
    panel = attach_question(page)
    forecast(page, 50)
    expect(open_card(page, "4")).to_contain_text("This is your own comment")
    expect(page.get_by_role("button", name="5 stars")).to_have_count(0)

    press(panel, "Read a tip")
    tips = page.get_by_role("dialog", name="Tip")
    assert tips.evaluate("dialog => getComputedStyle(dialog, '::backdrop').backgroundColor").startswith("rgb(")
    shown = []
    for number in range(5):
        expect(tips).to_contain_text(f"{4 - number} more tip")
        shown.append(tips.get_by_role("article").inner_text())
        assert "writer" not in tips.inner_text()
        expect(tips.locator(".chip")).to_have_count(0)
        press(tips, "3 stars")
        tips.get_by_label("Yes, percent").fill(str(51 + number))
        press(tips, "Save and next")
    expect(tips).to_contain_text("You have seen every comment")

    texts = {name: text for name, _, text in THREAD if name != "4"}
    drawn = rows("tips", "comment_id, tips.id, chance")
    assert [texts[name] for name, _, _ in drawn] == shown
    assert [chance for _, _, chance in drawn] == pytest.approx([1 / 5, 1 / 4, 1 / 3, 1 / 2, 1])
    marked = [(name, tip) for name, tip, _ in drawn]
    assert rows("ratings", "comment_id, tip") == rows("forecasts", "comment_id, tip")[1:] == marked
    assert set(marked) <= set(rows("readings", "comment_id, tip"))


def test_rate_forecast_read_a_tip_update_resolve_retrain_and_the_page_shows_benefit(fresh_browser, server, story):
    site = "https://community.example"
    community = simulate(server.store, site="community.example")
    [unseen] = community.unseen(1)
    comments = [(str(number), 0, comment.text) for number, comment in enumerate(unseen.comments)]
    truth = {str(number): community.truth(comment).benefit for number, comment in enumerate(unseen.comments)}
    helpful, harmful = max(truth, key=truth.get), min(truth, key=truth.get)
    browser = fresh_browser()
    browser.pair(server.pairing_code())
    browser.turn_on(site)
    page = browser.open(f"{site}/item?id={story}", news(story, comments))

    card = open_card(page, helpful)
    predicted, observed = (card.get_by_role("region", name=name) for name in ("Predicted", "Observed"))
    expect(predicted).to_contain_text("Benefit: not enough evidence yet")
    press(card, "5 stars")
    panel = attach_question(page)
    forecast(page, 50)
    press(panel, "Read a tip")
    tips = page.get_by_role("dialog", name="Tip")
    press(tips, "3 stars")
    tips.get_by_label("Yes, percent").fill("52")
    press(tips, "Save and next")
    expect(tips).to_contain_text("Forecast saved: 52% yes")
    press(tips, "Done")
    launcher(page).click()
    for name, percent in [(harmful, 30), (helpful, 80)]:
        open_card(page, name).get_by_label("Yes, percent").fill(str(percent))
        press(card, "Update")
        expect(card).to_contain_text(f"Forecast saved: {percent}% yes")

    resolve(server, story, 1)
    admin = server.client("admin")
    job = admin.post("/admin/retrain").raise_for_status().json()["id"]
    assert wait_for(lambda: admin.get(f"/admin/jobs/{job}").json()["finished_at"], 500, "retraining")

    page.reload()
    benefit = {}
    for name in (harmful, helpful):
        open_card(page, name)
        expect(predicted).to_contain_text(shown := re.compile(r"Benefit(\d+)% of updates improve"))
        benefit[name] = int(shown.search(predicted.text_content())[1])
    assert benefit[helpful] > benefit[harmful] + 20
    expect(predicted).not_to_contain_text("model starter")
    expect(observed).to_contain_text("100% moved towards the outcome")
    expect(open_panel(page)).to_contain_text("Resolved: Yes. You said 80% yes.")

    with browser.context.expect_page() as opened:
        press(panel, "Your record")
    record = opened.value
    expect(record.get_by_role("region", name="Brier score")).to_contain_text("0.040 over 1 resolved question")
    expect(record.get_by_role("region", name="Calibration").get_by_role("cell")).to_have_text(["80%", "100%", "1"])
    for title, name in [("Comments that helped you", helpful), ("Comments that misled you", harmful)]:
        expect(record.get_by_role("region", name=title)).to_contain_text(" ".join(comments[int(name)][2].split()[:6]))
    assert browser.errors == []
