"""Simulated threads with labels, made without a store."""

from random import Random

from readworthy_server.labels.votes import vote_labels
from readworthy_server.simulation import ALL_EFFECTS
from readworthy_server.simulation.forum import discuss
from readworthy_worker.records import Label, LabelledThread


def threads(count, site="cycling.example", first=0, size=20, votes=False):
    made = [
        discuss(Random(f"{site} {number}"), site, number, 1.7e9, size, 30, ALL_EFFECTS).thread
        for number in range(first, first + count)
    ]
    for comment in (comment for thread in made for comment in thread.comments if not votes):
        comment.likes = comment.dislikes = None
    return made


def voted(count, site="cycling.example", first=0):
    return [
        LabelledThread(thread, vote_labels(thread.comments), f"{site} {thread.thread_id}")
        for thread in threads(count, site, first, votes=True)
    ]


def judged(count, judge, site="cycling.example", first=0, target="rating"):
    """Threads whose every comment has the label `judge(text)`."""
    return [
        LabelledThread(
            thread,
            {target: {place: Label(judge(comment.text.lower())) for place, comment in enumerate(thread.comments)}},
            f"{site} {thread.thread_id}",
        )
        for thread in threads(count, site, first)
    ]


def liking(word):
    return lambda text: 5 if word in text else 2


def favour(model, word, score="quality"):
    """How much higher unseen comments score if they hold the word."""
    unseen = threads(15, first=1000)
    rows = [
        (word in comment.text.lower(), getattr(scored, score))
        for thread, scores in zip(unseen, model.score(unseen), strict=True)
        for comment, scored in zip(thread.comments, scores, strict=True)
    ]
    with_word, without = ([value for has, value in rows if has == side] for side in (True, False))
    return sum(with_word) / len(with_word) - sum(without) / len(without)
