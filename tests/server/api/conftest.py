import httpx
import pytest

from readworthy_server.app import create_app
from readworthy_server.store import readers


@pytest.fixture
def app(settings):
    return create_app(settings)


@pytest.fixture
def connect(app, store):
    """Makes clients of the app without its workers, so threads stay pending."""

    def client(role="reader"):
        headers = {}
        if role:
            with store.write() as db:
                headers["Authorization"] = f"Bearer {readers.create_token(db, role)}"
        return httpx.Client(transport=httpx.WSGITransport(app), base_url="http://localhost/api/v1", headers=headers)

    return client


@pytest.fixture
def reader(connect):
    return connect()
