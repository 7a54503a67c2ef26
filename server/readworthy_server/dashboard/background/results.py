"""The shapes of the stored reports. Pages import these without the libraries that make them."""

from dataclasses import dataclass
from typing import Any

MIN_THREADS = 4
MARGIN_POINTS = 10
FALSE_DISCOVERY_RATE = 0.05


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
    """The analysis of one score or contrast: the engine's Coverage and its significant Findings, as JSON."""

    coverage: dict[str, Any]
    findings: list[dict[str, Any]]

    @property
    def headlines(self) -> list[dict[str, Any]]:
        """Strongest first, without those that only repeat a stronger one."""
        return [finding for finding in self.findings if not finding["echo"]]
