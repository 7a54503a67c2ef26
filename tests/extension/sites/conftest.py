from pathlib import Path

import pytest

from benchmarks.pages import MOUNT, open_offline

FIXTURES = Path(__file__).parent / "fixtures"

# Elements cannot leave the page, so each is replaced by the facts that tests ask about.
READ = """async mount => {
  const { findThread } = await import(`${location.origin}${mount}index.js`);
  const thread = findThread(document);
  if (!thread) return null;
  const comments = thread.comments.map(({ element, body, badgeAnchor, block, ...comment }) => ({
    ...comment,
    holds_body: element.contains(body),
    has_byline: badgeAnchor !== body,
    moves: block && thread.comments.filter(other => block.some(node => node.contains(other.body))).map(({ id }) => id),
  }));
  return { ...thread, roots: thread.roots.map(root => root.nodeName), comments };
}"""


class Visit:
    """A page in Chromium that can import the finders and reach nothing else."""

    def __init__(self, page):
        self.page = page

    def thread(self):
        return self.page.evaluate(READ, MOUNT)

    def column(self, name):
        return [comment[name] for comment in self.thread()["comments"]]

    def call(self, module, name, *arguments):
        script = "async ([path, name, arguments_]) => (await import(location.origin + path))[name](...arguments_)"
        return self.page.evaluate(script, [MOUNT + module, name, list(arguments)])

    def add_badges(self):
        self.page.evaluate(
            """async path => {
              for (const { badgeAnchor, body } of (await import(path)).findComments(document)) {
                const badge = '<readworthy-badge class="author">87 1:00</readworthy-badge>';
                badgeAnchor.insertAdjacentHTML("beforeend", badge);
                body.toggleAttribute("data-readworthy-dim");
              }
              document.body.append(document.createElement("readworthy-panel"));
            }""",
            f"{MOUNT}index.js",
        )

    def show(self, html, path=None):
        """Replaces the page without loading the finders again."""
        self.page.evaluate(
            """([html, path]) => {
              document.documentElement.replaceWith(Document.parseHTMLUnsafe(html).documentElement);
              if (path) history.replaceState(null, "", path);
            }""",
            [html, path],
        )
        return self


@pytest.fixture(scope="module")
def plain_chromium(playwright, chromium_path):
    browser = playwright.chromium.launch(executable_path=chromium_path, args=["--host-resolver-rules=MAP * ~NOTFOUND"])
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def visit(plain_chromium):
    """Shows HTML at an address. A host keeps its tab, since opening one costs more than all the rest."""
    tabs = {}

    def show(html, url="https://forum.example/page"):
        host = url.split("/")[2]
        if host not in tabs:
            tabs[host] = Visit(open_offline(plain_chromium, url, b""))
        return tabs[host].show(html, url)

    return show


@pytest.fixture(scope="session")
def fixture_of():
    return lambda site: (FIXTURES / f"{site}.html").read_text()
