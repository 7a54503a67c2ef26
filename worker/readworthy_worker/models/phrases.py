"""The plain words for each thing that a model can notice."""

from typing import NamedTuple

from readworthy_worker.models.additive import WORDING
from readworthy_worker.models.head import TEXT, TEXT_LEAD
from readworthy_worker.models.quality import VOTES


class Topic(NamedTuple):
    """Features that a reader would call one thing. The first says which phrase is true of a comment."""

    features: tuple[str, ...]
    high: str
    low: str
    dividing_line: float | None = None  # where the phrases have a fixed meaning; otherwise the typical comment


LENGTH = ("substance", "log_length", "words", "lengthiness", "complexity", "sentences")
OBSERVED = (
    Topic(LENGTH, "detailed", "says little"),
    Topic(("specificity", "informativeness"), "specific", "general"),
    Topic(("topic_words", "topic_share", "article_relevance"), "on topic", "little link to what it answers"),
    Topic(("themes", "thread_relevance"), "takes up the thread’s themes", "apart from the thread’s themes"),
    Topic(("novelty",), "adds something new", "covers the same ground as others"),
    Topic(("has_link", "links"), "cites a source", "cites no source", 0),
    Topic(("has_quote", "quoted_share"), "quotes others", "quotes nobody", 0),
    Topic(("has_code",), "shows code", "shows no code", 0),
    Topic(("numbers",), "gives figures", "gives no figures", 0),
    Topic(("lines",), "set out in paragraphs", "a single paragraph", 1),
    Topic(("questions", "ends_in_question"), "asks questions", "states rather than asks", 0),
    Topic(("exclamations",), "exclaims", "no exclamations", 0),
    Topic(("capitals",), "words in capitals", "no shouting", 0),
    Topic(("profanity",), "swears", "no swearing", 0),
    Topic(("spelling",), "unusual spellings", "standard spelling"),
    Topic(("grade", "reading_ease"), "demanding to read", "easy to read"),
    Topic(("word_length",), "long words", "short words"),
    Topic(("sentence_length",), "long sentences", "short sentences"),
    Topic(("stop_words",), "conversational", "compact"),
    Topic(("sentiment",), "positive in tone", "neutral or critical in tone"),
    Topic(("subjectivity",), "opinionated", "matter-of-fact"),
    Topic(("salad_share",), "jumbled words", "coherent", 0),
    Topic(("filler_share",), "padded with filler", "no filler", 0),
    Topic(("repeated_share",), "repeats itself", "does not repeat itself", 0),
    Topic(("copied_share",), "repeats others", "in its own words", 0),
    Topic(("earlier_share", "earlier", "delay", "timeliness", "parent_earlier"), "posted late", "posted early"),
    Topic(("elder_siblings", "sibling_count"), "behind other answers", "among the first answers"),
    Topic(("audience",), "posted while the thread was busy", "posted while the thread was quiet"),
    Topic(("is_reply", "depth", "lost_parent", "after_parent"), "nested in the thread", "a top-level comment", 0),
    Topic(("parent_descendants",), "in a lively branch", "outside the lively branches"),
    Topic(
        ("replies", "descendants", "descendant_share", "reply_share", "reply_span"),
        "drew replies",
        "drew no replies",
        0,
    ),
    Topic(("op_replied",), "the thread’s starter replied", "no reply from the thread’s starter", 0),
    Topic(("by_op",), "by the thread’s starter", "not by the thread’s starter", 0),
    Topic(("author_comments", "answers_back"), "its writer posts often here", "its writer’s only comment here", 1),
    Topic(("thread_size",), "in a large thread", "in a small thread"),
)
# These have no feature to read: which phrase holds is the sign of the contribution itself.
JUDGED = (
    Topic((TEXT, TEXT_LEAD), "written like comments that draw votes", "written like comments that draw few votes"),
    Topic((VOTES,), "better voted than expected for its place", "less well voted than expected for its place"),
    Topic((WORDING,), "its wording", "its wording"),
)
TOPICS = (*OBSERVED, *JUDGED)
TOPIC_OF = {feature: topic for topic in TOPICS for feature in topic.features}
