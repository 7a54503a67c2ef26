"""Time the real extension and server on a saved thread: when the badges are there, and the page's longest tasks.

    python -m benchmarks.overlay PAGE.html [--runs 5]

Each run is a new reader, so the server scores the thread afresh. Tasks are read from Chromium's trace, in CPU time of
the page's main thread. The page's own scripts are off, so any script is ours. No request leaves the machine.
"""

import json
import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import click
from playwright.sync_api import Page, sync_playwright
from rich.console import Console
from rich.table import Table

from benchmarks.serving import serving
from readworthy_server.store import readers
from readworthy_server.store.database import Store
from tests.extension.chromium import Chromium

SETTLE_MS = 2500
RENDERING = {"Layout", "PrePaint", "Paint"}

# When the number of badges, and of those with a score, last grew.
WATCH = """
  window.progress = { badges: 0, placed: 0, scores: 0, scored: 0 };
  const badges = document.getElementsByTagName("readworthy-badge");
  new MutationObserver(() => {
    const scores = [...badges].filter((badge) => badge.dataset.state === "scored").length;
    if (badges.length > progress.badges) Object.assign(progress, { badges: badges.length, placed: performance.now() });
    if (scores > progress.scores) Object.assign(progress, { scores, scored: performance.now() });
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["data-state"] });
"""
PROGRESS = "({ ...progress, load: performance.getEntriesByType('navigation')[0].loadEventStart })"
ALL_SCORED = "progress.scores && progress.scores === progress.badges && performance.now() > progress.scored + 500"

Figures = defaultdict[str, list[float]]


@contextmanager
def forum(html: bytes) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
            self.end_headers()
            self.wfile.write(html)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def longest_tasks(page: Page, act: Callable[[], object]) -> dict[str, float]:
    """The longest script and the longest rendering on the page's main thread, apart from parsing it."""
    browser = page.context.browser
    assert browser
    browser.start_tracing(page=page, categories=["devtools.timeline", "disabled-by-default-devtools.timeline"])
    act()
    page.wait_for_timeout(SETTLE_MS)
    page.evaluate("console.timeStamp('this page')")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    mark = next(event for event in events if event["name"] == "TimeStamp")
    events = [
        event for event in events if (event["pid"], event["tid"]) == (mark["pid"], mark["tid"]) and "dur" in event
    ]
    longest = {"script": 0.0, "rendering": 0.0}
    for task in (event for event in events if event["name"] == "RunTask" and event.get("tdur", 0) > 1000):
        inside = {event["name"] for event in events if task["ts"] <= event["ts"] < task["ts"] + task["dur"]}
        if "ParseHTML" not in inside:
            kind = "rendering" if inside & RENDERING and "Commit" in inside else "script"
            longest[kind] = max(longest[kind], task["tdur"] / 1000)
    return longest


def note_tasks(figures: Figures, step: str, page: Page, act: Callable[[], object]) -> None:
    for kind, milliseconds in longest_tasks(page, act).items():
        figures[f"{step}: longest {kind} task"].append(milliseconds)


def measure_load(browser: Chromium, url: str, figures: Figures) -> int:
    with browser.context.new_page() as page:
        page.add_init_script(WATCH)
        page.goto(url)
        page.wait_for_function(f"() => {ALL_SCORED}", polling=200)
        progress = page.evaluate(PROGRESS)
    figures["From load to the last badge"].append(progress["placed"] - progress["load"])
    figures["From load to the last score"].append(progress["scored"] - progress["load"])
    return int(progress["scores"])


def measure_tasks(browser: Chromium, url: str, figures: Figures) -> None:
    """By keyboard, because finding an element is a long task of Playwright's own."""
    with browser.context.new_page() as page:
        note_tasks(figures, "Loading", page, lambda: page.goto(url))
        steps = [
            ("Opening a card", "readworthy-badge button", "Enter"),
            ("Opening the panel", ".launcher", "Enter"),
            ("Dimming", ".panel [type=range]", "End"),
            ("Sorting", ".panel select", "ArrowDown"),
            ("Turning off", ".panel footer button:last-child", "Enter"),
        ]
        for step, control, key in steps:
            page.locator(control).first.focus()
            page.wait_for_timeout(300)
            note_tasks(figures, step, page, partial(page.keyboard.press, key))


def pair_anew(browser: Chromium, store: Store) -> None:
    with store.write() as db:
        code = readers.invite(db)
    with browser.own_page("settings") as settings:
        settings.evaluate("chrome.storage.local.remove('pairing')")
    browser.pair(code)


@click.command(help=__doc__)
@click.argument("saved", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--runs", default=5)
def main(saved: Path, runs: int) -> None:
    figures: Figures = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder) / "home") as server,
        Store(server.settings) as store,
        forum(saved.read_bytes()) as url,
        sync_playwright() as playwright,
        closing(
            Chromium(playwright, shutil.which("chromium") or "chromium", Path(folder), server.settings.url)
        ) as browser,
    ):
        for _ in range(runs):
            pair_anew(browser, store)
            with browser.context.new_page() as page:
                note_tasks(figures, "Loading with the site off", page, partial(page.goto, url))
                note_tasks(figures, "Turning on", page, partial(browser.turn_on, url))
            pair_anew(browser, store)
            comments = measure_load(browser, url, figures)
            measure_tasks(browser, url, figures)

    table = Table("", "Median, ms", "Worst, ms", title=f"{comments} scored badges, {runs} runs")
    for name, values in figures.items():
        table.add_row(name, f"{median(values):.0f}", f"{max(values):.0f}")
    Console().print(table)


if __name__ == "__main__":
    main()
