import io
import json
import re
import zipfile

import pytest

from readworthy_server.store import readers
from tests.server.dashboard.support import link, words


def pairing_code(reply):
    return re.search(r"\b\w{4}-\w{4}-\w{4}\b", words(reply))[0]


def test_the_pairing_code_stays_until_it_is_spent(admin, store):
    page = admin.get("/")
    code = pairing_code(page)
    assert store.settings.url in words(page)
    assert pairing_code(admin.get("/")) == code
    with store.write() as db:
        readers.pair(db, code)
    assert pairing_code(admin.get("/")) != code


def test_the_page_still_opens_while_an_import_holds_the_database(admin, store):
    with store.write():
        assert "no pairing code yet" in words(admin.get("/"))


@pytest.mark.parametrize("browser", ["Chrome", "Firefox"])
def test_each_browser_is_offered_its_own_package(admin, browser):
    package = admin.get(link(admin.get("/"), f"Download for {browser}"))
    manifest = json.loads(zipfile.ZipFile(io.BytesIO(package.data)).read("manifest.json"))
    assert ("browser_specific_settings" in manifest) == (browser == "Firefox")


def test_a_paste_that_cannot_be_read_comes_back_in_the_form(admin):
    reply = admin.post("/", comments='{"text": "Fine."}\n{"text": broken}', title="My title")
    assert reply.status_code == 422
    assert "row 2" in words(reply)
    assert '{"text": "Fine."}' in words(reply)
    assert 'value="My title"' in reply.text


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("/overview", "Import a file"),
        ("/threads", "Import a file"),
        ("/questions", "Import questions"),
        ("/analysis", "Import a file"),
        ("/authors", "Import a file"),
        ("/models", "Import a file"),
        ("/readers", "Set up the extension"),
    ],
)
def test_an_empty_page_says_what_to_do_next(admin, path, advice):
    assert admin.get(link(admin.get(path), advice)).status_code == 200


@pytest.mark.parametrize(
    "path", ["/overview", "/threads", "/questions", "/analysis", "/authors", "/models", "/readers"]
)
def test_odd_arguments_never_break_a_page(admin, path):
    for value in ("-1", "9" * 40, "%00", "%ff", "'--", "x" * 5000):
        query = "&".join(
            f"{name}={value}" for name in ("before", "page", "site", "q", "state", "kind", "target", "self")
        )
        assert admin.get(f"{path}?{query}").status_code == 200
