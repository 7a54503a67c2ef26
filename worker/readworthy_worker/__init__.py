"""Text to features to scores. No Flask and no database."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from readworthy_worker.records import Comment, Score, Thread

if TYPE_CHECKING:
    from readworthy_worker.models import Model

__all__ = ["Comment", "Score", "Thread", "score"]


def score(
    comments: Iterable[str | Comment], *, title: str = "", text: str = "", model: "Model | None" = None
) -> list[Score]:
    """Score one thread's comments, in the order given. `title` and `text` are those of its article or question.

    A comment given as a string gets its position as its id. The starter model scores unless you pass another.
    """
    if isinstance(comments, str):
        raise TypeError("comments is one string; pass a list, such as [comment]")
    records = [Comment(str(place), item) if isinstance(item, str) else item for place, item in enumerate(comments)]
    if not all(isinstance(record, Comment) for record in records):
        raise TypeError("a comment is neither a string nor a Comment; for a dict, pass Comment(**fields)")
    from readworthy_worker.models import Model  # NumPy and the tables load only when something is scored

    return (model or Model.starter()).score([Thread(records, title=title, text=text)])[0]
