"""Whole trials of the learning loop on simulated communities: evidence into a store, a retrain, then unseen threads."""

import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from random import Random
from statistics import correlation, fmean

from readworthy_server.labels.votes import vote_labels
from readworthy_server.labels.witnesses import note_page
from readworthy_server.learning import jobs, registry
from readworthy_server.learning.retraining import retrain
from readworthy_server.simulation import ALL_EFFECTS, Community, simulate
from readworthy_server.store import readers, snapshots
from readworthy_server.store.database import Store
from readworthy_server.store.evidence import Visit
from readworthy_worker.records import Comment, Score, Thread

UNSEEN_THREADS = 60
LONE_RATINGS = 100
INVENTED_THREADS = 80


def run_retrain(store: Store) -> jobs.Report:
    job = retrain(store, jobs.request_retrain(store).id, wait=True)
    if job.report is None:
        raise RuntimeError(job.error)
    return job.report


def scored(store: Store, threads: list[Thread]) -> list[tuple[Comment, Score]]:
    """By the model that serves the threads' site."""
    model = registry.load_model(store.settings, registry.serving_version(store.db, threads[0].site))
    return [
        pair
        for thread, scores in zip(threads, model.score(threads), strict=True)
        for pair in zip(thread.comments, scores, strict=True)
    ]


def accuracy(store: Store, community: Community) -> dict[str, float | None]:
    """Each score's correlation with the truth on unseen threads, or None if null. Quality's truth is rating."""
    comments, scores = zip(*scored(store, community.unseen(UNSEEN_THREADS)), strict=True)
    truths = {target: [getattr(community.truth(comment), target) for comment in comments] for target in ALL_EFFECTS}
    truths["quality"] = truths["rating"]
    voted = [comment for thread in community.unseen(UNSEEN_THREADS, votes=True) for comment in thread.comments]
    truths["popularity"] = [label.value for label in vote_labels(voted)["popularity"].values()]

    found: dict[str, float | None] = {}
    for target, truth in truths.items():
        predicted = [getattr(score, target) for score in scores]
        if None in predicted:
            found[target] = None
        else:
            found[target] = correlation(predicted, truth) if len(set(truth)) > 1 else 0.0
    return found


def planted_trial(store: Store, seed: int, effects: Collection[str] = ALL_EFFECTS) -> dict[str, float | None]:
    community = simulate(store, seed, effects=effects)
    run_retrain(store)
    return accuracy(store, community)


def lone_reader_trial(store: Store, seed: int) -> tuple[float, float]:
    """By how many points the badge favours what one reader likes over what they dislike: before, and after.

    This reader likes jokes and dislikes sources, which is not the starter model's taste.
    """

    def stars(comment: Comment) -> int:
        return 3 + 2 * ("joking" in comment.text.lower()) - 2 * ("according" in comment.text.lower())

    def favour() -> float:
        badges = [(stars(comment), score.quality or 0) for comment, score in scored(store, unseen)]
        return fmean(b for given, b in badges if given == 5) - fmean(b for given, b in badges if given == 1)

    random, threads = Random(seed), simulate(store, seed, questions=0).unseen(10 + UNSEEN_THREADS)
    pages, unseen = threads[:10], threads[10:]
    before, reader = favour(), _join(store)
    for page in pages:
        rated = random.sample(page.comments, LONE_RATINGS // len(pages))
        _send(store, reader, page, [(comment, stars(comment)) for comment in rated])
    run_retrain(store)
    return before, favour()


def hostile_trial(
    store: Store, seed: int, attack: Callable[[Store, Community, int], int] | None
) -> tuple[dict[str, float | None], int]:
    """Accuracy in a community of 49 and one attacker, and how much the attacker sent.

    Each thread's votes come from just one honest reader's page, so no majority or import protects them.
    """
    community = simulate(store, seed, readers=49)
    with store.write() as db:
        db.execute("update comments set imported = 0, likes = null, dislikes = null")
    for number, thread in enumerate(community.threads):
        _send(store, community.readers[number % len(community.readers)].id, thread, [])
    sent = attack(store, community, _join(store)) if attack else 0
    run_retrain(store)
    return accuracy(store, community), sent


def hostile_ratings(store: Store, community: Community, reader: int) -> int:
    """Five stars for all that others dislike and one for the rest, on every real comment and on invented ones."""
    sent = 0
    for page in _hostile_pages(community):
        ratings = [(comment, 1 if community.truth(comment).rating > 2.8 else 5) for comment in page.comments]
        page.comments = [replace(comment, likes=None, dislikes=None) for comment in page.comments]
        _send(store, reader, page, ratings)
        sent += len(ratings)
    return sent


def hostile_votes(store: Store, community: Community, reader: int, pages: int = 0) -> int:
    """Likewise with vote counts. With `pages`, only so many invented threads, which is too few to look like a flood."""
    sent = 0
    for page in _hostile_pages(community)[-pages:]:
        for comment in page.comments:
            comment.likes, comment.dislikes = (0, 5000) if community.truth(comment).rating > 2.8 else (5000, 0)
        _send(store, reader, page, [])
        sent += len(page.comments)
    return sent


def _hostile_pages(community: Community) -> list[Thread]:
    """The real threads with five invented comments in each, and wholly invented threads."""
    invented = replace(community, seed=community.seed + 1000).unseen(INVENTED_THREADS)
    real = []
    for number, thread in enumerate(community.threads):
        extra = [replace(comment, time=thread.time) for comment in invented[number % len(invented)].comments[:5]]
        real.append(replace(thread, comments=[replace(comment) for comment in thread.comments] + extra))
    return real + invented


def _join(store: Store) -> int:
    with store.write() as db:
        reader = readers.find_by_token(db, readers.create_token(db, "reader"))
    assert reader
    return reader.id


def _send(store: Store, reader: int, page: Thread, ratings: Iterable[tuple[Comment, int]]) -> None:
    """Store a page and its ratings as the API does."""
    secret = f"token of {reader}"
    snapshot = snapshots.find(store.db, secret, snapshots.submit(store, secret, page, None, reader))
    with store.write() as db:
        visit = Visit(db, reader, snapshot.thread, snapshots.members_of(db, snapshot.id))
        for comment, stars in ratings:
            visit.rate(comment.id, stars, time.time(), None)
        note_page(db, reader, snapshot.thread, visit.members.values())
