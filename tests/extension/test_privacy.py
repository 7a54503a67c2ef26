"""Pairing, the per-site switch, and what stays in the browser."""

import json

from playwright.sync_api import expect

from readworthy_server.store import readers
from tests.extension.chromium import SCORED
from tests.extension.forums import FORUM, THREAD, news, old_reddit
from tests.extension.support import OURS, launcher, open_card, open_panel, open_popup, press, stored, until

GRANTED = "chrome.permissions.getAll().then(({ origins }) => origins)"


def test_a_newcomer_pairs_and_turns_a_site_on_and_off(fresh_browser, server, relay, story):
    browser = fresh_browser()
    [settings] = until(
        browser.extensions_page,
        lambda: [page for page in browser.context.pages if page.url.endswith("/settings.html")],
        "the pairing page to open by itself",
    )
    expect(settings.get_by_label("Server address")).to_have_value(relay.url)
    expect(settings.get_by_text("What the server’s owner can see")).to_be_visible()
    assert relay.requests == []
    settings.get_by_label("Pairing code").fill("AAAA-AAAA-AAAA")
    press(settings, "Pair")
    expect(settings.get_by_role("alert")).to_contain_text("wrong, used or expired")
    settings.get_by_label("Pairing code").fill(f" {server.pairing_code().lower()} ")
    settings.get_by_label("Server address").fill(relay.url.removeprefix("http://") + "/start")
    settings.keyboard.press("Enter")
    expect(settings.get_by_text(server.client().get("/me").json()["notice"])).to_be_visible()
    assert settings.evaluate(GRANTED) == []

    # A click on the real toolbar button shows the popup the tab's address. Here, only access to the site can.
    browser.allow(f"{FORUM}/*")
    settings.evaluate("site => chrome.permissions.request({ origins: [site] })", f"{FORUM}/*")
    page = browser.open(f"{FORUM}/item?id={story}", news(story))
    popup = open_popup(browser, page)
    expect(popup.get_by_role("heading", name="forum.example")).to_be_visible()
    expect(page.locator(OURS)).to_have_count(0)
    assert relay.sent("/threads") == []

    press(popup, "Turn on for this site")
    expect(page.locator(SCORED)).to_have_count(len(THREAD))
    expect(popup.get_by_role("status")).to_have_text("On. 6 comments.")
    press(popup, "Turn off for this site")
    expect(page.locator(OURS)).to_have_count(0)
    until(page, lambda: settings.evaluate(GRANTED) == [], "the permission to be given back")


def test_an_unpaired_reader_is_told_so_and_open_pages_start_once_paired(fresh_browser, server, story):
    browser = fresh_browser()
    browser.turn_on(FORUM)
    page = browser.open(f"{FORUM}/item?id={story}", news(story))
    expect(launcher(page)).to_contain_text("Not paired")
    expect(open_panel(page).get_by_role("button", name="Pair with a server")).to_be_visible()
    browser.pair(server.pairing_code())
    expect(page.locator(SCORED)).to_have_count(len(THREAD))


def test_a_forgotten_reader_is_warned_before_pairing_again_drops_what_waits(fresh_browser, server, story):
    browser = fresh_browser()
    browser.pair(server.pairing_code())
    browser.turn_on(FORUM)
    page = browser.open(f"{FORUM}/item?id={story}", news(story))
    expect(page.locator(SCORED)).to_have_count(len(THREAD))
    with server.store.write() as db:
        readers.set_banned(db, db.execute("select max(id) from readers").fetchone()[0], True)
    press(open_card(page, "2"), "4 stars")
    expect(launcher(page)).to_contain_text("Not paired")

    settings, warnings = browser.own_page("settings"), []
    settings.on("dialog", lambda dialog: warnings.append(dialog.message) or dialog.accept())
    settings.get_by_label("Pairing code").fill(server.pairing_code())
    press(settings, "Pair")
    expect(page.locator(SCORED)).to_have_count(len(THREAD))
    assert warnings == ["Pair again, as a new reader? 1 unsent change will be lost."]


def test_nothing_is_sent_from_other_sites_or_private_pages(browser, open_thread, relay, story):
    off = browser.open("https://off.example/item?id=1", news("1"))
    private = browser.open(f"{FORUM}/r/town/comments/2/", old_reddit(kind="private"))
    expect(open_popup(browser, private).get_by_role("status")).to_contain_text("A private page: nothing is sent")
    # Leaving it, the page drops its mark of privacy before its comments.
    private.evaluate(
        "history.pushState(null, '', '/r/town/comments/3/'); document.getElementById('siteTable').remove()"
    )
    private.wait_for_timeout(600)
    open_thread()
    assert [thread["thread_id"] for thread in relay.sent("/threads")] == [story]
    for page in (off, private):
        expect(page.locator(OURS)).to_have_count(0)


def test_the_extension_cannot_be_let_into_private_windows(browser):
    details = browser.extensions_page.evaluate("id => chrome.developerPrivate.getExtensionInfo(id)", browser.id)
    assert not details["incognitoAccess"]["isEnabled"]


def test_drafts_fields_and_the_readers_name_are_never_sent(open_thread, relay):
    page = open_thread(extra='<span class="pagetop"><a id="me" href="user?id=secret-name">secret-name</a></span>')
    fields = '<textarea>secret one</textarea><input value="secret two"><div contenteditable>secret three</div> Edited.'
    page.locator('[id="4"] .commtext').evaluate("(body, html) => body.insertAdjacentHTML('beforeend', html)", fields)
    until(page, lambda: len(relay.sent("/threads")) == 2, "the edited thread")
    assert "Edited." in json.dumps(relay.requests)
    assert "secret" not in json.dumps(relay.requests)


def test_a_pages_synthetic_events_rate_nothing(open_thread, relay):
    card = open_card(open_thread(), "2")
    card.get_by_role("button", name="1 star").evaluate("star => star.click()")
    press(card, "5 stars")
    expect(card).to_contain_text("Rating saved.")
    assert [event["stars"] for event in relay.events("rating")] == [5]


def test_as_shipped_a_page_sees_neither_our_controls_nor_the_token_nor_any_request(fresh_browser, server, relay, story):
    browser = fresh_browser(open_shadows=False)
    browser.pair(server.pairing_code())
    browser.turn_on(FORUM)
    nosy = """<script>
      internals = []; heard = [];
      addEventListener("message", ({ data }) => heard.push(data));
      for (const tag of ["readworthy-badge", "readworthy-panel"]) {
        customElements.define(tag, class extends HTMLElement {
          constructor() { super(); internals.push(this.attachInternals()); }
        });
      }
    </script>"""
    url = f"{FORUM}/item?id={story}"
    page = browser.new_page({url: news(story, head=nosy)})
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(url)
    expect(page.locator(SCORED)).to_have_count(len(THREAD))
    page.locator('[id="2"] readworthy-badge').click()
    for key in ["Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    until(page, lambda: relay.events("rating"), "the rating")

    assert page.locator(OURS).evaluate_all("all => all.map(host => host.shadowRoot)") == [None] * 7
    assert page.evaluate("internals.map(({ shadowRoot }) => shadowRoot)") == [None] * 7
    assert page.evaluate("[heard.length, localStorage.length, document.cookie, chrome.runtime]") == [0, 0, "", None]
    assert "rw_" not in page.content()
    assert [address for address in requested if address.startswith("http")] == [url]


def test_a_reader_exports_and_deletes_their_data(fresh_browser, server, story):
    browser = fresh_browser()
    browser.pair(server.pairing_code())
    browser.turn_on(FORUM)
    [(reader,)] = stored(server, "select max(id) from readers")
    page = browser.open(f"{FORUM}/item?id={story}", news(story))
    expect(page.locator(SCORED)).to_have_count(len(THREAD))
    press(card := open_card(page, "2"), "4 stars")
    expect(card).to_contain_text("Rating saved.")

    settings = browser.own_page("settings")
    with settings.expect_download() as download:
        press(settings, "Export my data")
    assert [rating["stars"] for rating in json.loads(download.value.path().read_text())["ratings"]] == [4]

    settings.on("dialog", lambda dialog: dialog.accept())
    press(settings, "Delete my data")
    expect(settings.get_by_text("Your data is deleted")).to_be_visible()
    expect(settings.get_by_label("Pairing code")).to_be_visible()
    expect(launcher(page)).to_contain_text("Not paired")
    assert stored(server, "select * from ratings where reader = ?", reader) == []
    assert "rw_" not in json.dumps(settings.evaluate("chrome.storage.local.get()"))
