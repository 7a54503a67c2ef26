import re

import pytest

from readworthy_server.errors import NotFoundError
from readworthy_server.store import readers
from tests.server.dashboard.support import words


def invite(admin, name):
    reply = admin.post("/readers/invitations", name=name)
    return re.search(r'data-copy="(\w{4}-\w{4}-\w{4})"', reply.text)[1], reply


def test_an_invitation_is_shown_once_and_pairs_a_reader_of_that_name(admin, store):
    code, _ = invite(admin, "Ada")
    assert code not in admin.get("/readers").text
    assert re.search(r"Ada \d days from now", words(admin.get("/readers")))
    with store.write() as db:
        assert readers.find_by_token(db, readers.pair(db, code)).name == "Ada"


def test_a_withdrawn_invitation_pairs_nobody(admin, store):
    code, reply = invite(admin, "Ada")
    admin.post(re.search(r'action="([^"]*withdraw)"', reply.text)[1])
    with store.write() as db, pytest.raises(NotFoundError):
        readers.pair(db, code)


def test_a_ban_can_be_lifted_and_a_deletion_cannot(admin, store):
    with store.write() as db:
        token = readers.create_token(db, "reader", "Ada")
    reader = readers.find_by_token(store.db, token).id

    assert "Lift ban" in words(admin.post(f"/readers/{reader}/ban", banned="yes"))
    assert readers.find_by_token(store.db, token) is None
    admin.post(f"/readers/{reader}/ban", banned="no")
    assert readers.find_by_token(store.db, token)

    assert "Ada" not in words(admin.post(f"/readers/{reader}/delete"))
    assert admin.post(f"/readers/{reader}/ban", banned="no").status_code == 404
