"""Manifold's API on loopback, in the shapes that its source describes."""

import json
import threading
import time

from werkzeug import Request, Response
from werkzeug.serving import make_server

KNOWN_PARAMETERS = {"comments": {"contractId", "limit", "page", "order"}, "bets": {"contractId", "limit", "before"}}


class MockManifold:
    def __init__(self):
        self.markets, self.comments, self.bets = {}, [], []  # by slug; the lists oldest first
        self.faults = []  # sent instead of the next replies; None lets one through
        self.requests, self.times = [], []
        self._server = make_server("127.0.0.1", 0, Request.application(self._reply))
        self.url = f"http://127.0.0.1:{self._server.port}/v0"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()

    def _reply(self, request):
        self.requests.append(request.path)
        self.times.append(time.monotonic())
        if self.faults and (fault := self.faults.pop(0)):
            return fault
        kind, _, slug = request.path.removeprefix("/v0/").partition("/")
        if request.args.keys() - KNOWN_PARAMETERS.get(kind, set()):
            return Response(status=400)
        limit = request.args.get("limit", 1000, int)
        if kind == "comments":
            ordered = self.comments if request.args.get("order") == "oldest" else self.comments[::-1]
            return Response(json.dumps(ordered[request.args.get("page", 0, int) * limit :][:limit]))
        if kind == "bets":
            ids = [bet["id"] for bet in self.bets]
            end = ids.index(request.args["before"]) if "before" in request.args else None
            return Response(json.dumps(self.bets[:end][::-1][:limit]))
        return Response(json.dumps(self.markets[slug])) if slug in self.markets else Response(status=404)
