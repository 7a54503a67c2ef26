"""The start page: setting up the extension."""

from flask import Blueprint, render_template

blueprint = Blueprint("start", __name__)


@blueprint.get("/")
def show() -> str:
    return render_template("start.html")
