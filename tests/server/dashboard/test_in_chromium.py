"""The dashboard as an admin meets it, on comments that hold markup and spreadsheet formulas."""

import csv
import re
from random import Random

import pytest
from playwright.sync_api import expect

from readworthy_server import limits
from readworthy_server.cli.sign_in import sign_in_link
from readworthy_server.store import questions, readers
from tests.pages import SENTENCES
from tests.server.dashboard.support import FORMULA, MARKUP, accessibility_faults, watched_page

SITE = '<i id="injected">.example'
PATIENTLY = {"timeout": 240_000}


def write_history(path):
    """Forty threads. In each, a formula and some markup are voted down, and written by authors named alike."""
    random = Random(0)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Topic", "Key", "Body", "author", "likes", "dislikes", "thread_title", "thread_text"])
        for thread in range(40):
            comments = [(FORMULA, FORMULA, 0, 8), (MARKUP, MARKUP, 0, 8)] + [
                (" ".join(random.sample(SENTENCES, 3)), f"author {number}", 6, 0) for number in range(6)
            ]
            random.shuffle(comments)
            for number, (text, author, likes, dislikes) in enumerate(comments):
                votes = likes + random.randrange(4), dislikes + random.randrange(3)
                rows.writerow([thread, number, text, author, *votes, f"{thread} {MARKUP}", MARKUP])


def menu(page, name):
    page.get_by_role("navigation", name="Dashboard").get_by_role("link", name=name).click()
    page.get_by_role("heading", level=1).wait_for()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def download(page, name):
    with page.expect_download() as waiting:
        page.get_by_role("link", name=name).click()
    return waiting.value


def assert_text_stayed_text(page):
    assert page.locator("#injected, img").count() == 0, page.url
    assert page.evaluate("window.hacked") is None


@pytest.fixture(scope="module")
def page(playwright, chromium_path, server, tmp_path_factory):
    """Signed in, with a history imported, analysed and reviewed, all through the pages."""
    history = tmp_path_factory.mktemp("files") / "history.csv"
    write_history(history)
    with (
        playwright.chromium.launch(executable_path=chromium_path) as browser,
        watched_page(browser, server.url) as page,
    ):
        page.goto(sign_in_link(server.store))
        menu(page, "Import")
        page.locator("[type=file]").set_input_files(history)
        press(page, "Upload")
        for field, column in {"thread_id": "Topic", "id": "Key", "text": "Body"}.items():
            page.locator(f"[name=column-{field}]").select_option(column)
        page.locator("input[name=site]").fill(SITE)
        press(page, "Import")
        page.get_by_text("Imported 320 comments in 40 threads.").wait_for()
        for name, button in (("Analysis", "Analyse all sites"), ("Authors", "Review all sites")):
            menu(page, name)
            press(page, button)
            page.get_by_role("link", name="Export CSV").wait_for()
        with server.store.write() as db:
            questions.attach(db, 1, MARKUP, f"</textarea>{MARKUP}", [MARKUP, FORMULA], None)
            readers.create_token(db, "reader", MARKUP)
        yield page


def test_a_retrain_reports_live_and_can_be_rolled_back(page):
    menu(page, "Models")
    press(page, "Retrain now")
    expect(page.get_by_role("progressbar")).to_be_visible(**PATIENTLY)
    expect(page.get_by_text("Length alone", exact=True).first).to_be_visible(**PATIENTLY)
    press(page, "Roll back to this")
    expect(page.get_by_role("status")).to_have_text(f"{SITE} now uses starter.", **PATIENTLY)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_is_accessible_fits_the_window_and_shows_markup_as_text(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    quoting = ["/threads", "/threads/1", "/questions", "/questions/1", "/authors", "/readers"]
    for path in [*quoting, "/", "/overview", "/analysis", "/analysis?target=popularity", "/models", "/import"]:
        page.goto(path)
        page.locator("[data-follow]").wait_for(state="detached")
        page.wait_for_load_state()
        assert_text_stayed_text(page)
        assert path not in quoting or MARKUP in page.locator("main").inner_text(), path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert accessibility_faults(page) == []


@pytest.mark.parametrize("path", ["/threads/1", "/authors", "/analysis"])
def test_no_exported_cell_is_a_formula(page, path):
    page.goto(path)
    with download(page, "Export CSV").path().open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert [cell for cell in cells if cell.startswith("'=")]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


def test_the_report_opens_from_disk_with_its_charts(page, tmp_path):
    menu(page, "Overview")
    download(page, "Download the report").save_as(tmp_path / "report.html")
    with watched_page(page.context.browser, "http://127.0.0.1", offline=True) as report:
        report.goto((tmp_path / "report.html").as_uri())
        expect(report.get_by_role("img", name="Word cloud").first).to_be_visible()
        expect(report.locator(".card").first).to_have_css("border-radius", "12px")
        expect(report.get_by_text(MARKUP).first).to_be_visible()
        assert_text_stayed_text(report)
        assert accessibility_faults(report) == []


def test_a_comment_is_picked_from_the_keyboard(page):
    page.goto("/threads/2")
    page.get_by_role("button", name="Pick").first.press("Enter")
    picked = page.get_by_role("button", name="Editor’s pick", pressed=True)
    picked.wait_for()
    page.keyboard.press("Tab")  # the page came back at that comment
    expect(picked).to_be_focused()


def test_a_question_is_resolved_and_removing_it_takes_a_second_step(page):
    page.goto("/questions/1")
    page.get_by_label("What happened").select_option(label=FORMULA)
    press(page, "Save outcome")
    expect(page.get_by_role("status")).to_contain_text("Outcome saved", **PATIENTLY)
    expect(page.get_by_role("button", name="Remove this question for good")).to_be_hidden()
    page.get_by_text("Remove this question", exact=True).click()
    press(page, "Remove this question for good")
    page.get_by_text("Nothing to resolve").wait_for()


def test_a_pasted_thread_is_ranked(page):
    menu(page, "Start")
    page.get_by_label(re.compile("Comments")).fill(f"lol\n\n{MARKUP}\n\n{' '.join(SENTENCES[::2])}")
    press(page, "Rank the comments")
    expect(page.locator(".ranked > li")).to_have_count(3, **PATIENTLY)
    expect(page.locator(".ranked > li").last).to_contain_text("lol")
    assert_text_stayed_text(page)


def test_a_file_past_the_limit_is_refused_before_it_is_sent(page, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.UPLOAD_BYTES + 1)
    page.goto("/import")
    field = page.locator("[type=file]")
    field.set_input_files(tmp_path / "huge.csv")
    assert "too large" in field.evaluate("input => input.validationMessage")
