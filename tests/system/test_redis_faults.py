import signal
import time

import pytest

from tests.support import Server, wait_for
from tests.system.traffic import Traffic


@pytest.fixture
def server(tmp_path, redis_server):
    with Server(tmp_path / "home", broker_url=redis_server.url) as running:
        yield running


def outage_is_named(server, traffic):
    wait_for(lambda: not server.healthy(), 30, "health to notice")
    traffic.continues()
    assert "broker is unreachable" in traffic.client.get(f"/threads/{traffic.keys[-1]}").json()["problem"]


def test_work_waits_for_a_stopped_redis(server, redis_server):
    with Traffic(server) as traffic:
        redis_server.stop()
        outage_is_named(server, traffic)
        redis_server.start()


def test_work_waits_for_a_frozen_redis(server, redis_server):
    with Traffic(server) as traffic:
        redis_server.process.send_signal(signal.SIGSTOP)
        outage_is_named(server, traffic)
        redis_server.process.send_signal(signal.SIGCONT)


def test_flushed_messages_are_sent_again(server, redis_server):
    [scorer] = server.children("scorer")
    with Traffic(server):
        scorer.suspend()
        wait_for(lambda: redis_server.client.llen("readworthy:scorer"), what="a page to wait in Redis")
        redis_server.client.flushall()
        scorer.resume()


def test_workers_hear_again_after_two_restarts_in_three_seconds(server, redis_server):
    with Traffic(server):
        for _ in range(2):
            redis_server.stop()
            time.sleep(0.3)
            redis_server.start()
            time.sleep(1)
