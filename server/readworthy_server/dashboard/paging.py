"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from flask import request
from sqlite_utils import Database

PAGE_SIZE = 50
PAST_EVERY_ROW = 2**63 - 1

Item = TypeVar("Item")


@dataclass(slots=True)
class Page(Generic[Item]):
    items: Sequence[Item]
    links: dict[str, str]  # addresses of other pages, by label


def this_page(**changes: object) -> str:
    """The current address with some arguments changed, or dropped where they are None."""
    arguments = {name: value for name, value in {**request.args, **changes}.items() if value not in (None, "")}
    return f"{request.path}?{urlencode(arguments)}".removesuffix("?")


def cursor() -> int:
    """The row id below which this page starts."""
    return min(max(request.args.get("before", PAST_EVERY_ROW, type=int), 0), PAST_EVERY_ROW)


def newest_first(db: Database, query: str, **parameters: object) -> Page[dict[str, Any]]:
    """A page of a query that selects `id` where it is `< :before`, so that any page costs what the first does."""
    rows = list(db.query(f"{query} order by id desc limit {PAGE_SIZE + 1}", {"before": cursor(), **parameters}))
    links = {"Newest": this_page(before=None)} if "before" in request.args else {}
    if len(rows) > PAGE_SIZE:
        links["Older"] = this_page(before=rows[PAGE_SIZE - 1]["id"])
    return Page(rows[:PAGE_SIZE], links)


def page_of(items: Sequence[Item], size: int = PAGE_SIZE) -> Page[Item]:
    """A page of a list that is already in memory."""
    last = max((len(items) - 1) // size + 1, 1)
    number = min(max(request.args.get("page", 1, type=int), 1), last)
    neighbours = {"Previous": number - 1, "Next": number + 1}
    links = {name: this_page(page=other) for name, other in neighbours.items() if 1 <= other <= last}
    return Page(items[(number - 1) * size : number * size], links)
