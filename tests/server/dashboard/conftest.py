import pytest

from tests.server.dashboard.support import Admin


@pytest.fixture
def admin(settings, store):
    """At an app without workers."""
    return Admin(settings)


@pytest.fixture
def live_admin(server):
    """At an app on the home folder of a running server, whose workers score and train for it."""
    return Admin(server.settings)
