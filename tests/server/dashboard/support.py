"""A signed-in admin at the Flask client, and a watched page in Chromium."""

import csv
import html
import io
import re
from contextlib import contextmanager
from pathlib import Path

import pytest

from readworthy_server.app import create_app
from readworthy_server.store import readers
from readworthy_server.store.comments import pool_comments, save_thread
from readworthy_server.store.database import Store
from readworthy_worker.records import Comment, Thread
from tests.support import wait_for

MARKUP = (
    '<img src=x onerror="window.hacked = 1"><script>window.hacked = 1</script><b id="injected">bold</b> {{ 7 * 7 }}'
)
FORMULA = '=HYPERLINK("https://forum.example","click")'
AXE = Path(__file__).parents[3] / "node_modules" / "axe-core" / "axe.min.js"


def form_token(reply):
    return re.search(r'name="form_token" value="(\w+)"', reply.text)[1]


def words(reply):
    """What a person reads on the page."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


def link(reply, label):
    """The address of the first link with this text, if there is one."""
    found = re.search(rf'href="([^"]*)"[^>]*>\s*{re.escape(label)}\s*<', reply.text)
    return found and html.unescape(found[1])


def add_thread(store, name="1", texts=("A comment.",), site="forum.example", url=None, **heading):
    thread = Thread([Comment(f"c{number}", text) for number, text in enumerate(texts)], site, name, **heading)
    with store.write() as db:
        row = save_thread(db, thread, url)
        pool_comments(db, row, thread.comments)
    return row


class Admin:
    def __init__(self, settings):
        self.app = create_app(settings)
        self.app.testing = True
        self.client = self.app.test_client()
        with Store(settings) as store, store.write() as db:
            code = readers.create_sign_in_code(db)
        self.client.get(f"/sign-in?code={code}")
        self.token = form_token(self.get("/readers"))

    def get(self, path):
        return self.client.get(path, follow_redirects=True)

    def post(self, path, **fields):
        return self.client.post(path, data={"form_token": self.token} | fields, follow_redirects=True)

    def settled(self, reply):
        """The same page once the work that it shows has ended, as its script would reload it."""
        while following := re.search(r'data-follow="([^"]+)"', reply.text):
            wait_for(lambda: self.get(following[1]).json["finished"], what=following[1])
            reply = self.get(reply.request.full_path)
        return reply

    def rows(self, path):
        reply = self.get(path)
        assert reply.mimetype == "text/csv", words(reply)
        return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"), newline="")))


@contextmanager
def watched_page(browser, url, **options):
    """A page that must log no error, break no content policy and ask nothing of another host."""
    problems = []

    def only_ours(route):
        problems.append(f"asked for {route.request.url}")
        route.abort()

    with browser.new_context(base_url=url, **options) as context:
        context.set_default_timeout(120_000)
        context.route(lambda address: address.startswith("http") and not address.startswith(f"{url}/"), only_ours)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on(
            "console",
            lambda line: line.type == "error" and "status of 4" not in line.text and problems.append(line.text),
        )
        yield page
    assert problems == []


def accessibility_faults(page):
    if not AXE.exists():
        pytest.skip("needs axe-core: npm ci")
    page.evaluate(AXE.read_text(encoding="utf-8") + "; null")
    found = page.evaluate("axe.run({preload: false})")["violations"]
    return [(page.url, fault["id"], fault["nodes"][0]["html"]) for fault in found]
