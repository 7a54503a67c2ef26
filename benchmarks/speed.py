"""Scoring speed in CPU seconds beside the stock NLTK recipe, with start-up, growth with thread size, and memory.

python -m benchmarks.speed CORPUS [--comments 40000] [--distinct-words 3000000]
"""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean

import click
import msgspec
import psutil

from benchmarks.serving import READWORTHY
from readworthy_server.tables.threads import group_threads, read_comments
from readworthy_worker.features import FAMILIES, Vocabulary, chunked, describe
from readworthy_worker.models import Model
from readworthy_worker.records import Comment, Thread
from readworthy_worker.text.tokenizer import Tokenizer, shared_tokenizer

REPEATS = 3
FIELDS = (*Comment.__slots__, "site", "thread_id", "thread_title", "thread_text", "thread_time")
# Each has made some tokenizer or Markdown pattern go quadratic.
AWKWARD = ("a.", "a-", "1,", "`a ", "[a](", "[", "> ", ">\n", "http://a.b/(", "www.", "_", "&a", "```\n")


def cpu_seconds(work: Callable[[], object]) -> float:
    """The best of a few runs, child processes included."""

    def now() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    runs = []
    for _ in range(REPEATS):
        started = now()
        work()
        runs.append(now() - started)
    return min(runs)


def tokenize(threads: Sequence[Thread], warm: Tokenizer | None = None) -> None:
    tokenizer = warm or Tokenizer()  # with an empty cache, every word's stem, tag and spelling is looked up too
    for chunk in chunked(threads):
        describe(chunk, tokenizer)


def all_features(threads: Sequence[Thread], vocabularies: Sequence[Vocabulary]) -> None:
    tokenizer = Tokenizer()
    for chunk in chunked(threads):
        batch = describe(chunk, tokenizer)
        _ = batch.dense, batch.english, [vocabulary.transform(batch) for vocabulary in vocabularies]


def command_seconds(*words: str, rows: Sequence[object] = ()) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "comments.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(rows))
        environment = os.environ | {"READWORTHY_HOME": f"{folder}/home"}
        run = partial(subprocess.run, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
        return cpu_seconds(lambda: run([*READWORTHY, *words]))


def thread_size_ratio(model: Model, threads: Sequence[Thread]) -> float:
    """The cost of one thread of 10,000 comments over the mean cost of its tenths, each as a thread of its own."""
    comments = list(islice(cycle(comment for thread in threads for comment in thread.comments), 10_000))

    def seconds(part: list[Comment]) -> float:
        random = Random(0)  # half reply to an earlier comment
        linked = [replace(c, id=str(n), parent_id=str(random.randint(-n, n))) for n, c in enumerate(part)]
        return cpu_seconds(partial(model.score, [replace(threads[0], comments=linked)]))

    return seconds(comments) / fmean(seconds(comments[first::10]) for first in range(10))


def peak_megabytes(words: int) -> float:
    """Run in a new process: score so many words that never repeat."""
    import readworthy_worker.tasks.scoring  # noqa: F401  (a worker holds Celery too)

    model, random, peak = Model.starter(), Random(0), 0
    letters = str.maketrans("0123456789", "ghijklmnop")
    for _ in range(words // 20_000):
        texts = (random.randbytes(200).hex(" ", 5).translate(letters) for _ in range(500))
        model.score([Thread([Comment(str(number), f"This is it. {text}") for number, text in enumerate(texts)])])
        peak = max(peak, psutil.Process().memory_info().rss)
    return peak / 1e6


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--comments", default=40_000, show_default=True, help="How many of the corpus's comments to use.")
@click.option("--distinct-words", default=3_000_000, show_default=True, help="For the test of memory.")
def main(corpus: Path, comments: int, distinct_words: int) -> None:
    from benchmarks.stock_recipe import stock_rate  # not at the top, where the memory test's process would load NLTK

    rows = list(islice(read_comments(corpus), comments))
    threads, model = [thread for thread, _ in group_threads(rows)], Model.starter()
    batches = [describe(chunk) for chunk in chunked(threads)]
    vocabularies = [Vocabulary.fit(family, batches, min_comments=5) for family in FAMILIES]
    del batches
    score = ("score", "comments.jsonl", "--format", "jsonl")
    records = [{key: value for key in FIELDS if (value := getattr(row, key)) is not None} for row in rows]
    start_up = command_seconds(*score, rows=records[:1])

    stock = stock_rate(threads)
    print(f"{len(rows):,} comments           µs each   a second   times stock")
    for name, seconds in {
        "stock NLTK recipe": len(rows) / stock,
        "tokenizing, cold": cpu_seconds(lambda: tokenize(threads)),
        "tokenizing, warm": cpu_seconds(lambda: tokenize(threads, shared_tokenizer)),
        "all features, cold": cpu_seconds(lambda: all_features(threads, vocabularies)),
        "scoring in Python, warm": cpu_seconds(lambda: [model.score(chunk) for chunk in chunked(threads)]),
        "readworthy score": command_seconds(*score, rows=records) - start_up,
    }.items():
        rate = len(rows) / seconds
        print(f"{name:24} {1e6 / rate:8.1f} {rate:10,.0f} {rate / stock:13.1f}")

    print(f"Start-up: {start_up:.2f} s to score one comment, {command_seconds('--help'):.2f} s for --help")
    print(f"A 10,000-comment thread costs {thread_size_ratio(model, threads):.1f} times a 1,000-comment one")
    growth = {}
    for piece in AWKWARD:
        short, long = ([Thread([Comment("", piece * (size // len(piece)) + "1a")])] for size in (50_000, 500_000))
        growth[piece] = cpu_seconds(partial(tokenize, long)) / cpu_seconds(partial(tokenize, short))
    worst = max(growth, key=growth.__getitem__)
    print(f"Ten times as much awkward text costs at most {growth[worst]:.1f} times as much ({worst!r} repeated)")
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        peak = fresh.submit(peak_megabytes, distinct_words).result()
    print(f"Memory after {distinct_words:,} distinct words: at most {peak:.0f} MB")


if __name__ == "__main__":
    main()
