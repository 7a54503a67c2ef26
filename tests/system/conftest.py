from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support import RedisServer, Server, program


@pytest.fixture(scope="module", params=["files", "redis"])
def faulty_server(request, tmp_path_factory):
    """A server on each broker, whose scorers obey the marks of faulty_engine."""
    folder = tmp_path_factory.mktemp(request.param)
    with ExitStack() as running:
        broker_url = None
        if request.param == "redis":
            broker_url = running.enter_context(
                RedisServer(program("redis-server", "redis-server"), folder / "redis")
            ).url
        environment = {"PYTHONPATH": str(Path(__file__).with_name("faulty_engine"))}
        yield running.enter_context(Server(folder / "home", environment, broker_url=broker_url))
