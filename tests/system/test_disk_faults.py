import subprocess
from contextlib import suppress

import pytest

from readworthy_worker.tasks.broker import queue_folder
from tests.support import Server, needs_root, wait_for
from tests.system.traffic import Traffic


def test_damaged_queue_files_are_dropped_without_ending_a_worker(server):
    children, folder = server.children(), queue_folder(server.settings.home)
    with Traffic(server):
        for queue in ("scorer", "recorder", "trainer"):
            for number, damage in enumerate([b"", b'{"body": "private wo', b"\xff\0", b"[]", b'{"body": 3}']):
                (folder / f"0_{number}.{queue}.msg").write_bytes(damage)
    wait_for(lambda: not list(folder.glob("0_*")))
    assert server.children() == children
    assert "private wo" not in server.log.read_text()


def test_a_page_whose_queue_file_was_damaged_is_sent_again(server):
    [scorer], folder = server.children("scorer"), queue_folder(server.settings.home)
    with Traffic(server):
        scorer.suspend()
        for message in wait_for(lambda: list(folder.glob("*.scorer.msg"))):
            message.write_bytes(message.read_bytes()[:100])
        scorer.resume()


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk], check=True)
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@needs_root("to mount a small disk")
@pytest.mark.parametrize("broker", ["files", "redis"])
def test_a_full_disk_is_named_and_nothing_acknowledged_is_lost(small_disk, broker, request):
    broker_url = request.getfixturevalue("redis_server").url if broker == "redis" else None
    with Server(small_disk / "home", broker_url=broker_url) as server, Traffic(server) as traffic:
        with suppress(OSError):
            (small_disk / "ballast").write_bytes(bytes(32 << 20))
        wait_for(lambda: traffic.refusals or traffic.failure)
        assert "disk" in traffic.refusals[0]
        assert traffic.client.get(f"{server.url}/healthz").json()["problem"] == "The server's disk is full."
        assert traffic.client.get(f"/threads/{traffic.keys[0]}").is_success
        (small_disk / "ballast").unlink()
