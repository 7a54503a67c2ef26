"""The kinds of value that requests hold, with their limits."""

from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from readworthy_server import limits

YEARS = range(1971, 2500)


class Body(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


def _well_formed(value: Any) -> Any:
    """A page can cut an emoji in half, which should not cost the thread its scores."""
    return value.encode(errors="replace").decode() if isinstance(value, str) and not value.isascii() else value


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("give a whole http:// or https:// address")
    return url


def seconds(moment: datetime | None) -> float | None:
    """Unix time, taking UTC where no zone is given. An absurd date is as good as none."""
    if moment is None or moment.year not in YEARS:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def moment(unix: float | None) -> datetime | None:
    return None if unix is None else datetime.fromtimestamp(unix, UTC)


def _plausible(value: datetime) -> datetime:
    if value.year not in YEARS:
        raise ValueError(f"give a date between {YEARS[0]} and {YEARS[-1]}")
    return value


_REPAIR = BeforeValidator(_well_formed)

Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS), _REPAIR]
Id = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS), _REPAIR]
Title = Annotated[str, Field(max_length=limits.TITLE_CHARACTERS), _REPAIR]
CommentText = Annotated[str, Field(max_length=limits.COMMENT_CHARACTERS), _REPAIR]
Article = Annotated[str, Field(max_length=limits.ARTICLE_CHARACTERS), _REPAIR]
Url = Annotated[
    str,
    Field(max_length=limits.URL_CHARACTERS, examples=["https://forum.example/t/1"]),
    _REPAIR,
    AfterValidator(_web_address),
]
Votes = Annotated[int, Field(ge=0, le=limits.VOTES)]
NetVotes = Annotated[int, Field(ge=-limits.VOTES, le=limits.VOTES)]
RowId = Annotated[int, Field(ge=1, le=2**53)]
Date = Annotated[datetime, AfterValidator(_plausible)]
