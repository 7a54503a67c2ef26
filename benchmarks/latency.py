"""One unseen thread from POST to its last score, on an empty database and on a full one, and the writer's ceiling.

python -m benchmarks.latency CORPUS [--stored 1000000] [--broker redis://...]
"""

import itertools
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import click
import msgspec

from benchmarks.serving import Client, serving
from benchmarks.stock_recipe import stock_rate
from benchmarks.traffic import Page, pages
from readworthy_server.settings import Settings
from readworthy_server.store import readers, snapshots
from readworthy_server.store.database import Store
from readworthy_server.tables.threads import read_threads
from readworthy_worker.models import Model
from readworthy_worker.records import STARTER_VERSION, Thread

SIZES = (10, 500, 5000)
REPEATS = 15


def fill(home: Path, threads: list[Thread], comments: int) -> float:
    """Store pages and their scores as the API and the recorder do. Gives comments a second."""
    scores = [msgspec.json.encode(found) for found in Model.starter().score(threads)]
    supply, stored = enumerate(itertools.cycle(zip(threads, scores, strict=True))), 0
    with Store(Settings(home=home)) as store:
        with store.write() as db:
            readers.create_token(db, "reader")
        started = time.perf_counter()
        while stored < comments:
            number, (thread, scored) = next(supply)
            key = snapshots.submit(store, "secret", replace(thread, thread_id=str(number)), None, reader=1)
            with store.write() as db:
                snapshots.record_scores(
                    db, snapshots.find(db, "secret", key).id, STARTER_VERSION, STARTER_VERSION, scored
                )
            stored += len(thread.comments)
        return stored / (time.perf_counter() - started)


def seconds_to_scores(client: Client, page: Page, name: str) -> float:
    body, started = page.named(name), time.perf_counter()
    if not client.score(body):
        raise click.ClickException(f"the server answered {client.answers[-1][0]}")
    return time.perf_counter() - started


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--stored", default=1_000_000, show_default=True, help="Comments in the full database.")
@click.option("--broker", help="The URL of a Redis of your own, without a database number.")
def main(corpus: Path, stored: int, broker: str | None) -> None:
    threads = read_threads(corpus)
    stock = stock_rate(threads)
    with tempfile.TemporaryDirectory() as folder:
        ceiling = fill(Path(folder, "full"), threads, stored)
        print(f"The writer alone: {ceiling:,.0f} comments a second, {ceiling / stock:.0f} times stock's {stock:.0f}")
        with (
            serving(Path(folder, "empty"), broker_url=broker and f"{broker}/0") as empty,
            serving(Path(folder, "full"), broker_url=broker and f"{broker}/1") as full,
        ):
            print("comments  first ms  median ms  of stock's time  full / empty")
            for size in SIZES:
                timings = [
                    [seconds_to_scores(server.client(), page, f"{size}-{number}") for server in (empty, full)]
                    for number, page in enumerate(pages(threads, size)[:REPEATS])
                ]
                on_empty, on_full = map(statistics.median, zip(*timings, strict=True))
                first, share, growth = timings[0][0], on_empty * stock / size, on_full / on_empty
                print(f"{size:8}  {first * 1000:8.0f}  {on_empty * 1000:9.0f}  {share:15.2f}  {growth:12.2f}")


if __name__ == "__main__":
    main()
