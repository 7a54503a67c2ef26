"""A reader who keeps working through a fault, as the extension does, and a check that nothing was lost."""

import threading
import time
import uuid

import httpx

from tests.pages import event, page
from tests.support import finished, wait_for

ANSWER_SECONDS = 2
RESUME_SECONDS = 30
MOST_ROUNDS = 400


class Traffic:
    """Sends threads, questions, ratings and forecasts, each until it is acknowledged."""

    def __init__(self, server):
        self.server, self.client = server, server.client()
        self.name = uuid.uuid4().hex
        self.keys, self.refusals, self.failure = [], [], None
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self.run, daemon=True)

    def __enter__(self):
        self.thread.start()
        self.continues()
        return self

    def __exit__(self, kind, *_):
        try:
            if kind is None:
                self.resumes()
        finally:
            self.stopping.set()
            self.thread.join(RESUME_SECONDS)
        assert self.failure is None
        if kind is None:
            self.check_record()

    def run(self):
        try:
            while not self.stopping.wait(0.2) and len(self.keys) < MOST_ROUNDS:
                key = self.insist("POST", "/threads", page(f"{self.name}-{len(self.keys)}"))["thread"]
                self.insist("PUT", f"/threads/{key}/question", {"title": "Will it be built?"})
                events = [
                    event("forecast", key, probabilities=[0.4, 0.6]),
                    event("rating", key, comment_id="c1", stars=4),
                ]
                self.insist("POST", "/events", {"events": events})
                self.keys.append(key)
        except Exception as error:
            self.failure = error

    def insist(self, method, path, body):
        for _ in range(600):
            try:
                reply = self.client.request(method, path, json=body, timeout=ANSWER_SECONDS)
            except (httpx.NetworkError, httpx.RemoteProtocolError):
                pass  # refused at once; a time-out is a failure
            else:
                if reply.status_code != 503:
                    return reply.raise_for_status().json()
                self.refusals.append(reply.json()["message"])
            time.sleep(0.1)
        raise AssertionError(f"{path} was never acknowledged")

    def continues(self):
        """Wait for two more rounds to be acknowledged."""
        wanted = len(self.keys) + 2
        wait_for(lambda: len(self.keys) >= wanted or self.failure, RESUME_SECONDS, "requests to be acknowledged")
        assert self.failure is None

    def resumes(self):
        started = time.monotonic()
        self.continues()
        query = "select count(*) from snapshots where queued_at <= ?"
        now, left = time.time(), RESUME_SECONDS - (time.monotonic() - started)
        wait_for(lambda: not self.server.store.db.execute(query, [now]).fetchone()[0], left, "scoring to resume")

    def check_record(self):
        for key in self.keys:
            reply = finished(self.client, key)
            assert [score["my_rating"] for score in reply["scores"]] == [None, 4, None]
            assert all(score["quality"] is not None for score in reply["scores"])
        exported = self.client.get("/me/export").json()
        threads = sorted(f"/t/{self.name}-{number}" for number in range(len(self.keys)))
        for table in ("ratings", "forecasts"):
            assert sorted(row["thread_id"] for row in exported[table]) == threads
        query = "select count(*) from comments join threads on threads.id = thread where thread_id like ?"
        assert self.server.store.db.execute(query, [f"/t/{self.name}-%"]).fetchone()[0] == 3 * len(threads)
        assert self.server.store.db.execute("pragma quick_check").fetchone() == ("ok",)
