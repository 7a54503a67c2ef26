"""The admin's dashboard: server-rendered pages behind a sign-in, which ask nothing of any other host."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask


def register(app: "Flask") -> None:
    # Imported here so that the child processes under `background` start without the web stack.
    from readworthy_server.dashboard.assembly import assemble

    assemble(app)
