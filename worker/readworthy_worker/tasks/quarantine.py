"""Scoring a thread in which some comment makes the engine fail, crash or spin."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from multiprocessing.connection import Connection

from readworthy_worker.records import Comment, Score, Thread

Scorer = Callable[[Thread], list[Score]]

SEARCH_SECONDS = 10


@contextmanager
def cpu_limit(*threads: Thread) -> Iterator[None]:
    """End this process if the block takes many times the CPU that threads of this size need."""
    lengths = [len(thread.text) for thread in threads] + [
        len(comment.text) for thread in threads for comment in thread.comments
    ]
    signal.setitimer(signal.ITIMER_PROF, 1 + len(lengths) / 1_000 + sum(lengths) / 100_000)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def score_around_poison(score: Scorer, thread: Thread) -> list[Score]:
    """Scores for every comment that can have one. The others are flagged `unscorable`."""
    scores = _in_child(score, thread)
    if scores is None:
        harmless = _harmless(score, thread, thread.comments, time.monotonic() + SEARCH_SECONDS)
        scores = _in_child(score, replace(thread, comments=harmless)) or []
    by_id = {found.id: found for found in scores}
    return [by_id.get(comment.id) or Score(comment.id, flags=["unscorable"]) for comment in thread.comments]


def _harmless(score: Scorer, thread: Thread, suspects: list[Comment], deadline: float) -> list[Comment]:
    """Halve a failing list of comments until the culprits stand alone, or time is up."""
    if len(suspects) <= 1 or time.monotonic() > deadline:
        return []
    first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    if _in_child(score, replace(thread, comments=first)) is not None:
        return first + _harmless(score, thread, second, deadline)
    if _in_child(score, replace(thread, comments=second)) is None:
        second = _harmless(score, thread, second, deadline)
    return _harmless(score, thread, first, deadline) + second


def _in_child(score: Scorer, thread: Thread) -> list[Score] | None:
    context = multiprocessing.get_context("fork")  # the child shares the loaded model
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_answer, args=(score, thread, sender))
    child.start()
    sender.close()
    try:
        scores: list[Score] = receiver.recv()
        return scores
    except EOFError:
        return None
    finally:
        receiver.close()
        child.join()


def _answer(score: Scorer, thread: Thread, sender: "Connection[list[Score], None]") -> None:
    with suppress(Exception), cpu_limit(thread):  # silence is the answer; the error's text could quote the comment
        sender.send(score(thread))
