"""What every request passes first, so that a web page cannot drive the server and no body can exhaust it."""

import json
from typing import Any
from urllib.parse import urlsplit

from flask import Response, request
from flask.json.provider import DefaultJSONProvider
from werkzeug.exceptions import BadRequest, Forbidden, RequestEntityTooLarge, UnsupportedMediaType

from readworthy_server import limits
from readworthy_server.api.context import current_store

_EXTENSIONS = ("chrome-extension://", "moz-extension://")
_SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_CORS_HEADERS = {
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Methods": "GET, POST, PUT, DELETE",
    "Access-Control-Expose-Headers": "Retry-After",
    "Access-Control-Max-Age": "7200",
    "Vary": "Origin",
}


def check_request() -> None:
    settings = current_store().settings
    if _hostname(request.host) not in settings.trusted_hosts:  # or a page could rebind its own name to loopback
        raise BadRequest("this server does not answer to that Host; its owner can set READWORTHY_PUBLIC_URL")
    if request.origin not in (None, settings.url, f"http://{request.host}") and not _from_extension():
        raise Forbidden("requests from other web pages are refused")
    if request.content_encoding not in (None, "identity"):
        raise UnsupportedMediaType("compressed request bodies are not accepted; send it plain")
    if _is_api() and (request.content_length or 0) > limits.REQUEST_BYTES:
        raise RequestEntityTooLarge(f"the request is over {limits.REQUEST_BYTES // limits.MEBIBYTE} MiB")


def add_headers(response: Response) -> Response:
    for name, value in _SAFE_HEADERS.items():
        response.headers.setdefault(name, value)
    if _from_extension():
        response.headers.update(_CORS_HEADERS | {"Access-Control-Allow-Origin": str(request.origin)})
    return response


class BoundedJSON(DefaultJSONProvider):
    sort_keys = False

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        # Parsed, tiny values take thirty times their bytes. Counting the marks that begin one is far cheaper.
        if (
            isinstance(s, bytes)
            and len(s) > limits.REQUEST_VALUES
            and sum(map(s.count, b",[{")) > limits.REQUEST_VALUES
        ):
            raise RequestEntityTooLarge(f"the body has over {limits.REQUEST_VALUES:,} commas and opening brackets")
        try:
            return json.loads(s, **kwargs)
        except RecursionError:
            raise BadRequest("the body is nested too deeply") from None
        except ValueError as error:
            raise BadRequest(f"the body is not JSON: {error}") from None


def _is_api() -> bool:
    return request.path.startswith("/api/") or request.path == "/healthz"


def _from_extension() -> bool:
    return _is_api() and (request.origin or "").startswith(_EXTENSIONS)


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
