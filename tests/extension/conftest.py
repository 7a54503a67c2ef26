import itertools
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.extension.chromium import SCORED, Chromium
from tests.extension.forums import FORUM, THREAD, news
from tests.extension.relay import Relay

NODE_MODULES = Path(__file__).parents[2] / "node_modules"
STORIES = itertools.count(1000)

expect.set_options(timeout=60_000)  # this only ends a hung test; speed is measured in benchmarks


@pytest.fixture(scope="session")
def node_modules():
    return NODE_MODULES if NODE_MODULES.is_dir() else pytest.skip("needs the JavaScript tools: npm ci")


@pytest.fixture(scope="module")
def shared_relay(server):
    with Relay(server.url) as running:
        yield running


@pytest.fixture
def relay(shared_relay):
    yield shared_relay
    shared_relay.reset()


@pytest.fixture
def fresh_browser(playwright, chromium_path, relay, tmp_path):
    """Starts a browser with the extension just installed."""
    started = []

    def start(**options):
        started.append(Chromium(playwright, chromium_path, tmp_path, relay.url, **options))
        return started[-1]

    yield start
    for browser in started:
        browser.close()


@pytest.fixture(scope="module")
def paired_browser(playwright, chromium_path, server, shared_relay, tmp_path_factory):
    browser = Chromium(playwright, chromium_path, tmp_path_factory.mktemp("browser"), shared_relay.url)
    browser.pair(server.pairing_code())
    browser.turn_on(FORUM)
    yield browser
    browser.close()


@pytest.fixture
def browser(paired_browser, relay):
    """Paired, with the forum turned on. A test fails if any page throws."""
    earlier = set(paired_browser.context.pages)
    paired_browser.errors.clear()
    yield paired_browser
    for page in set(paired_browser.context.pages) - earlier:
        page.close()
    paired_browser.headers = {}
    assert paired_browser.errors == []


@pytest.fixture
def story():
    """A thread id that no other test uses."""
    return str(next(STORIES))


@pytest.fixture
def open_thread(browser, story):
    """Opens a thread, and waits for its scores."""

    def opened(comments=THREAD, **parts):
        page = browser.open(f"{FORUM}/item?id={story}", news(story, comments, **parts))
        expect(page.locator(SCORED)).to_have_count(len(comments))
        return page

    return opened
