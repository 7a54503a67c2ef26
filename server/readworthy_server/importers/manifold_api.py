"""Manifold's public API: its shapes, paging, rate limit and retries."""

import json
import time
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import httpx
import msgspec
import tenacity

from readworthy_server import limits
from readworthy_server.errors import NotFoundError, ReadworthyError, UnavailableError

PAGE_SIZE = 1000
SECONDS_BETWEEN_REQUESTS = 0.15  # 400 a minute, of the 500 allowed
ATTEMPTS = 6
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 120
TIMEOUT_SECONDS = 30

Id = Annotated[str, msgspec.Meta(min_length=1, max_length=limits.NAME_CHARACTERS, pattern=r"^[ -~]+$")]
Price = Annotated[float, msgspec.Meta(ge=0, le=1)]
Votes = Annotated[int, msgspec.Meta(ge=-limits.VOTES, le=limits.VOTES)]
T = TypeVar("T")


class ManifoldError(ReadworthyError):
    """Manifold answered, but not with what its API describes."""


class Item(msgspec.Struct, rename="camel", kw_only=True):
    id: Id
    created_time: float | None = None  # milliseconds, like all its times


class Answer(Item, kw_only=True):
    text: str
    resolution_probability: Price | None = None


class Market(Item, kw_only=True):
    question: str
    outcome_type: str
    url: str | None = None
    creator_id: str | None = None
    description: Any = None
    text_description: str | None = None
    close_time: float | None = None
    answers: list[Answer] | None = None
    should_answers_sum_to_one: bool | None = None
    probability: Price | None = None
    resolution: str | None = None
    resolution_time: float | None = None
    resolution_probability: Price | None = None
    resolutions: dict[str, Annotated[float, msgspec.Meta(ge=0, le=100)]] | None = None


class MarketComment(Item, kw_only=True):
    user_id: Id
    user_username: str | None = None
    content: Any = None
    text: str | None = None  # older comments
    likes: Votes | None = None
    dislikes: Votes | None = None
    reply_to_comment_id: Id | None = None
    hidden: bool | None = None
    deleted: bool | None = None


class Bet(Item, kw_only=True):
    user_id: Id
    prob_before: Price | None = None
    prob_after: Price | None = None
    outcome: str | None = None
    answer_id: str | None = None
    reply_to_comment_id: Id | None = None
    is_redemption: bool | None = None
    is_api: bool | None = None


Listed = TypeVar("Listed", bound=Item)


class _TemporaryError(Exception):
    def __init__(self, cause: object, retry_after: str = "") -> None:
        super().__init__(cause)
        self.seconds = min(float(retry_after), LONGEST_WAIT_SECONDS) if retry_after.isdecimal() else 0


class Manifold:
    def __init__(self, client: httpx.Client) -> None:
        self._client = client
        self._next_request = 0.0

    def market(self, slug: str) -> Market:
        return self._get(f"slug/{slug}", {}, Market)

    def comments(self, market: Market) -> list[MarketComment]:
        # Oldest first, so that a comment posted meanwhile does not shift the pages.
        return self._pages("comments", market, list[MarketComment], lambda page, _: {"order": "oldest", "page": page})

    def bets(self, market: Market) -> list[Bet]:
        """Oldest first."""
        return self._pages("bets", market, list[Bet], lambda _, last: {"before": last} if last else {})[::-1]

    def _pages(
        self, path: str, market: Market, shape: type[list[Listed]], place: Callable[[int, str | None], dict[str, Any]]
    ) -> list[Listed]:
        found: dict[str, Listed] = {}
        last = None
        for page in range(limits.MARKET_ROWS // PAGE_SIZE):
            items = self._get(path, {"contractId": market.id, "limit": PAGE_SIZE, **place(page, last)}, shape)
            # A page may be short because the service filtered it, so only an empty one is the end.
            if not items:
                return list(found.values())
            if all(item.id in found for item in items):
                raise ManifoldError(f"Manifold sent the same page of {path} twice; try again later")
            found |= {item.id: item for item in items}
            last = items[-1].id
        raise ManifoldError(f"this market has more than {limits.MARKET_ROWS:,} {path}; import a dump of it as files")

    def _get(self, path: str, query: dict[str, Any], shape: type[T]) -> T:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_TemporaryError),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_wait,
            reraise=True,
        )
        try:
            return msgspec.convert(retrying(self._request, path, query), shape)
        except _TemporaryError as error:
            raise UnavailableError(f"Manifold failed {ATTEMPTS} times ({error}); try again later") from error
        except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
            raise ManifoldError(f"Manifold's {path} has an unknown shape ({error}); upgrade Readworthy") from error

    def _request(self, path: str, query: dict[str, Any]) -> Any:
        time.sleep(max(0, self._next_request - time.monotonic()))
        self._next_request = time.monotonic() + SECONDS_BETWEEN_REQUESTS
        body = bytearray()
        try:
            with self._client.stream("GET", path, params=query) as reply:
                _check_status(reply, path)
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > limits.UPLOAD_BYTES:
                        raise ManifoldError(f"Manifold's {path} is too large; check READWORTHY_MANIFOLD_URL")
            return json.loads(body)  # unlike msgspec, it takes the half emojis that JavaScript leaves in cut text
        except (httpx.RequestError, ValueError) as error:
            raise _TemporaryError(f"{type(error).__name__}: {error}") from error


def _check_status(reply: httpx.Response, path: str) -> None:
    status = reply.status_code
    if status in (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.REQUEST_TIMEOUT) or reply.is_server_error:
        raise _TemporaryError(f"status {status}", reply.headers.get("Retry-After", ""))
    if status == httpx.codes.NOT_FOUND:
        raise NotFoundError(f"Manifold has no {path}; the slug is the last part of a public market's address")
    if not reply.is_success:
        raise ManifoldError(f"Manifold refused {path} with status {status}; check READWORTHY_MANIFOLD_URL")


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.seconds if isinstance(error, _TemporaryError) else 0
    return max(asked, tenacity.wait_exponential(multiplier=FIRST_WAIT_SECONDS)(state))
