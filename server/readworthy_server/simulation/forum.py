"""Simulated threads: who writes what and when, and the site's votes, which mostly reward arriving early."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from readworthy_server.simulation.planted import BASELINE, PLANTED, Truth, truth_of
from readworthy_server.simulation.prose import Writer
from readworthy_server.store.readers import DAY
from readworthy_worker.records import Comment, Thread

COMMENTING_SECONDS = 6 * DAY
REPLY_SHARE = 0.35
UPSET_SHARE = 0.1  # of questions, where the less likely outcome happens and sound arguments lose
WORD_SHARE = 0.17  # of comments, for each planted word
RUDE_WORD = "clueless"
RUDE_AUTHORS = 10  # one author in this many is rude by habit


@dataclass(slots=True)
class Discussion:
    """A thread, with what only the simulation knows. The lists follow `thread.comments`."""

    thread: Thread
    opened: float
    outcome: bool
    argues_yes: list[bool]
    truths: list[Truth]


def handle(number: int) -> str:
    return f"simulated-reader-{number + 1}"


def discuss(
    random: Random, site: str, number: int, opened: float, size: int, authors: int, effects: Collection[str]
) -> Discussion:
    """The thread with this number, of about `size` comments."""
    writer = Writer(random, number)
    thread = Thread([], site, f"question-{number + 1}", writer.title(), writer.question(), opened)
    likelier = random.random() < 0.5
    discussion = Discussion(thread, opened, likelier != (random.random() < UPSET_SHARE), [], [])
    count = max(1, round(size * random.uniform(0.6, 1.4)))
    audience = random.lognormvariate(3, 0.4)

    for place, delay in enumerate(sorted(COMMENTING_SECONDS * random.random() ** 2 for _ in range(count))):
        author = random.randrange(authors)
        planted = _planted_words(random, is_rude=author % RUDE_AUTHORS == RUDE_AUTHORS - 1)
        truth = truth_of(planted, effects)
        yes = likelier == (random.random() < truth.benefit)
        parent = random.choice(thread.comments[-6:]) if place and random.random() < REPLY_SHARE else None
        seen_by = audience / (1 + place / 3) * (0.5 if parent else 1)
        appeal = math.exp(0.5 * (truth.rating - BASELINE.rating))
        thread.comments.append(
            Comment(
                id=f"q{number + 1}c{place + 1}",
                text=writer.comment(planted, yes, is_reply=parent is not None),
                parent_id=parent.id if parent else None,
                author=handle(author),
                time=opened + 60 + round(delay),
                likes=_count(random, seen_by * appeal),
                dislikes=_count(random, 0.12 * seen_by / appeal**2),
            )
        )
        discussion.argues_yes.append(yes)
        discussion.truths.append(truth)
    return discussion


def _planted_words(random: Random, is_rude: bool) -> list[str]:
    shares = dict.fromkeys(PLANTED, WORD_SHARE / 2 if is_rude else WORD_SHARE) | {RUDE_WORD: 0.7 if is_rude else 0.03}
    return [word for word, share in shares.items() if random.random() < share]


def _count(random: Random, mean: float) -> int:
    return int(random.gammavariate(5, mean / 5) + random.random())
