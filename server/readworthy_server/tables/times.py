"""Times as files spell them, to Unix seconds and back. A time without a zone is UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime

LATEST = datetime(9999, 1, 1, tzinfo=UTC).timestamp()

_EARLIEST_COUNT = 1e8  # 1973; a smaller number is a year or a spreadsheet's day number
_MILLISECONDS_FROM = 1e11
_SHORTEST, _LONGEST = 6, 64
_NUMBER = re.compile(r"\d{9,}(\.\d*)?|\d{1,7}(\.\d*)?")  # eight digits are an ISO date
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d:])")
_ZONE_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)", re.IGNORECASE)
_CURE = "write it like 2024-12-13 or 2024-12-13T09:30:00Z"


def format_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


def parse_time(value: object, date_order: str | None = None) -> float:
    if isinstance(value, str) and (value[4:5] == "-" or not _NUMBER.fullmatch(value)):
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            moment = _spelled_out(value, date_order)
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    elif isinstance(value, str | int | float):
        seconds = float(value)
        if not seconds >= _EARLIEST_COUNT:
            raise ValueError(f"is a number, but not Unix time; format the cell as a date, or {_CURE}")
        if seconds >= _MILLISECONDS_FROM:
            seconds /= 1000
    else:
        raise ValueError(f"is not a date; {_CURE}")
    if not 0 <= seconds <= LATEST:
        raise ValueError("is not between the years 1970 and 9998; correct it, or leave it empty")
    return seconds


def _spelled_out(text: str, date_order: str | None) -> datetime:
    if _SHORTEST <= len(text) <= _LONGEST:
        from dateutil import parser  # ISO times, the usual kind, never pay for loading it

        text = _NUMERIC_DATE.sub(lambda date: _year_first(date, date_order), text)
        text = _ZONE_BEFORE_OFFSET.sub("", text)  # dateutil would reverse the sign of GMT+1
        with suppress(parser.ParserError, ArithmeticError):
            # Parts that the text lacks come from the default, so two defaults show whether it lacks any.
            first, second = (
                parser.parse(text, default=default, tzinfos=_zone)
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            )
            if first == second:
                return first
    raise ValueError(f"is not a date; {_CURE}")


def _year_first(date: re.Match[str], date_order: str | None) -> str:
    first, second, year = int(date[1]), int(date[3]), int(date[4])
    if year < 100:
        year += 1900 if year >= 70 else 2000
    if date_order is None:
        if date[2] != "." and first != second and max(first, second) <= 12:
            raise ValueError("could be day first or month first; pass --date-order dmy or --date-order mdy")
        date_order = "mdy" if second > 12 else "dmy"
    day, month = (first, second) if date_order == "dmy" else (second, first)
    if month > 12:
        raise ValueError(f"is not a date, as there is no month {month}; {_CURE}")
    return f"{year}-{month:02}-{day:02}"


def _zone(name: str | None, offset: int | None) -> int:
    if offset is None and name:
        raise ValueError("has a zone name, which can mean several zones; write an offset such as -05:00")
    return offset or 0
