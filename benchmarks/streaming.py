"""CPU time and peak memory of `readworthy score` as files grow, and of `readworthy import`, on any corpus."""

import io
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import cast

import click
import msgspec

from readworthy_server.scoring_files.rows import write_json_lines
from readworthy_server.scoring_files.scoring import score_rows
from readworthy_server.settings import Settings
from readworthy_server.store.database import Store
from readworthy_server.tables.threads import read_comments
from readworthy_worker.models import Model
from readworthy_worker.records import Score, Thread

THREAD_SIZE = 100
# A comment's thread, from its position and the size of the file.
LAYOUTS: dict[str, Callable[[int, int], int]] = {
    "threads in turn": lambda position, _: position // THREAD_SIZE,
    "threads interleaved": lambda position, size: position % max(size // THREAD_SIZE, 1),
    "one thread": lambda _position, _size: 0,
}
# Measured from a small parent, since a child's peak memory starts at that of the process that forked it.
MEASURE = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "readworthy_server", *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def write_comments(path: Path, corpus: Path, size: int, layout: str) -> Path:
    """The corpus's comments, repeated as needed, in new threads."""
    with path.open("wb") as file:
        for position, row in enumerate(islice(cycle(read_comments(corpus)), size)):
            record = {"thread_id": str(LAYOUTS[layout](position, size)), "id": str(position), "text": row.text}
            file.write(msgspec.json.encode(record | {"author": row.author, "time": row.time}) + b"\n")
    return path


def run(home: Path, *words: object) -> tuple[float, float]:
    """CPU seconds and peak megabytes of one command."""
    environment = os.environ | {"READWORTHY_HOME": str(home)}
    done = subprocess.run([sys.executable, "-c", MEASURE, *map(str, words)], env=environment, capture_output=True)
    if done.returncode:
        raise click.ClickException(done.stderr.decode())
    seconds, megabytes = map(float, done.stdout.split())
    return seconds, megabytes


def measure_import(label: str, home: Path, path: Path) -> None:
    """Also the longest that another writer, such as the server, had to wait."""
    finished, waits = threading.Event(), [0.0]

    def write_meanwhile(store: Store) -> None:
        with store:
            while not finished.wait(0.02):
                started = time.perf_counter()
                with store.write():
                    waits.append(time.perf_counter() - started)

    writer = threading.Thread(target=write_meanwhile, args=[Store(Settings(home=home))])
    writer.start()
    try:
        seconds, megabytes = run(home, "import", path)
    finally:
        finished.set()
        writer.join()
    print(f"import, {label}: {seconds:.1f} CPU s, {megabytes:.0f} MB; other writers waited {max(waits):.1f} s")


class Replay:
    """Gives every comment one real score, so that only reading, grouping and writing are timed."""

    version = "starter"

    def __init__(self, score: Score) -> None:
        self._score = score

    def score(self, threads: Sequence[Thread]) -> list[list[Score]]:
        return [[self._score] * len(thread.comments) for thread in threads]


def measure_overhead(corpus: Path) -> None:
    [scored] = score_rows(islice(read_comments(corpus), 1), lambda _site: Model.starter())
    replay, out = cast(Model, Replay(scored.scores[0])), io.BytesIO()
    started = time.process_time()
    write_json_lines(score_rows(read_comments(corpus), lambda _site: replay), out)
    microseconds = (time.process_time() - started) * 1e6 / out.getvalue().count(b"\n")
    print(f"score, reading and writing alone: {microseconds:.1f} µs a comment")


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--comments", default=1_000_000, show_default=True, help="The large file's size; the small has a tenth.")
def main(corpus: Path, comments: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        file, empty_home = folder / "comments.jsonl", folder / "empty"
        measure_overhead(corpus)
        start, _ = run(empty_home, "score", write_comments(file, corpus, 1, "one thread"))
        print(f"score, one comment: {start:.2f} CPU s")
        for layout in LAYOUTS:
            for size in (comments // 10, comments):
                write_comments(file, corpus, size, layout)
                seconds, megabytes = run(empty_home, "score", file, "--format", "jsonl")
                each = (seconds - start) * 1e6 / size
                print(f"score, {size:,} comments, {layout}: {each:.0f} µs a comment, {megabytes:.0f} MB", flush=True)
        measure_import("the corpus", folder / "corpus", corpus)
        measure_import("the corpus again", folder / "corpus", corpus)
        write_comments(file, corpus, comments, "threads in turn")
        measure_import(f"{comments:,} comments", folder / "large", file)


if __name__ == "__main__":
    main()
