"""Real servers for tests, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import psutil
import pytest
import redis

from readworthy_server.settings import Settings
from readworthy_server.store import readers
from readworthy_server.store.database import Store

READWORTHY = [sys.executable, "-m", "readworthy_server"]


def program(name, package):
    return shutil.which(name) or pytest.skip(f"needs {name}: sudo apt-get install {package}")


def needs_root(why):
    return pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason=f"needs root on Linux, {why}")


def all_ended(processes):
    def running(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE
        return False

    return not any(map(running, processes))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120, what="the condition"):
    """The first truthy result. The limit only ends a hung test; speed is measured in benchmarks."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


class Server:
    """`readworthy serve` in a process of its own. Keyword arguments are settings."""

    def __init__(self, home, environment=None, command=READWORTHY, **settings):
        self.command = command
        self.settings = Settings(**{"home": home, "port": free_port()} | settings)
        self.environment = os.environ | self.settings.as_environment() | (environment or {})
        self.url = self.settings.url
        self.log = home.with_suffix(".log")
        self.store = Store(self.settings)
        self.process = None
        self.clients = []

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        for client in self.clients:
            client.close()
        self.store.close()

    def start(self, wait=True):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve"], env=self.environment, stdout=log, stderr=log, start_new_session=True
            )
        if wait:
            wait_for(self.healthy, what="the server to be healthy")

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)

    def healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False, verify=False).status_code == 200
        return False

    def children(self, role=None):
        found = psutil.Process(self.process.pid).children(recursive=True)
        with suppress(psutil.Error):
            return [child for child in found if role is None or role in child.cmdline()]
        return []

    def token(self, role="reader"):
        with self.store.write() as db:
            return readers.create_token(db, role)

    def pairing_code(self):
        with self.store.write() as db:
            return readers.invite(db)

    def client(self, role="reader"):
        """An HTTP client for a new reader or admin; paths are relative to /api/v1."""
        headers = {"Authorization": f"Bearer {self.token(role)}"}
        self.clients.append(httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60, trust_env=False))
        return self.clients[-1]

    def run(self, *words):
        """The output of another `readworthy` command on the same home folder."""
        done = subprocess.run(
            [*self.command, *map(str, words)], env=self.environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout


def finished(client, key):
    """The thread's reply once nothing is pending."""

    def poll():
        reply = client.get(f"/threads/{key}").raise_for_status().json()
        return None if reply["pending"] else reply

    return wait_for(poll, what="scores")


def scored(client, page):
    """Send a page and return the reply that has its scores."""
    return finished(client, client.post("/threads", json=page).raise_for_status().json()["thread"])


class RedisServer:
    """A Redis without persistence, so that a restart loses every message."""

    def __init__(self, executable, folder):
        folder.mkdir()
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        self.command = [executable, "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
        self.client = redis.Redis.from_url(self.url, retry=None)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.client.close()
        self.stop()

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)
        wait_for(self.answers, what="Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()
        return False
