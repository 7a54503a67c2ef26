"""Many readers at once, sending unseen threads and rating them, with a retrain in the middle.

python -m benchmarks.load CORPUS [--broker redis://...] [--flood]
"""

import itertools
import json
import statistics
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.serving import Client, Server, serving
from benchmarks.stock_recipe import stock_rate
from benchmarks.traffic import Page, pages
from readworthy_server.tables.threads import read_threads

RATINGS_PER_THREAD = 2
SAMPLES = 10


class Crowd:
    def __init__(self, supply: list[Page]) -> None:
        self.supply = supply
        self.numbers = itertools.count()
        self.stop = threading.Event()
        self.scored: list[tuple[int, float]] = []  # comments, and seconds from sending to scores

    def next_page(self) -> tuple[int, Page]:
        number = next(self.numbers)
        return number, self.supply[number % len(self.supply)]

    def read(self, client: Client) -> None:
        while not self.stop.is_set():
            number, page = self.next_page()
            started = time.perf_counter()
            if not (key := client.score(page.named(str(number)))):
                self.stop.wait(1)
                continue
            self.scored.append((len(page.comment_ids), time.perf_counter() - started))
            events = [
                {"id": f"{number}-{name}", "type": "rating", "thread": key, "comment_id": name, "stars": 1 + number % 5}
                for name in page.comment_ids[:RATINGS_PER_THREAD]
            ]
            client.call("POST", "/events", json.dumps({"events": events}).encode())

    def flood(self, client: Client) -> None:
        """Send without waiting for scores, and take no notice of refusals."""
        while not self.stop.is_set():
            number, page = self.next_page()
            client.call("POST", "/threads", page.named(str(number)))


def watch(server: Server, crowd: Crowd, seconds: float) -> None:
    admin, roles, job, before = server.client("admin"), server.roles(), None, 0
    print("seconds  comments/s  retrain  ", *(f"{role + ' MB':>12}" for role in roles))
    for sample in range(1, SAMPLES + 1):
        if sample == SAMPLES // 2 + 1:
            job = admin.call("POST", "/admin/retrain")[1].id
        time.sleep(seconds / SAMPLES)
        state = admin.call("GET", f"/admin/jobs/{job}")[1].state if job else ""
        total = sum(count for count, _ in crowd.scored)
        memory = (f"{process.memory_info().rss / 1e6:12.0f}" for process in roles.values())
        print(
            f"{seconds * sample / SAMPLES:7.0f}  {(total - before) * SAMPLES / seconds:10,.0f}  {state:9}",
            *memory,
            flush=True,
        )
        before = total
    print("CPU seconds:", {role: round(sum(process.cpu_times()[:2])) for role, process in roles.items()})


def summary(clients: list[Client]) -> str:
    statuses, seconds = zip(*(answer for client in clients for answer in client.answers), strict=True)
    return f"{dict(Counter(statuses))}; median answer {statistics.median(seconds):.3f} s, slowest {max(seconds):.2f} s"


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--readers", default=100, show_default=True)
@click.option("--seconds", default=300.0, show_default=True)
@click.option("--broker", help="The URL of a Redis of your own.")
@click.option("--flood", is_flag=True, help="Add one reader who floods the server on twenty connections.")
def main(corpus: Path, readers: int, seconds: float, broker: str | None, flood: bool) -> None:
    threads = read_threads(corpus)
    stock, crowd = stock_rate(threads), Crowd(pages(threads))
    del threads
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder), broker_url=broker) as server:
        clients = [server.client() for _ in range(readers)]
        token = server.token()
        flooders = [Client(server.settings.port, token) for _ in range(20 * flood)]
        with ThreadPoolExecutor(readers + len(flooders)) as pool:
            started = time.perf_counter()
            running = [pool.submit(crowd.read, client) for client in clients]
            running += [pool.submit(crowd.flood, client) for client in flooders]
            try:
                watch(server, crowd, seconds)
            finally:
                crowd.stop.set()
        elapsed = time.perf_counter() - started
        for future in running:
            future.result()
    counts, waits = zip(*crowd.scored, strict=True)
    rate = sum(counts) / elapsed
    print(f"{sum(counts):,} comments in {len(counts):,} threads: {rate:,.0f} a second")
    print(f"{rate / stock:.1f} times the stock recipe's {stock:,.0f} a CPU second")
    print(f"Wait for scores: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")
    print("Readers:", summary(clients))
    if flooders:
        print("Flooder:", summary(flooders))


if __name__ == "__main__":
    main()
