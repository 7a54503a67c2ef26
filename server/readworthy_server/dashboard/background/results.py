"""The shapes of the stored reports. Pages import these without the libraries that make them."""

from dataclasses import dataclass
from typing import Any

import msgspec

MIN_THREADS = 4
MARGIN_POINTS = 10
FALSE_DISCOVERY_RATE = 0.05
FINDING_COLUMNS = (
    *("target", "family", "feature", "beta", "low", "high", "p", "q"),
    *("comments", "threads", "proxy", "echo", "sentence"),
)


@dataclass(slots=True)
class Sample:
    thread: int
    quality: float
    excerpt: str


@dataclass(slots=True)
class PoorAuthor:
    site: str
    author: str
    comments: int
    threads: int
    quality: float
    low: float  # with `high`, the 95% interval
    high: float
    site_average: float
    q: float
    likes: int | None
    dislikes: int | None
    stars: float | None
    ratings: int
    examples: list[Sample]


@dataclass(slots=True)
class AuthorReport:
    comments: int
    tested: int
    poor: list[PoorAuthor]


@dataclass(slots=True)
class Section:
    """The analysis of one score or contrast: the engine's Coverage and Findings, as JSON."""

    coverage: dict[str, Any]
    headlines: list[dict[str, Any]]  # strongest first, without those that only repeat a stronger one
    rows: (
        msgspec.Raw
    )  # FINDING_COLUMNS of every significant finding; there are thousands, so only an export parses them
