"""Measure the comment finders on saved pages: F1 against the known comments, and the time of a first, cold call.

    python benchmarks/pages.py FOLDER [--generic] [--only TEXT]

FOLDER holds the pages and `manifest.jsonl`, a line a page with its `file` and `url`. The known comments are the matches
of the line's `body_selector`, or the list of texts in `<page>.gold.json`. No request leaves the machine.
"""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import click
from playwright.sync_api import Browser, Page, Route, sync_playwright
from rich.console import Console
from rich.table import Table

SITES = Path(__file__).parents[1] / "extension" / "sites"
MOUNT = "/readworthy-sites/"
SAME_COMMENT = 0.6  # the share of their words that two texts must have in common

KNOWN = "selector => Array.from(document.querySelectorAll(selector), body => body.innerText || body.textContent)"
LOAD = "async ([path, name]) => void (window.finder = (await import(location.origin + path))[name])"
FIND = "void (window.found = finder(document))"


@dataclass(frozen=True)
class Result:
    file: Path
    known: int
    found: int
    correct: int
    milliseconds: float


def open_offline(browser: Browser, url: str, html: bytes) -> Page:
    """A page that shows `html` at `url`, can import the finders, and gets nothing else that it asks for."""
    page = browser.new_page(bypass_csp=True, timezone_id="UTC")

    def answer(route: Route) -> None:
        path = urlsplit(route.request.url).path
        if path.startswith(MOUNT):
            route.fulfill(path=SITES / path.removeprefix(MOUNT))
        elif route.request.is_navigation_request() and route.request.frame.parent_frame is None:
            route.fulfill(body=html, content_type="text/html; charset=utf-8")
        else:
            route.abort()

    page.route("**/*", answer)
    page.goto(url, wait_until="domcontentloaded")
    return page


def processor_time(page: Page, script: str) -> float:
    """Milliseconds of the page's main thread that a script takes. Unlike the clock, it ignores other programs."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))

    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")  # let the first paint finish
    before = spent()
    session.send("Runtime.evaluate", {"expression": script})
    return (spent() - before) * 1000


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", re.sub(r"https?://\S+", " ", text.lower())) or [""])


def count_correct(found: list[str], known: list[str]) -> int:
    """Pairs each found text with at most one known text, the most alike first."""
    theirs = [vocabulary(text) for text in known]
    likeness = {
        (mine, other): len(words & other_words) / len(words | other_words)
        for mine, words in enumerate(map(vocabulary, found))
        for other, other_words in enumerate(theirs)
    }
    paired_found: set[int] = set()
    paired_known: set[int] = set()
    for mine, other in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if likeness[mine, other] < SAME_COMMENT:
            break
        if mine not in paired_found and other not in paired_known:
            paired_found.add(mine)
            paired_known.add(other)
    return len(paired_found)


def measure(browser: Browser, folder: Path, only: str, finder: list[str]) -> Iterator[Result]:
    for line in (folder / "manifest.jsonl").read_text().splitlines():
        entry = json.loads(line)
        if only not in entry["file"]:
            continue
        file = folder / entry["file"]
        with open_offline(browser, entry.get("url", "https://forum.example/"), file.read_bytes()) as page:
            gold = file.with_suffix(".gold.json")
            if gold.exists():
                known = json.loads(gold.read_text())
            else:
                known = page.evaluate(KNOWN, entry.get("body_selector") or ":not(*)")
            page.evaluate(LOAD, finder)
            milliseconds = processor_time(page, FIND)
            found = page.evaluate("found.map(comment => comment.text)")
        known, found = [text for text in known if text.strip()], [text for text in found if text.strip()]
        yield Result(Path(entry["file"]), len(known), len(found), count_correct(found, known), milliseconds)


def report(results: list[Result]) -> Table:
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        groups[result.file.parent.name].append(result)
    table = Table("Set", "Pages", "Known", "Found", "Correct", "F1", "Median ms", "Worst ms")
    for name, pages in groups.items():
        known, found = sum(page.known for page in pages), sum(page.found for page in pages)
        correct = sum(page.correct for page in pages)
        times = [page.milliseconds for page in pages]
        f1 = f"{2 * correct / (known + found):.3f}" if known else "–"
        counts = map(str, (len(pages), known, found, correct))
        table.add_row(name, *counts, f1, f"{median(times):.0f}", f"{max(times):.0f}")
    return table


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--generic", is_flag=True, help="Use the generic finder alone, as if no site had a file.")
@click.option("--only", default="", help="Measure only the pages whose path contains this.")
def main(folder: Path, generic: bool, only: str) -> None:
    finder = [f"{MOUNT}generic/index.js", "findGeneric"] if generic else [f"{MOUNT}index.js", "findComments"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        results = list(measure(browser, folder, only, finder))
    for result in results:
        if not result.known == result.found == result.correct:
            click.echo(f"{result.file}: {result.known} known, {result.found} found, {result.correct} correct")
    Console(width=120).print(report(results))


if __name__ == "__main__":
    main()
