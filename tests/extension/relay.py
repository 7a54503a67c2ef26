"""Stands between the browser and a test's server, to see what is sent and to make the connection fail."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


class LoopbackServer(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, headers, body):
        with suppress(ConnectionError):
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)


class Relay(LoopbackServer):
    def __init__(self, server_url):
        super().__init__(Forwarder)
        self.server_url = server_url
        self.flowing = threading.Event()
        self.reset()

    def reset(self):
        self.down = False
        self.error_page = None  # the status with which a proxy answers in the server's place
        self.loses_receipts = False  # events arrive, but their answers do not
        self.flowing.set()
        self.requests = []

    def sent(self, ending):
        """The bodies that reached the server at paths with this ending."""
        return [body for path, body in self.requests if body and path.endswith(ending)]

    def events(self, kind):
        return [event for body in self.sent("/events") for event in body["events"] if event["type"] == kind]


class Forwarder(QuietHandler):
    def forward(self):
        relay = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        relay.flowing.wait()
        if relay.down:
            return
        if relay.error_page and self.command != "OPTIONS":
            self.answer(relay.error_page, {"Access-Control-Allow-Origin": "*"}, b"<h1>Error</h1>")
            return
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        reply = httpx.request(
            self.command,
            relay.server_url + self.path,
            headers=headers,
            content=body,
            trust_env=False,
            verify=False,
            timeout=60,
        )
        relay.requests.append((self.path, json.loads(body or "null")))
        if not (relay.loses_receipts and body and self.path.endswith("/events")):
            self.answer(reply.status_code, reply.headers, reply.content)

    do_GET = do_POST = do_PUT = do_DELETE = do_OPTIONS = forward
