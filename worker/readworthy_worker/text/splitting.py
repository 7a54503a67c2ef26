"""Split a chunk (text between spaces) into tokens. Repeats are possessive or bounded, so time is linear."""

import html
import re
from collections.abc import Iterator
from enum import IntEnum

from readworthy_worker.text.structure import BREAK, CODE

MAX_TOKEN_LENGTH = 40


class Kind(IntEnum):
    WORD = 0
    NUMBER = 1
    LINK = 2
    CODE = 3
    STOP = 4
    QUESTION = 5
    EXCLAMATION = 6
    BREAK = 7
    OTHER = 8


# Zero-width marks, soft hyphens and lone surrogates would hide a word from the lexicon, or cannot be encoded.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufe0f\ufeff]")
_PLAIN_PUNCTUATION = str.maketrans(
    {"’": "'", "‘": "'", "´": "'", "`": "'", "“": '"', "”": '"', "…": "...", "。": ".", "？": "?", "！": "!"}
)
_ABBREVIATIONS = frozenset(("Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Jr", "Sr", "Inc", "vs", "etc", "cf", "approx"))
_LINK_TAIL = r"""(?:[.,;:!?'*]*+(?:[^\s<>()\[\]".,;:!?'*]++|\([^\s()]*+\)))*+"""
_TOKEN = re.compile(
    rf"""
      (?P<link> (?:(?i:https?://)(?:www\.)?+|www\.) (?P<host>[\w-]++(?:\.[\w-]++)*+) {_LINK_TAIL} )
    | (?P<site> (?<![\w.@-]) (?P<domain>(?:[a-zA-Z0-9-]++\.){{1,4}}(?:com|org|net|edu|gov|io|co\.uk)) (?![\w@-])
                (?:/{_LINK_TAIL})?+ )
    | (?P<number> \d++(?:[.,:/]\d++){{0,8}}+ (?:st|nd|rd|th|s|[kKmM])?+ (?![^\W_]) )
    | (?P<word> (?:[A-Za-z]\.){{2,8}}+ (?![^\W_])
              | (?:{"|".join(sorted(_ABBREVIATIONS))}|Ph\.D)\.(?!\.)
              | [^\W_]++ (?:['&-][^\W_]++)*+ )
    | (?P<ending> [.?!]++ )
    | (?P<face> [:;]-?[()DPp](?!\w) )
    | (?P<mark> [\s\S] ) (?P=mark)*+
    """,
    re.VERBOSE,
)
_MARKERS = {BREAK: ("<break>", Kind.BREAK), CODE: ("<code>", Kind.CODE)}
_EMPHASIS = "*_\\~^"


def easy_cut(chunk: str) -> int:
    """Where a mark at either end comes off without a look at the patterns, as it does in most chunks; otherwise 0."""
    if chunk[0] in '("“' and chunk[1:2].isalpha():
        return 1
    rest, mark = chunk[:-1], chunk[-1]
    if rest.isalpha():
        return -1 if mark in ',?!:;)"”' or (mark == "." and rest not in _ABBREVIATIONS) else 0
    return -1 if mark in ',"”' and rest.endswith((".", "?", "!", ")")) else 0


def split(chunk: str) -> Iterator[tuple[str, Kind]]:
    """Each token's text and kind. A link's text is its host, and a run of one mark counts once."""
    if chunk in _MARKERS:
        yield _MARKERS[chunk]
        return
    if "&" in chunk and ";" in chunk and len(chunk) < 1000:  # `unescape` raises on thousands of digits
        chunk = html.unescape(chunk)
    if not (chunk.isascii() and chunk.isprintable()):
        chunk = _INVISIBLE.sub("", chunk).translate(_PLAIN_PUNCTUATION)

    for token in _TOKEN.finditer(chunk):
        match token.lastgroup:
            case "word":
                yield token[0][:MAX_TOKEN_LENGTH], Kind.WORD
            case "ending":
                yield _ending(token[0])
            case "mark":
                if token["mark"] not in _EMPHASIS and not token["mark"].isspace():
                    yield token["mark"], Kind.OTHER
            case "number":
                yield token[0][:MAX_TOKEN_LENGTH], Kind.NUMBER
            case "face":
                yield token[0], Kind.OTHER
            case _:
                yield (token["host"] or token["domain"]).lower()[-MAX_TOKEN_LENGTH:], Kind.LINK


def _ending(marks: str) -> tuple[str, Kind]:
    if "?" in marks:
        return "?", Kind.QUESTION
    if "!" in marks:
        return "!", Kind.EXCLAMATION
    return "." if marks == "." else "...", Kind.STOP
