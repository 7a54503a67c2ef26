"""What goes into the engine and what comes out. Importing this loads nothing heavy."""

from dataclasses import dataclass, field

TARGETS = ("quality", "popularity", "engagement", "editor_pick", "rating", "influence", "benefit")
CONTRASTS = ("rating-influence", "influence-benefit", "rating-benefit")  # differences that the analysis tests
STARTER_VERSION = "starter"


@dataclass(slots=True)
class Comment:
    """One comment. Quoted lines start with `>`, code sits in backticks, and times are Unix seconds."""

    id: str
    text: str
    parent_id: str | None = None
    author: str | None = None
    by_op: bool | None = None
    time: float | None = None
    likes: int | None = None
    dislikes: int | None = None


@dataclass(slots=True)
class Thread:
    """Comments with the article or question that they answer. Context features come from this alone."""

    comments: list[Comment]
    site: str = ""
    thread_id: str = ""
    title: str = ""
    text: str = ""
    time: float | None = None


@dataclass(slots=True)
class Score:
    """What a model predicts for one comment. None means that there is not enough evidence yet."""

    id: str
    quality: float | None = None
    popularity: float | None = None
    engagement: float | None = None
    editor_pick: float | None = None
    rating: float | None = None
    influence: float | None = None
    benefit: float | None = None
    reasons: dict[str, list[str]] = field(default_factory=dict)  # by score: plain words, strongest first
    flags: list[str] = field(default_factory=list)  # hidden_gem, misleading, copy, not_english, unscorable


@dataclass(slots=True)
class Observed:
    """What readers did with one comment: each value with its sample size."""

    rating: float | None = None
    raters: int = 0
    influence: float | None = None
    readers: int = 0
    benefit: float | None = None
    updates: int = 0
    proxy: bool = False  # influence and benefit come from forecasts made after the comment, not from readings


@dataclass(slots=True)
class Label:
    """One measured value, weighted by its sample size."""

    value: float
    weight: float = 1.0
    count: int = 1  # the ratings, readers or updates behind it, before any cap on the weight


@dataclass(slots=True)
class LabelledThread:
    """A thread to learn from. Its comments carry final vote counts only."""

    thread: Thread
    labels: dict[str, dict[int, Label]]  # by score (never quality), then by position in thread.comments
    group: str  # threads that share a group stay in one fold
    proxy: bool = False  # as in Observed


def votes_from(likes: int | None, dislikes: int | None, score: int | None) -> tuple[int | None, int | None]:
    """Likes and dislikes, also for a site that shows only their difference."""
    if likes is not None or score is None:
        return likes, dislikes
    dislikes = max(-score, abs(dislikes or 0))
    return score + dislikes, dislikes
