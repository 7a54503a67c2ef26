"""How numbers, times and names are worded on a page. Each function is a template filter."""

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime

import humanize
from markupsafe import Markup

SCORE_NAMES = {"editor_pick": "editor’s pick"}


def number(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:z,.{digits}f}".replace("-", "−")


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence(message: str) -> Markup:
    """Errors are written for a terminal, to follow "Error: ". On a page they stand alone, with commands as code."""
    first_word = message.partition(" ")[0]
    start = message[:1].upper() if first_word.isalpha() else message[:1]  # a file's name keeps its case
    whole = start + message[1:] + ("" if message.endswith((".", "?", "!")) else ".")
    pieces = re.split(r"`(readworthy [^`]*)`", whole)
    return Markup().join(
        Markup("<code>%s</code>") % piece if index % 2 else piece for index, piece in enumerate(pieces)
    )


def utc(moment: float, pattern: str = "%Y-%m-%d %H:%M UTC") -> str:
    return datetime.fromtimestamp(moment, UTC).strftime(pattern)


def relative(moment: float) -> str:
    ahead = moment - time.time()
    return humanize.naturaltime(abs(ahead), future=ahead > 0)


def score_name(target: str) -> str:
    """A score, or a contrast between two."""
    return " against ".join(SCORE_NAMES.get(name, name) for name in target.split("-"))


def web_address(url: str | None) -> str | None:
    """Addresses come from readers and files, so any other scheme is never a link."""
    return url if url and url.lower().startswith(("http://", "https://")) else None


FILTERS: list[Callable[..., object]] = [number, percent, counted, sentence, utc, relative, score_name, web_address]
