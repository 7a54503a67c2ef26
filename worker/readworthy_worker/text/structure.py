"""Separate a writer's own words from what they quote, their code and their signature."""

import re

BREAK = "\0"  # stands for a line break from here on, as `str.split` would drop a real one
CODE = "`"  # stands for one span or block of code

_LINE_BREAK = f" {BREAK} "
_QUOTE_MARKS = re.compile(r"(?:(?:>|&gt;)(?!!|:[()]|[._]<)\s*+)++")  # not a spoiler or a face such as >_<
_FENCE = re.compile(r"(`{3,}+|~{3,}+)[^`]*+")
_INLINE_CODE = re.compile(r"(?<![\w`])(`{1,3}+)([^`\s][^`]*+)\1(?!`)|`++")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*+)\]\(([^\s()]++(?:\([^\s()]*+\)[^\s()]*+)?+)(?: \"[^\"\[]*+\")?+\)")
_SIGNATURE_RULE = re.compile(r"--|_{10,}+")
_DEVICE_FOOTER = re.compile(r"Sent from my [\w -]{1,60}+\.?")
_SIGNATURE_LINES = 4
_SIGNATURE_LENGTH = 300


def separate(text: str) -> tuple[str, str, int]:
    """The writer's own text, the text that they quote, and how many characters of code there are."""
    if BREAK in text:
        text = text.replace(BREAK, " ")
    if "](" in text:
        text = _MARKDOWN_LINK.sub(_plain_link, text)
    if "\n" not in text and "\r" not in text and "`" not in text and not text.lstrip().startswith((">", "&gt;")):
        return text, "", 0

    own: list[str] = []
    quoted: list[str] = []
    code_length = 0
    fence = ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if fence:
            if line.startswith(fence):
                fence = ""
            else:
                code_length += len(line)
        elif line[0] in ">&" and (marks := _QUOTE_MARKS.match(line)):
            if marks.end() < len(line):
                quoted.append(line[marks.end() :].replace("`", " "))
        elif line[0] in "`~" and (opening := _FENCE.fullmatch(line)):
            fence = opening[1]
            own.append(CODE)
        elif "`" in line:
            code_length += sum(len(code) for _, code in _INLINE_CODE.findall(line))
            own.append(_INLINE_CODE.sub(_code_mark, line))
        else:
            own.append(line)
    return _LINE_BREAK.join(_without_signature(own)), _LINE_BREAK.join(quoted), code_length


def _plain_link(link: re.Match[str]) -> str:
    label, address = link.groups()
    if "://" not in address:
        return label
    return f" {address} " if label.startswith(("http://", "https://", "www.")) else f"{label} {address} "


def _code_mark(span: re.Match[str]) -> str:
    # A backtick without a partner is nearly always typed for an apostrophe.
    return f" {CODE} " if span[2] else "'"


def _without_signature(lines: list[str]) -> list[str]:
    if len(lines) > 1 and _DEVICE_FOOTER.fullmatch(lines[-1]):
        lines = lines[:-1]
    for index in range(max(1, len(lines) - _SIGNATURE_LINES - 1), len(lines)):
        if _SIGNATURE_RULE.fullmatch(lines[index]) and sum(map(len, lines[index + 1 :])) <= _SIGNATURE_LENGTH:
            return lines[:index]
    return lines
