"""Write docs/reference.md from the program itself. A test fails when the two differ."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from readworthy_server import limits
from readworthy_server.app import create_app
from readworthy_server.cli import main
from readworthy_server.settings import PREFIX, Settings

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"


def commands(group: click.Group, parent: click.Context) -> Iterator[str]:
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        assert command
        context = click.Context(command, parent, name, terminal_width=100)
        yield f"### {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
        if isinstance(command, click.Group):
            yield from commands(command, context)


def settings() -> Iterator[str]:
    yield "| Variable | Default | Meaning |\n| --- | --- | --- |"
    for name, field in Settings.model_fields.items():
        default = (
            "the user's data folder" if field.default_factory else f"`{field.default}`".lower().replace("`none`", "")
        )
        yield f"| `{PREFIX}{name.upper()}` | {default} | {field.description} |"


def endpoints() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as home:
        spec = create_app(Settings(home=Path(home))).spec
    assert isinstance(spec, dict)
    yield "| Request | Token | Purpose |\n| --- | --- | --- |"
    for path, operations in sorted(spec["paths"].items()):
        for method, operation in operations.items():
            role = "admin" if "/admin/" in path or path == "/metrics" else "reader"
            token = role if operation.get("security") else "none"
            yield f"| `{method.upper()} {path}` | {token} | {operation['summary']} |"


def size_limits() -> Iterator[str]:
    yield "| Limit | At most | Past it |\n| --- | --- | --- |"
    defaults = Settings.model_fields
    for what, most, refusal in (
        ("API request", f"{limits.REQUEST_BYTES // limits.MEBIBYTE} MiB, not compressed", "413, 415"),
        ("Commas and opening brackets in a request", f"{limits.REQUEST_VALUES:,}", "413"),
        ("JSON nesting", "Python's recursion limit, about 1,000 levels", "400"),
        ("Reply nesting", "no limit", ""),
        ("Comments in a request's thread", f"{limits.THREAD_COMMENTS:,}", "422"),
        ("Comment", f"{limits.COMMENT_CHARACTERS:,} characters", "422"),
        ("Article or question text", f"{limits.ARTICLE_CHARACTERS:,} characters", "422"),
        ("Title", f"{limits.TITLE_CHARACTERS:,} characters", "422"),
        ("Address", f"{limits.URL_CHARACTERS:,} characters", "422"),
        ("Id or name", f"{limits.NAME_CHARACTERS:,} characters", "422"),
        ("Votes on a comment", f"{limits.VOTES:,}", "422"),
        ("Options of a question", f"{limits.QUESTION_OPTIONS:,}", "422"),
        ("Events in a request", f"{limits.REQUEST_EVENTS:,}", "422"),
        ("Forecasts by a reader on one question", f"{limits.READER_FORECASTS:,}", "the event is rejected"),
        ("Readings by a reader on one question", f"{limits.READER_READINGS:,}", "no more are kept"),
        ("Requests by a reader", f"{defaults['requests_per_minute'].default:,} a minute (a setting)", "429"),
        (
            "Comments, events or kilobytes from a reader",
            f"{defaults['comments_per_minute'].default:,} a minute (a setting)",
            "429",
        ),
        ("Pairing attempts from an address", f"{limits.PAIRINGS_PER_MINUTE} a minute", "429"),
        ("Dashboard upload", f"{limits.UPLOAD_BYTES // limits.MEBIBYTE} MiB", "413"),
        ("Row of a file", f"{limits.ROW_BYTES // limits.MEBIBYTE} MiB", "an error that names the row"),
        ("Columns of a file", f"{limits.ROW_FIELDS:,}", "an error that names the row"),
        ("File that is one JSON array", f"{limits.REQUEST_BYTES // limits.MEBIBYTE} MiB", "an error"),
        ("Comments or bets of a market", f"{limits.MARKET_ROWS:,}", "an error"),
        ("Decompressed size of a file", f"{limits.DECOMPRESSION_RATIO} times its own", "an error that names the file"),
    ):
        yield f"| {what} | {most} | {refusal} |"


def reference() -> str:
    lines = [
        "# Reference\n\nWritten from the program by `scripts/write_reference.py`.",
        "\n## Settings\n\nEach is an environment variable.\n",
        *settings(),
        "\n## Limits\n\nFiles meet the same limits on lengths and votes as requests do.\n",
        *size_limits(),
        "\n## Endpoints\n\n[HTTP API](api.md) shows them in use.\n",
        *endpoints(),
        "\n## Commands\n",
        *commands(main, click.Context(main, info_name="readworthy", **main.context_settings)),
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
