"""Rate limits, so that one reader cannot starve the others."""

from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import SlidingWindowCounterRateLimiter
from werkzeug.exceptions import TooManyRequests

from readworthy_server.limits import PAIRINGS_PER_MINUTE
from readworthy_server.settings import Settings

BYTES_PER_COMMENT = 1000


class Rates:
    def __init__(self, settings: Settings) -> None:
        self._limiter = SlidingWindowCounterRateLimiter(MemoryStorage())
        self._requests = RateLimitItemPerMinute(settings.requests_per_minute)
        self._comments = RateLimitItemPerMinute(settings.comments_per_minute)
        self._pairings = RateLimitItemPerMinute(PAIRINGS_PER_MINUTE)

    def charge_request(self, reader: int, size: int) -> None:
        """A body is charged by its size before it is parsed, so a flood is refused cheaply."""
        self._charge(self._requests, "requests", str(reader), 1)
        self._charge(self._comments, "comments", str(reader), size // BYTES_PER_COMMENT)

    def charge_comments(self, reader: int, count: int, size: int) -> None:
        """The rest of a body's cost, once its comments or events are counted."""
        rest = min(count, self._comments.amount) - size // BYTES_PER_COMMENT
        self._charge(self._comments, "comments", str(reader), rest)

    def charge_pairing(self, address: str) -> None:
        self._charge(self._pairings, "pairing attempts", address, 1)

    def _charge(self, limit: RateLimitItem, what: str, who: str, cost: int) -> None:
        if cost > 0 and not self._limiter.hit(limit, what, who, cost=min(cost, limit.amount)):
            raise TooManyRequests(f"more than {limit.amount:,} {what} a minute; wait and send it again", retry_after=10)
