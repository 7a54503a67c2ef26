"""The packaged extension in a Chromium that can reach only loopback, driven as a reader would drive it."""

import io
import zipfile
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from playwright.sync_api import Page, Playwright, Route

from readworthy_server.extension_package import build_package

# Playwright and axe see only into open shadow roots. Tests put this before the overlay, in their own copy.
OPEN_SHADOWS = """{
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (init) { return attach.call(this, { ...init, mode: "open" }); };
}
"""
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
SCORED = "readworthy-badge[data-state=scored]"


def unpack(browser: Literal["chrome", "firefox"], folder: Path, server: str | None = None) -> Path:
    with zipfile.ZipFile(io.BytesIO(build_package(browser, server))) as package:
        package.extractall(folder)
    return folder


class Chromium:
    def __init__(
        self, playwright: Playwright, program: str, folder: Path, server: str, open_shadows: bool = True, **options: Any
    ) -> None:
        extension = unpack("chrome", folder / "extension", server)
        if open_shadows:
            loader = extension / "content" / "loader.js"
            loader.write_text(OPEN_SHADOWS + loader.read_text())
        installing = not (folder / "profile").exists()
        self.context = playwright.chromium.launch_persistent_context(
            folder / "profile",
            executable_path=program,
            ignore_default_args=["--disable-extensions"],
            args=[f"--load-extension={extension}", OFFLINE],
            **options,
        )
        self.context.set_default_timeout(60_000)
        self.documents: dict[str, str | bytes] = {}
        self.headers: dict[str, str] = {}
        self.errors: list[str] = []
        self.context.on("weberror", lambda error: self.errors.append(f"{error.error.message}\n{error.error.stack}"))
        worker = next(iter(self.context.service_workers), None) or self.context.wait_for_event("serviceworker")
        self.id = worker.url.split("/")[2]
        self.extensions_page = self.context.new_page()
        self.extensions_page.goto("chrome://extensions")
        if installing:  # the pairing page opens by itself, and must not take the focus later
            opened = "chrome.runtime.getContexts({ contextTypes: ['TAB'] }).then((tabs) => tabs.length)"
            while not worker.evaluate(opened):
                self.extensions_page.wait_for_timeout(50)

    def close(self) -> None:
        self.context.close()

    def own_page(self, name: str) -> Page:
        page = self.context.new_page()
        page.goto(f"chrome-extension://{self.id}/pages/{name}.html")
        return page

    def pair(self, code: str) -> None:
        with self.own_page("settings") as page:
            page.get_by_label("Pairing code").fill(code)
            page.get_by_role("button", name="Pair", exact=True).click()
            page.get_by_text("Paired with").wait_for()

    def allow(self, *sites: str) -> None:
        """Say yes in advance to the browser's permission prompt, which no automation can reach."""
        for site in sites:
            self.extensions_page.evaluate(
                "([id, site]) => chrome.developerPrivate.addHostPermission(id, site)", [self.id, site]
            )

    def turn_on(self, url: str) -> None:
        """What the popup's switch does, for a page that is not open yet."""
        address = urlsplit(url)
        site = f"{address.scheme}://{address.hostname}/*"
        self.allow(site)
        with self.own_page("settings") as page:
            page.evaluate(
                """async (site) => {
                  const switches = await import("/background/switches.js");
                  await switches.turnOn(site);
                  await switches.applySwitches();
                }""",
                site,
            )

    def open(self, url: str, html: str | bytes) -> Page:
        page = self.new_page({url: html})
        page.goto(url)
        return page

    def new_page(self, documents: dict[str, str | bytes]) -> Page:
        """A tab that is served these documents, and nothing else from the web."""
        self.documents |= documents
        page = self.context.new_page()
        page.route(lambda url: url.startswith("http"), self._serve)
        return page

    def _serve(self, route: Route) -> None:
        body = self.documents.get(route.request.url)
        if body is None:
            route.abort()
        else:
            route.fulfill(body=body, headers=self.headers, content_type="text/html; charset=utf-8")
