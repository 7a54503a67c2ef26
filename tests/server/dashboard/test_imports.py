import gzip
import io
import re

import pytest

from readworthy_server import limits
from tests.server.dashboard.support import Admin, words

SPREADSHEET = "Key;Body;Posted;Likes\r\n1;Café prices rose.;03/04/2024;2\r\n2;They fell.;05/04/2024;1\r\n"
MAPPED = {"table": "comments", "column-id": "Key", "column-text": "Body", "column-time": "Posted", "thread_id": "t"}


def upload(admin, content, name="export.csv"):
    return admin.post("/import", file=(io.BytesIO(content), name))


def run_import(admin, **fields):
    return admin.settled(admin.post("/import/columns", **fields))


def uploads(store):
    return list(store.settings.home.glob("upload/*"))


def test_a_file_is_previewed_mapped_imported_and_then_removed(admin, store):
    form = upload(admin, SPREADSHEET.encode())
    assert "Café prices rose." in words(form)
    assert '<option value="Likes" selected>' in form.text
    assert store.db["comments"].count == 0

    done = run_import(admin, **MAPPED, site="www.Forum.example", date_order="dmy")
    assert "Imported 2 comments in 1 thread." in words(done)
    query = "select site, c.text, likes, date(c.time, 'unixepoch') from comments c join threads t on t.id = thread"
    assert store.db.execute(query).fetchone() == ("forum.example", "Café prices rose.", 2, "2024-04-03")
    assert uploads(store) == []


def test_a_failure_names_the_row_stores_nothing_and_keeps_the_choices(admin, store):
    upload(admin, (SPREADSHEET + "3;Who knows.;06/04/2024;many\r\n").encode())
    failed = run_import(admin, **MAPPED, date_order="dmy")
    assert "export.csv, row 4: likes 'many'" in words(failed)
    assert store.db["comments"].count == 0
    again = admin.get("/import/columns").text
    assert '<option value="Body" selected>' in again
    assert '<option value="dmy" selected>' in again


def test_another_encoding_can_be_chosen(admin):
    assert "is not UTF-8 text" in words(upload(admin, SPREADSHEET.encode("cp1252")))
    assert "Café" in words(admin.get("/import/columns?table=&encoding=cp1252"))


def test_the_table_is_recognised_inside_a_gzipped_file(admin):
    form = upload(admin, gzip.compress(b'{"thread_id": "t", "comment_id": "1", "user": "a", "stars": 4}'), "x.jsonl.gz")
    assert '<option value="ratings" selected>' in form.text


@pytest.mark.parametrize(("content", "complaint"), [(b"", "has no rows"), (b"PK\x03\x04", "save the sheet as CSV")])
def test_a_file_that_is_no_table_is_explained(admin, content, complaint):
    assert complaint in words(upload(admin, content))


def test_a_file_past_the_limit_is_refused_unread(admin, store, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", limits.MEBIBYTE)
    refused = upload(admin, b"x" * (limits.MEBIBYTE + 1))
    assert refused.status_code == 413
    assert re.search("limit of 1 MiB.*readworthy import", words(refused))
    assert uploads(store) == []


@pytest.mark.parametrize("name", ["../../readworthy.db", "..", "コメント", "x" * 1000 + ".csv"])
def test_a_files_name_cannot_choose_where_it_is_kept(admin, store, name):
    assert upload(admin, b"id,text\n1,a", name).status_code == 200
    assert len(uploads(store)) == 1


def test_an_abandoned_upload_goes_when_it_is_discarded_or_the_server_restarts(admin, store):
    for leave in (lambda: admin.post("/import/discard"), lambda: Admin(store.settings)):
        upload(admin, SPREADSHEET.encode())
        leave()
        assert uploads(store) == []
