"""Cells as people and spreadsheets write them, to values.

Each parser takes a cell that is not null and the user's options. It returns None for "unknown", or raises a ValueError
whose message reads on from the field's name and value.
"""

import json
import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from readworthy_server import limits
from readworthy_server.identity import canonical_site
from readworthy_server.tables.options import ReadOptions
from readworthy_server.tables.times import parse_time

Parser = Callable[[Any, ReadOptions], Any]

_UNKNOWN = frozenset({"", "-", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n"})
_UNKNOWN_NAMES = frozenset({"NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "\\N"})  # narrower: "none" can be a name
_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "x", "1", "1.0", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"), False),
}
_NUMBERS = {
    decimal: (re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?"), mark, group)
    for decimal, mark, group in (("point", ".", ","), ("comma", ",", "."))
}
_PLAIN_NUMBER = re.compile(r"-?\d+(\.(?!\d{3}$)\d+)?")
_NEGATIVE = re.compile(r"\((.+)\)|([^-]+)-")  # as accountants write it
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PYTHON_STRING = re.compile(r"'((?:[^'\\]|\\.)*+)'?" r'|"((?:[^"\\]|\\.)*+)"?')
_PILED_MARKS = re.compile(r"[^\w\s\x00-\x7f]{64}")
_SHORT_TEXT = 1000
_EXACT_FLOATS = 2**53
_LONGEST_NUMBER = 64
_SUM_TOLERANCE = 0.02  # for probabilities that were rounded one by one
_LOST_DIGITS = "is a long number that has lost digits; export that column as text"


def clean_text(text: str) -> str:
    if not text.isascii():
        text = text.encode(errors="replace").decode()  # mends lone surrogates
        if len(text) < _SHORT_TEXT or not _PILED_MARKS.search(text):  # normalising those takes quadratic time
            text = unicodedata.normalize("NFC", text)
    return (text.replace("\0", "") if "\0" in text else text).strip()


def _string(limit: int) -> Parser:
    def parse(value: Any, _: ReadOptions) -> str | None:
        if type(value) is not str:
            if type(value) is list or type(value) is dict:
                raise ValueError("is not text; give a string")
            if value != value:  # NaN, which is how Python writes a missing value
                return None
            value = json.dumps(value).removesuffix(".0")
        if len(value) > limit:
            raise ValueError(f"is longer than the limit of {limit:,} characters; shorten it")
        return clean_text(value) or None

    return parse


comment_text = _string(limits.COMMENT_CHARACTERS)
article = _string(limits.ARTICLE_CHARACTERS)
title = _string(limits.TITLE_CHARACTERS)
url = _string(limits.URL_CHARACTERS)
_canonical_site = lru_cache(maxsize=256)(canonical_site)


def _identifier(limit: int, unknown: frozenset[str] = frozenset()) -> Parser:
    string = _string(limit)

    def parse(value: Any, options: ReadOptions) -> Any:
        if type(value) is str and value.isascii() and value.isalnum() and len(value) <= limit:
            return None if value in unknown else value  # the usual kind, which needs no cleaning
        if type(value) is float and abs(value) >= _EXACT_FLOATS:
            raise ValueError(_LOST_DIGITS)
        if (text := string(value, options)) is None or text in unknown:
            return None
        if "+" in text and _ROUNDED_ID.fullmatch(text):
            raise ValueError(_LOST_DIGITS)
        if not text.isprintable():
            return _CONTROLS.sub("", text) or None  # names are printed, and must not steer a terminal
        # A column of whole numbers with gaps is often written 12.0, which must still match the id 12.
        return text[:-2] if options.untyped and text.endswith(".0") and text[:-2].isdecimal() else text

    return parse


identifier = _identifier(limits.NAME_CHARACTERS)
optional_identifier = _identifier(limits.NAME_CHARACTERS, _UNKNOWN_NAMES)
thread_identifier = _identifier(limits.URL_CHARACTERS)  # often an address


def is_number(value: Any, _: ReadOptions) -> bool:
    return (type(value) is int or type(value) is float) and abs(value) < 2**63 and value % 1 == 0


def site(value: Any, options: ReadOptions) -> str | None:
    name = identifier(value, options)
    return name and _canonical_site(name)


def _is_unknown(value: Any) -> bool:
    return value.strip().lower() in _UNKNOWN if type(value) is str else value != value


def time(value: Any, options: ReadOptions) -> float | None:
    try:
        return parse_time(value.strip() if type(value) is str else value, options.date_order)
    except ValueError:
        if _is_unknown(value):
            return None
        raise


def truth(value: Any, _: ReadOptions) -> bool | None:
    if type(value) is bool:
        return value
    if (found := _TRUTHS.get(str(value).strip().lower())) is None and not _is_unknown(value):
        raise ValueError("is neither true nor false; write true, false, yes, no, 1 or 0")
    return found


def _readings(text: str, decimal: str | None) -> set[float]:
    """Every number that the text can mean, given that its decimal mark may be a point or a comma."""
    if _PLAIN_NUMBER.fullmatch(text) and decimal != "comma":
        return {float(text)}
    text = unicodedata.normalize("NFKC", text).strip().lower().replace("−", "-")
    divisor = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").strip()
    if negative := _NEGATIVE.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    found = set()
    for name, (pattern, mark, group) in _NUMBERS.items():
        if decimal in (None, name) and pattern.fullmatch(text):
            with suppress(ValueError):
                found.add(float(re.sub(f"[{group} '’]", "", text).replace(mark, ".")) / divisor)
    return found


def _number(low: int, high: int, whole: bool, example: str) -> Parser:
    problem = f"is not a {'whole ' * whole}number from {low:,} to {high:,}; write it like {example}, or leave it empty"

    def parse(value: Any, options: ReadOptions) -> float | None:
        if type(value) is str and len(value) < _LONGEST_NUMBER and not value.isdecimal():
            found = _readings(value, options.decimal)
            fitting = [number for number in found if low <= number <= high and not (whole and number % 1)]
            if len(fitting) > 1:
                either = f"{min(fitting):.0f} or {max(fitting):.0f}"
                raise ValueError(f"could be {either}; name the decimal mark with --decimal point or --decimal comma")
            value = fitting[0] if fitting else value
        elif type(value) is str and len(value) < _LONGEST_NUMBER:
            value = int(value)
        if (type(value) is int or type(value) is float) and low <= value <= high and not (whole and value % 1):
            return int(value) if whole else float(value)
        if _is_unknown(value):
            return None
        raise ValueError(problem)

    return parse


count = _number(0, limits.VOTES, whole=True, example="12")
net_score = _number(-limits.VOTES, limits.VOTES, whole=True, example="-3")
stars = _number(1, 5, whole=True, example="4")
mean_stars = _number(1, 5, whole=False, example="3.5")
probability = _number(0, 1, whole=False, example="0.7 or 70%")


def outcome(value: Any, options: ReadOptions) -> str | None:
    """An option's index, in plain digits, or else the word that was written."""
    with suppress(ValueError):
        index = count(value, options)
        # "None" can be an option's name.
        return str(index) if index is not None else "None" if str(value).strip() == "None" else None
    return str(title(value, options))


def _items(value: Any) -> list[Any]:
    """A JSON list, a list as Python prints it, or items between bars, semicolons or commas."""
    if type(value) is not str:
        return value if type(value) is list else [value]
    text = value.strip()
    if text.startswith("[") and text.endswith("]"):
        with suppress(ValueError, RecursionError):
            return list(json.loads(text))
        if text.startswith(("['", '["')):
            return [re.sub(r"\\(.)", r"\1", single or double) for single, double in _PYTHON_STRING.findall(text)]
        text = text[1:-1]
    return text.split(next((mark for mark in "|;" if mark in text), ","))


def _list(item: Parser, fewest: int, most: int, example: str, value: Any, options: ReadOptions) -> list[Any] | None:
    if _is_unknown(value) or not (items := _items(value)):
        return None
    if not fewest <= len(items) <= most:
        raise ValueError(f"must list {fewest} to {most:,} items; write it like {example}")
    try:
        parsed = [None if each is None else item(each, options) for each in items]
    except ValueError as error:
        raise ValueError(f"has an item that {error}") from None
    if None in parsed:
        raise ValueError(f"has an empty item; write it like {example}")
    return parsed


identifiers = partial(_list, identifier, 1, limits.THREAD_COMMENTS, '["a1", "a2"] or a1|a2')
counts = partial(_list, count, 1, limits.THREAD_COMMENTS, "[1, 2]")
option_names = partial(_list, title, 2, limits.QUESTION_OPTIONS, '["red", "blue"] or red|blue')


def probabilities(value: Any, options: ReadOptions) -> list[float] | None:
    """One probability an option. A lone number is that of yes, or of the second of two options."""
    if type(value) is str and value.count(",") == 1 and not re.search(r"[|;\[.]", value):
        value = [value]  # a decimal comma
    found = _list(probability, 1, limits.QUESTION_OPTIONS, "0.7 or [0.2, 0.5, 0.3]", value, options)
    if found and len(found) == 1:
        return yes_or_no(found[0])
    if found and abs(math.fsum(found) - 1) > _SUM_TOLERANCE:
        raise ValueError(f"adds up to {math.fsum(found):.3g}; give one probability an option, adding up to 1")
    return found


def yes_or_no(chance_of_yes: float) -> list[float]:
    return [round(1 - chance_of_yes, 15), chance_of_yes]
