"""What a comment says in its own prose, and how that bears on what it answers.

Repeats, padding and borrowed passages add nothing here. Nothing depends on a comment's time, position or replies,
except that of two comments which share a passage the later one has borrowed it.
"""

import numpy as np

from readworthy_worker.context.copies import Copies
from readworthy_worker.context.padding import Mentions, backed_words, find_filler, find_salad, without_filler
from readworthy_worker.features import Batch
from readworthy_worker.features.style import text_features
from readworthy_worker.text.arrays import Bools, Floats, Ints, owners, ratio
from readworthy_worker.text.splitting import Kind
from readworthy_worker.text.tokens import Tokens

# Averages that filler would shift. The models get these of the prose alone.
STYLE_OF_PROSE = (
    *("word_length", "sentence_length", "stop_words", "spelling"),
    *("reading_ease", "grade", "sentiment", "subjectivity"),
)
GENERIC_WEIGHT = 0.25  # of a word such as "think", when two texts are compared
MIN_TOPIC_STEMS = 2
THEME_SHARE = 0.08  # of the other top-level comments
THEME_SPECIFICITY = 0.6
WORDS_PER_STEM = 1.5


def find_substance(batch: Batch, copies: Copies) -> tuple[Tokens, dict[str, Floats]]:
    """Each comment's prose without its filler, and the features.

    A feature is NaN where it cannot be known, such as relevance to an article that the page does not have.
    """
    own, dense, count = batch.own, batch.dense, len(batch)
    salad = find_salad(own)
    mentions = Mentions.of(own, ~(salad | copies.borrowed))
    rows, stems, width = mentions.row, mentions.stem, own.words.stem_count
    distinct = np.bincount(rows, minlength=count)

    article = batch.article.stem_counts
    parent, is_reply = batch.parent[rows], batch.parent >= 0
    in_thread = batch.thread[rows] * width + stems
    in_article = _among(in_thread, owners(article.indptr) * width + article.indices)
    in_topic = np.where(parent >= 0, _among(parent * width + stems, rows * width + stems), in_article)
    has_article = np.diff(article.indptr)[batch.thread] >= MIN_TOPIC_STEMS
    has_topic = np.where(is_reply, distinct[batch.parent] >= MIN_TOPIC_STEMS, has_article)

    # The thread's themes come from its top-level comments alone, so that replies change nobody else's score.
    _, theme = np.unique(in_thread, return_inverse=True)
    users = np.bincount(theme, parent < 0)[theme] - (parent < 0)
    opens = ~is_reply & (distinct > 0)
    others = np.bincount(batch.thread, opens)[batch.thread] - opens
    is_theme = users >= np.maximum(THEME_SHARE * others, 1)[rows]
    # A thread has many themes, so vague words match one by luck. They count only where there is no topic to go by.
    is_theme &= (mentions.specificity >= THEME_SPECIFICITY) | ~has_topic[rows]

    filler = find_filler(mentions, in_article | in_topic | is_theme, count)
    said = ~filler[mentions.first]

    def total(per_mention: Floats | Bools) -> Floats:
        return np.bincount(rows, per_mention * said, count).astype(np.float64)

    weight = mentions.specificity + GENERIC_WEIGHT
    kept, specific, mass, on_topic = total(said), total(mentions.specificity), total(weight), total(weight * in_topic)
    words = np.bincount(mentions.sentence_row, backed_words(mentions) * ~filler, count)
    novel = total(weight * ((users == 0) & ~in_article & ~in_topic))
    tokens = np.diff(own.starts)
    last_kind = np.full(count, -1)
    last_kind[tokens > 0] = own.words.kind[own.ids[own.starts[1:][tokens > 0] - 1]]
    prose = without_filler(own, mentions, filler)
    style = text_features(prose, batch.quoted, batch.code_length)
    return prose, {name: style[name] for name in STYLE_OF_PROSE} | {
        "substance": np.log1p((words + WORDS_PER_STEM * (kept + specific)) / 2),  # about the log of honest length
        "specificity": ratio(specific, kept),
        "topic_words": np.where(has_topic, np.log1p(on_topic), np.nan),
        "topic_share": np.where(has_topic, ratio(on_topic, mass), np.nan),
        "themes": np.where(others > 0, np.sqrt(total(mentions.specificity * users) / (others + 1)), np.nan),
        "novelty": np.where(others > 0, ratio(novel, mass), np.nan),
        "has_link": np.sign(dense["links"]),
        "has_quote": np.sign(dense["quoted_words"]),
        "has_code": np.sign(dense["code_length"]),
        "capitals": ratio(dense["uppercase"], dense["words"]),
        "ends_in_question": (last_kind == Kind.QUESTION).astype(np.float64),
        "salad_share": ratio(own.count(salad), tokens),
        "filler_share": np.minimum(
            ratio(np.bincount(mentions.sentence_row, mentions.sentence_words * filler, count), dense["words"]), 1
        ),
        "repeated_share": copies.repeated,
        "copied_share": copies.share,
        "variety": np.diff(prose.stem_counts.indptr).astype(np.float64),
    }


def _among(keys: Ints, ordered: Ints) -> Bools:
    found: Bools = np.append(ordered, -1)[np.searchsorted(ordered, keys)] == keys
    return found
