"""`readworthy demo` as a newcomer runs it, beside settings that point at a real server."""

import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from readworthy_server.demo import preparation
from tests.extension.chromium import OPEN_SHADOWS, SCORED
from tests.extension.support import badge, open_card, press
from tests.server.dashboard.support import accessibility_faults, watched_page
from tests.support import READWORTHY, free_port, wait_for


@contextmanager
def running_demo(folder):
    """Its process and log. Afterwards it must have left nothing, in the real home or elsewhere."""
    (folder / "tmp").mkdir()
    environment = os.environ | {
        "TMPDIR": str(folder / "tmp"),
        "READWORTHY_HOME": str(folder / "real"),
        "READWORTHY_BROKER_URL": "not even a URL",
        "READWORTHY_PUBLIC_URL": "https://readworthy.example",
        "READWORTHY_SCORERS": "0",
    }
    command, log = [*READWORTHY, "demo", "--port", str(free_port())], folder / "demo.log"
    with log.open("w") as file, subprocess.Popen(command, env=environment, stderr=file) as process:
        try:
            yield process, log
        finally:
            process.send_signal(signal.SIGTERM)
    assert not (folder / "real").exists()
    assert list((folder / "tmp").iterdir()) == []


def printed(pattern, process, log):
    def find():
        assert process.poll() is None, log.read_text()
        return re.search(pattern, log.read_text())

    return wait_for(find, seconds=400, what=pattern)


@pytest.fixture(scope="module")
def page(playwright, chromium_path, tmp_path_factory):
    with running_demo(tmp_path_factory.mktemp("demo")) as demo:
        link = printed(r"(http://127\.0\.0\.1:\d+)/sign-in\S+", *demo)
        with (
            playwright.chromium.launch(executable_path=chromium_path) as browser,
            watched_page(browser, link[1]) as page,
        ):
            page.add_init_script(OPEN_SHADOWS)
            page.goto(link[0])
            yield page


def take_tour(page, step):
    page.goto("/")
    page.get_by_role("link", name=step).click()
    page.get_by_text("Simulated community.").wait_for()


def totals(page):
    page.goto("/overview")
    names, counts = (page.locator(f".totals {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return {name: int(count.replace(",", "")) for name, count in zip(names, counts, strict=True)}


def test_the_real_overlay_scores_every_comment_and_keeps_a_rating(page):
    stored = totals(page)
    take_tour(page, "Open a live question")
    expect(page.locator(SCORED)).to_have_count(page.locator("article.comment").count(), timeout=120_000)

    first = page.locator("article.comment").first.get_attribute("id")
    card = open_card(page, first)
    expect(card).not_to_contain_text("not enough evidence", ignore_case=True)
    with page.expect_response("**/api/v1/events"):
        press(card, "5 stars")
    page.reload()
    expect(badge(page, first)).to_contain_text("★ 5", timeout=120_000)

    # The page joined the simulated thread, and made no twin of it or of its comments.
    assert totals(page) == stored | {"Ratings": stored["Ratings"] + 1}


def test_the_tour_and_the_forum_are_accessible(page):
    for path in ("/", "/forum"):
        page.goto(path)
        assert accessibility_faults(page) == []


def test_the_bias_report_and_the_trained_models_are_ready(page):
    take_tour(page, "Read the bias report")
    expect(page.get_by_text("Readers like comments with “insider” more than those comments help them.")).to_be_visible()
    take_tour(page, "See the poorest authors")
    expect(page.get_by_text("simulated-reader-10")).to_be_visible()
    take_tour(page, "Check the models")
    for score in ("Rating", "Influence", "Benefit"):
        assert f"{score} promoted" in " ".join(page.locator("main").inner_text().split())


def test_stopping_it_during_the_training_leaves_nothing(tmp_path):
    with running_demo(tmp_path) as demo:
        printed("Training models", *demo)


def test_a_taken_port_is_avoided_unless_it_was_asked_for(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        taken = listener.getsockname()[1]
        monkeypatch.setattr(preparation, "USUAL_PORT", taken)
        assert preparation.demo_settings(tmp_path, None).port != taken
        with pytest.raises(preparation.DemoError, match="--port"):
            preparation.demo_settings(tmp_path, taken)
