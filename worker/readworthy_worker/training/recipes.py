"""Which features each kind of model sees, and how firmly it is held back. Chosen by cross-validation."""

from dataclasses import replace

from readworthy_worker.features import THREAD_FEATURES
from readworthy_worker.training.fitting import Recipe

# The prior of quality has only these. None of them grows when a comment is repeated, or knows its time or replies.
STYLE = (
    *("specificity", "topic_words", "topic_share", "themes", "novelty", "has_link", "has_quote", "has_code"),
    *("numbers", "questions", "ends_in_question", "exclamations", "capitals", "profanity", "spelling"),
    *("word_length", "sentence_length", "stop_words", "reading_ease", "grade", "sentiment", "subjectivity"),
)
_PRIOR_TERMS = {"ngram": 0.15, "pos": 0.5, "concept": 0.06}
PRIOR = Recipe(("substance", *STYLE), _PRIOR_TERMS, curve_penalty=250, term_penalty=4, view="prose")
PRIORS_FROM_READERS = {
    "readers": replace(PRIOR, curve_penalty=60, term_penalty=0.3),
    # Few terms, so it is safe to look for them in asides too, where a joke or an insult often is.
    "readers’ key terms": Recipe(
        PRIOR.features, {"ngram": 1.0}, curve_penalty=100, term_penalty=1, screen=3, telling_only=True
    ),
}
PRIOR_FROM_LENGTH = Recipe(("substance",))
# The starter model serves sites that it has never seen. Wording and tone do not carry over to them; these do.
_PORTABLE = ("substance", "topic_words", "themes", "has_link", "has_quote", "numbers", "capitals")
PORTABLE = Recipe(_PORTABLE, segments=dict.fromkeys(_PORTABLE, 1))
PORTABLE_TRUST = 0.5  # in all but substance
PORTABLE_SLOT_SLOPE = -0.6  # Stack Exchange hides its replies far more than most sites do
TIMING = ("timeliness", "delay", "earlier", "elder_siblings", "after_parent")

LENGTH = Recipe(("log_length",))
_TEXT = ("log_length", "substance", "complexity", "sentences", "lines", "quoted_share", *STYLE, *THREAD_FEATURES)
_ALL_TERMS = {"ngram": 1.0, "pos": 3.0, "concept": 1.0}
FROM_LABELS = {
    "style": Recipe(_TEXT, curve_penalty=200),
    "wording": Recipe(_TEXT, _ALL_TERMS, curve_penalty=200, term_penalty=2000),
    "close wording": Recipe(_TEXT, _ALL_TERMS, curve_penalty=200, term_penalty=100),
    "key terms": Recipe(_TEXT, {"ngram": 1.0}, curve_penalty=300, term_penalty=30, screen=3.5),
}

STRUCTURE = (
    *("timeliness", "delay", "earlier", "earlier_share", "elder_siblings", "sibling_count", "after_parent", "audience"),
    *("depth", "is_reply", "lost_parent", "parent_earlier", "parent_descendants", "thread_size"),
    *("replies", "descendants", "descendant_share", "reply_share", "reply_span"),
    *("by_op", "op_replied", "author_comments", "answers_back"),
    *("words", "lengthiness", "substance", "lines", "has_link", "questions", "informativeness", "thread_relevance"),
    *("article_relevance", "themes"),
)
