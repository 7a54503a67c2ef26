"""Bearer tokens, and who is calling."""

from apiflask import HTTPError, HTTPTokenAuth
from flask import g, request

from readworthy_server import limits
from readworthy_server.api.context import current_rates, current_store
from readworthy_server.store.readers import Reader, find_by_token

auth = HTTPTokenAuth(description="From `readworthy token`, or from pairing.")


def _verify(token: str) -> Reader | None:
    if reader := find_by_token(current_store().db, token):
        g.reader, g.token = reader, token
        current_rates().charge_request(reader.id, min(request.content_length or 0, limits.REQUEST_BYTES))
    return reader


def _role(reader: Reader) -> str:
    return reader.role


@auth.error_processor
def _refuse(error: HTTPError) -> tuple[dict[str, object], int]:
    message = (
        "this needs an admin's token"
        if error.status_code == 403
        else "the token is missing, wrong or revoked; pair again"
    )
    return {"message": message, "detail": {}}, error.status_code


auth.verify_token(_verify)
auth.get_user_roles(_role)


def current_reader() -> Reader:
    reader: Reader = g.reader
    return reader


def current_token() -> str:
    token: str = g.token
    return token


def charge_for(count: int) -> None:
    """Count this request's comments or events against the reader's rate."""
    current_rates().charge_comments(current_reader().id, count, request.content_length or 0)
