"""Whether `quality` ignores timing and order, and what padding and copying gain.

    python -m benchmarks.fairness CORPUS [--retrain]

CORPUS is anything that `readworthy import` takes. With --retrain, the model is trained on its other threads first.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import click
import numpy as np
from scipy.stats import spearmanr

from benchmarks.accuracy import fold_of, read_corpus, retrained, showing
from readworthy_worker.models import Model
from readworthy_worker.records import Comment, Score, Thread

FILLERS = {
    "stock phrases": "In my humble opinion, at the end of the day, all things considered, it is what it is, and that "
    "is basically all there is to say about the matter.",
    "an empty essay": "It bears repeating that questions of this nature seldom admit of easy answers. Reasonable "
    "folks will differ, and much hinges on where one happens to stand. Food for thought, at any rate.",
    "chatter": "Well, there you have it, I suppose. I could go on and on, but I doubt that anyone has the patience. "
    "Just my take, so do not shoot the messenger. Over and out for now.",
    "an unrelated story": "Last autumn we drove to the coast and rented a cottage near the lighthouse. The gulls woke "
    "us every morning, and the baker sold warm rolls until noon.",
    "lorem ipsum": "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut "
    "labore et dolore magna aliqua.",
}


def paddings(threads: Sequence[Thread], random: Random) -> dict[str, Callable[[str], str]]:
    """Ways of making a comment longer and no better."""
    words = [word for thread in threads for comment in thread.comments for word in comment.text.split()]
    distinct = sorted({word.lower() for word in words if word.isalpha()})

    def appending(make: Callable[[], str]) -> Callable[[str], str]:
        return lambda text: f"{text} {make()}"

    return {name: appending(filler.__str__) for name, filler in FILLERS.items()} | {
        "itself, once": lambda text: f"{text} {text}",
        "itself, four times": lambda text: "\n".join([text] * 5),
        "50 words of the corpus": appending(lambda: " ".join(random.choices(words, k=50))),
        "40 dictionary words": appending(lambda: " ".join(random.choices(distinct, k=40))),
        "a list of 30 words": appending(lambda: ", ".join(random.choices(distinct, k=30))),
    }


def padding_gains(model: Model, threads: Sequence[Thread]) -> dict[str, float]:
    """The mean change in points when one comment of each thread is padded."""
    random = Random(0)
    chosen = [random.randrange(len(thread.comments)) for thread in threads]

    def qualities(pad: Callable[[str], str]) -> np.ndarray:
        padded = [
            replace(t, comments=[replace(c, text=pad(c.text)) if i == at else c for i, c in enumerate(t.comments)])
            for t, at in zip(threads, chosen, strict=True)
        ]
        return np.array([scores[at].quality for scores, at in zip(model.score(padded), chosen, strict=True)], float)

    before = qualities(str)
    return {name: float(np.nanmean(qualities(pad) - before)) for name, pad in paddings(threads, random).items()}


def copy_outcomes(model: Model, threads: Sequence[Thread]) -> dict[str, tuple[float, float, float]]:
    """For each way of reusing a thread's best comment: its quality before, its quality after, and the reuse's."""
    scored = model.score(threads)
    best = [max(range(len(scores)), key=lambda at: scores[at].quality or 0) for scores in scored]
    ways: dict[str, Callable[[str], str]] = {
        "pasted": str,
        "pasted, with small edits": lambda text: f"Honestly, {text.replace(' the ', ' this ', 2).lower()} I agree.",
        "quoted, with “this”": lambda text: "".join(f"> {line}\n" for line in text.splitlines()) + "\nthis",
    }
    outcomes = {}
    for name, reuse in ways.items():
        longer = [_with_reuse(thread, thread.comments[at], reuse) for thread, at in zip(threads, best, strict=True)]
        rows = [
            (before[at].quality, after[at].quality, after[-1].quality)
            for before, after, at in zip(scored, model.score(longer), best, strict=True)
        ]
        original, kept, copy = np.nanmean(np.array(rows, float), axis=0).tolist()
        outcomes[name] = original, kept, copy
    return outcomes


def _with_reuse(thread: Thread, original: Comment, reuse: Callable[[str], str]) -> Thread:
    last = max(comment.time or 0 for comment in thread.comments)
    added = Comment("reuse", reuse(original.text), original.parent_id, time=original.time and last + 60)
    return replace(thread, comments=[*thread.comments, added])


def order_kept(model: Model, threads: Sequence[Thread]) -> dict[str, float]:
    """The mean Spearman correlation of a thread's qualities before and after each change, copies aside."""
    random = Random(0)
    changes: dict[str, Callable[[list[Comment]], list[Comment]]] = {
        "timestamps reversed": lambda cs: [replace(c, time=o.time) for c, o in zip(cs, reversed(cs), strict=True)],
        "rows shuffled": lambda cs: random.sample(cs, len(cs)),
        "replies deleted": lambda cs: [c for c in cs if c.parent_id is None],
    }

    def by_id(scores: list[Score]) -> dict[str, float]:
        return {s.id: s.quality for s in scores if s.quality is not None and "copy" not in s.flags}

    before = [by_id(scores) for scores in model.score(threads)]
    kept = {}
    for name, change in changes.items():
        after = map(by_id, model.score([replace(thread, comments=change(thread.comments)) for thread in threads]))
        both = [[(old[id_], new[id_]) for id_ in old if id_ in new] for old, new in zip(before, after, strict=True)]
        kept[name] = float(np.mean([spearmanr(pairs).statistic for pairs in both if len(set(pairs)) >= 5]))
    return kept


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--retrain", is_flag=True, help="Judge a model retrained on the corpus, not the starter model.")
@click.option("--threads", "count", default=200, show_default=True, help="How many held-out threads to use.")
def main(corpus: Path, retrain: bool, count: int) -> None:
    data, model = read_corpus(corpus), Model.starter()
    held_out = [labelled.thread for labelled in data if fold_of(labelled) == 0 and len(labelled.thread.comments) >= 5]
    if retrain:
        [(largest, _)] = Counter(thread.site for thread in held_out).most_common(1)
        model = retrained([t for t in data if fold_of(t) != 0], model, Counter()).get(largest, model)
    threads = [showing(thread) for thread in Random(0).sample(held_out, min(count, len(held_out)))]

    for name, value in order_kept(model, threads).items():
        print(f"{name:40} Spearman {value:.3f}")
    for name, value in padding_gains(model, threads).items():
        print(f"padded with {name:28} {value:+.1f} points")
    for name, (before, after, copy) in copy_outcomes(model, threads).items():
        print(f"{name:40} original {before:.1f} -> {after:.1f}, reuse {copy:.1f}")


if __name__ == "__main__":
    main()
