"""A real `readworthy serve` on loopback, and a client light enough not to be what is measured."""

import http.client
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import psutil

from readworthy_server.settings import Settings
from readworthy_server.store import readers
from readworthy_server.store.database import Store

READWORTHY = [sys.executable, "-m", "readworthy_server"]


class Reply(msgspec.Struct):
    """The few fields that a benchmark reads; skipping the scores keeps the client cheap."""

    thread: str = ""
    pending: int = 0
    retry_ms: int | None = None
    id: int = 0
    state: str = ""


class Client:
    def __init__(self, port: int, token: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.answers: list[tuple[int, float]] = []  # status and seconds

    def call(self, method: str, path: str, body: bytes | None = None) -> tuple[int, Reply]:
        started = time.perf_counter()
        self.connection.request(method, path if path == "/healthz" else f"/api/v1{path}", body, self.headers)
        response = self.connection.getresponse()
        reply = msgspec.json.decode(response.read(), type=Reply)
        self.answers.append((response.status, time.perf_counter() - started))
        return response.status, reply

    def score(self, page: bytes) -> str | None:
        """Send a page and poll as the extension does. Its key once it is scored, or None if it was refused."""
        status, reply = self.call("POST", "/threads", page)
        while status == 202:
            time.sleep((reply.retry_ms or 0) / 1000)
            status, reply = self.call("GET", f"/threads/{reply.thread}")
        return reply.thread if status == 200 else None


@dataclass
class Server:
    settings: Settings
    process: psutil.Process

    def token(self, role: readers.Role = "reader") -> str:
        with Store(self.settings) as store, store.write() as db:
            return readers.create_token(db, role)

    def client(self, role: readers.Role = "reader") -> Client:
        return Client(self.settings.port, self.token(role))

    def roles(self) -> dict[str, psutil.Process]:
        return {child.cmdline()[-1]: child for child in self.process.children()}


@contextmanager
def serving(home: Path, **options: Any) -> Iterator[Server]:
    """Options are settings."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        settings = Settings(home=home, host="127.0.0.1", port=probe.getsockname()[1], **options)
    with subprocess.Popen(
        [*READWORTHY, "serve"], env=os.environ | settings.as_environment(), stderr=subprocess.PIPE
    ) as process:
        try:
            while not _healthy(settings.port):
                if process.poll() is not None:
                    raise RuntimeError("the server did not start")
                time.sleep(0.1)
            yield Server(settings, psutil.Process(process.pid))
        finally:
            process.terminate()
            log = process.communicate()[1].decode()
            print(
                *(line for line in log.splitlines() if line[:4].isdigit() or "ended" in line), sep="\n", file=sys.stderr
            )


def _healthy(port: int) -> bool:
    with suppress(ConnectionError):
        return Client(port, "").call("GET", "/healthz")[0] == 200
    return False
