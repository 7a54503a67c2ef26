"""The plain words for each thing that a model can notice."""

from typing import Literal, NamedTuple

from readworthy_worker.models.additive import WORDING
from readworthy_worker.models.head import TEXT, TEXT_LEAD
from readworthy_worker.models.quality import VOTES

EFFECTS = (" (a minus)", " (a plus)")


class Topic(NamedTuple):
    """Features that a reader would call one thing. The first of them says which phrase is true of a comment."""

    features: tuple[str, ...]
    high: str
    low: str
    praise: Literal["high", "low"] | None  # the phrase that a reader would take for praise, if either
    dividing_line: float | None = None  # where the phrases have a fixed meaning; otherwise the typical comment

    def phrases(self) -> list[str]:
        """For low and high, each when it lowers and when it raises the score. A surprising effect is spelt out."""
        return [
            phrase if self.praise and (side == self.praise) == raises else phrase + EFFECTS[raises]
            for side, phrase in (("low", self.low), ("high", self.high))
            for raises in (False, True)
        ]


def name_term(term: str, raises: bool) -> str:
    return f"wording such as “{term}”{EFFECTS[raises]}"


_LENGTH = ("substance", "log_length", "words", "lengthiness", "complexity", "sentences")
_DIFFICULTY = ("grade", "reading_ease", "word_length", "sentence_length", "stop_words")
_LATENESS = ("earlier_share", "earlier", "delay", "hours", "timeliness", "parent_earlier")
_REPLIES = ("replies", "descendants", "descendant_share", "reply_share", "reply_span")
OBSERVED = (
    Topic(_LENGTH, "detailed", "little detail", "high"),
    Topic(("specificity", "informativeness"), "specific", "speaks in general terms", "high"),
    Topic(("topic_words", "topic_share", "article_relevance"), "on topic", "loosely tied to the topic", "high"),
    Topic(("themes", "thread_relevance"), "takes up the main themes", "skips the main themes", "high"),
    Topic(("novelty",), "adds something new", "covers familiar ground", "high"),
    Topic(("has_link",), "cites a source", "cites no source", "high", 0),
    Topic(("has_quote",), "quotes what it discusses", "quotes nothing", "high", 0),
    Topic(("quoted_share",), "mostly quotation", "mostly its own words", "low", 0.5),
    Topic(("has_code",), "shows code", "shows no code", "high", 0),
    Topic(("numbers",), "gives figures", "gives no figures", "high", 0),
    Topic(("lines",), "set out in paragraphs", "a single paragraph", None, 1),
    Topic(("questions", "ends_in_question"), "asks questions", "makes statements", None, 0),
    Topic(("exclamations",), "exclaims", "no exclamations", None, 0),
    Topic(("capitals",), "words in capitals", "no words in capitals", None, 0),
    Topic(("profanity",), "swears", "no swearing", "low", 0),
    Topic(("spelling",), "unusual spellings", "standard spelling", "low"),
    Topic(_DIFFICULTY, "formal style", "simple style", None),
    Topic(("sentiment",), "positive tone", "neutral or critical tone", None),
    Topic(("subjectivity",), "gives opinions", "matter-of-fact", None),
    Topic(("salad_share",), "hard to follow", "coherent", "low", 0),
    Topic(("filler_share",), "strays from its point", "keeps to its point", "low", 0),
    Topic(("repeated_share",), "repeats itself", "does not repeat itself", "low", 0),
    Topic(("copied_share",), "repeats others", "in its own words", "low", 0),
    Topic(_LATENESS, "posted late", "posted early", "low"),
    Topic(("elder_siblings", "sibling_count"), "behind other answers", "among the first answers", "low"),
    Topic(("audience",), "posted at a busy time", "posted at a quiet time", "high"),
    Topic(("is_reply", "depth", "lost_parent", "after_parent"), "nested in the thread", "at the top level", "low", 0),
    Topic(("parent_descendants", "parent_obscurity"), "in a lively branch", "outside the lively branches", None),
    Topic(_REPLIES, "drew replies", "drew no replies", "high", 0),
    Topic(("op_replied",), "the thread’s starter replied", "no reply from the thread’s starter", "high", 0),
    Topic(("by_op",), "by the thread’s starter", "not by the thread’s starter", None, 0),
    Topic(("author_comments", "answers_back"), "one of several by its writer", "its writer’s only comment", None, 1),
    Topic(("thread_size",), "in a large thread", "in a small thread", None),
)
# These have no feature to read: which phrase holds is the sign of the contribution itself.
JUDGED = (
    Topic((TEXT, TEXT_LEAD), "reads like a well-voted comment", "reads like a little-voted comment", "high"),
    Topic((VOTES,), "well voted for its place", "few votes for its place", "high"),
    Topic((WORDING,), "its choice of words", "its choice of words", None),
)
TOPIC_OF = {feature: topic for topic in (*OBSERVED, *JUDGED) for feature in topic.features}
