import os

import pytest
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from readworthy_server.settings import PREFIX, Settings
from readworthy_server.store.database import Store
from tests.support import RedisServer, Server, program

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis_settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith(PREFIX)]:
    del os.environ[name]  # a developer's own settings must never point a test at their real data
os.environ["READWORTHY_MANIFOLD_URL"] = "http://127.0.0.1:9"  # nor may a schedule reach the real service


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"nothing may be skipped in CI: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def chromium_path():
    return program("chromium", "chromium")


@pytest.fixture(scope="session")
def firefox_path():
    return program("firefox-esr", "firefox-esr")


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """An empty home folder, which commands run by the test use too."""
    monkeypatch.setenv("READWORTHY_HOME", str(tmp_path / "home"))
    return Settings()


@pytest.fixture
def store(settings):
    with Store(settings) as opened:
        yield opened


@pytest.fixture
def redis_server(tmp_path):
    with RedisServer(program("redis-server", "redis-server"), tmp_path / "redis") as running:
        yield running


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A real `readworthy serve`, shared by a module's tests."""
    with Server(tmp_path_factory.mktemp("server") / "home") as running:
        yield running
