"""Reading a form's fields, with errors that name the field."""

from contextlib import suppress
from datetime import datetime

from flask import request

from readworthy_server import limits
from readworthy_server.api.fields import YEARS, seconds
from readworthy_server.errors import ReadworthyError
from readworthy_server.identity import canonical_site


class FieldError(ReadworthyError):
    """A field holds something that cannot be used."""

    status = 422


def text(name: str, limit: int, required: bool = False) -> str:
    value = request.form.get(name, "").replace("\r\n", "\n").strip()
    if required and not value:
        raise FieldError(f"the {name} field is empty; fill it in")
    if len(value) > limit:
        raise FieldError(f"the {name} field has {len(value):,} characters; shorten it to {limit:,}")
    return value


def moment(name: str) -> float | None:
    """A date and time field. Pages show and take UTC."""
    if not (value := request.form.get(name)):
        return None
    with suppress(ValueError):
        if (unix := seconds(datetime.fromisoformat(value))) is not None:
            return unix
    raise FieldError(f"that is not a date between {YEARS[0]} and {YEARS[-1]}; write it as 2026-12-31T18:00")


def choice(name: str, choices: dict[str, str]) -> str:
    """The tab that the address names, or else the first."""
    chosen = request.args.get(name, "")
    return chosen if chosen in choices else next(iter(choices))


def site() -> str:
    """The site that a page is narrowed to, or nothing for all of them."""
    named = request.values.get("site", "")[: limits.NAME_CHARACTERS].strip()
    return named and canonical_site(named)
