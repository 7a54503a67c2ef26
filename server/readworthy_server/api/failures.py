"""Every failure as `{message, detail}`, where the message alone says what to mend."""

from typing import Any

from apiflask import HTTPError

from readworthy_server.errors import ReadworthyError

Failure = tuple[dict[str, Any], int, Any]

FIELDS_NAMED = 3
_SHARED = {
    "400": "The body is not JSON, or the Host is not this server's",
    "403": "The token's role is too low, or the request came from a web page",
    "404": "No such thing for this token",
    "409": "It does not fit what is stored",
    "413": "The request is too large",
    "429": "Too many requests or comments; see Retry-After",
    "503": "Nothing was changed; see Retry-After",
}


def describe_http_error(error: HTTPError) -> Failure:
    detail: dict[str, dict[str, list[str]]] = error.detail if isinstance(error.detail, dict) else {}
    fields = [f"{name}: {problems[0]}" for place in detail.values() for name, problems in place.items()]
    message = "; ".join(fields[:FIELDS_NAMED]) or error.message
    return {"message": message, "detail": detail}, error.status_code, error.headers


def describe_own_error(error: ReadworthyError) -> Failure:
    return {"message": str(error), "detail": {}}, error.status, {"Retry-After": "2"} if error.status == 503 else {}


def document_failures(spec: Any) -> Any:
    """Add the failures that any operation can meet to the OpenAPI description."""
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/HTTPError"}}}
    for operations in spec["paths"].values():
        for operation in operations.values():
            for status, description in _SHARED.items():
                operation["responses"].setdefault(status, {"description": description, "content": content})
    return spec
