"""Whether the learning loop learns what is there and nothing else, and what it costs.

python -m benchmarks.learning planted | lone | hostile [--seeds 5]
python -m benchmarks.learning corpus CORPUS
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from benchmarks import trials
from benchmarks.serving import READWORTHY
from benchmarks.stock_recipe import stock_rate
from readworthy_server.cli.verdicts import print_verdicts
from readworthy_server.settings import Settings
from readworthy_server.simulation import ALL_EFFECTS, Community
from readworthy_server.store.database import Store
from readworthy_server.tables.threads import read_threads

ATTACKS: list[tuple[str, Callable[[Store, Community, int], int]]] = [
    ("ratings", trials.hostile_ratings),
    ("vote counts", trials.hostile_votes),
    ("vote counts", partial(trials.hostile_votes, pages=15)),
]

seeds_option = click.option("--seeds", default=5, show_default=True, help="How many communities to simulate.")


@contextmanager
def empty_store() -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as folder, Store(Settings(home=Path(folder))) as store:
        yield store


def show(name: str, figures: dict[str, float | None], style: str = ".3f") -> None:
    cells = (f"{target} {'null' if value is None else format(value, style)}" for target, value in figures.items())
    print(f"{name:<44}", "  ".join(cells), flush=True)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@seeds_option
def planted(seeds: int) -> None:
    """Correlation with the planted truth on unseen threads; then with no effect planted on benefit, or on anything."""
    for name, effects in (("all", ALL_EFFECTS), ("no benefit", ("rating", "influence")), ("nothing", ())):
        for seed in range(seeds):
            with empty_store() as store:
                show(f"seed {seed}, planted: {name}", trials.planted_trial(store, seed, effects))


@main.command()
@seeds_option
def lone(seeds: int) -> None:
    """Badge points in favour of a lone reader's taste, before and after their 100 ratings."""
    for seed in range(seeds):
        with empty_store() as store:
            before, after = trials.lone_reader_trial(store, seed)
        show(f"seed {seed}", {"before": before, "after": after}, "+.1f")


@main.command()
@seeds_option
def hostile(seeds: int) -> None:
    """How far one reader among 50 moves each score's accuracy on unseen threads."""
    for seed in range(seeds):
        with empty_store() as store:
            clean, _ = trials.hostile_trial(store, seed, None)
        for name, attack in ATTACKS:
            with empty_store() as store:
                attacked, sent = trials.hostile_trial(store, seed, attack)
            moved: dict[str, float | None] = {key: (attacked[key] or 0) - (clean[key] or 0) for key in clean}
            show(f"seed {seed}, {sent:,} hostile {name}", moved, "+.4f")


@main.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def corpus(folder: Path) -> None:
    """Import and retrain through the command line: the verdicts, and the cost beside the stock recipe's features."""
    with tempfile.TemporaryDirectory() as home:
        _, importing = _measure(home, "import", str(folder))
        job, retraining = _measure(home, "retrain", "--format", "json")
    for site, verdicts in json.loads(job)["report"].items():
        print_verdicts(site, verdicts)

    threads = read_threads(folder)
    stock = sum(len(thread.comments) for thread in threads) / stock_rate(threads)
    total = importing + retraining
    print(f"Import and retrain: {total:.1f} CPU s, {total / stock:.2f} of the stock recipe's {stock:.0f} CPU s")


def _measure(home: str, *words: str) -> tuple[str, float]:
    """A command's output and CPU seconds."""
    started = time.perf_counter()
    environment = os.environ | {"READWORTHY_HOME": home}
    with subprocess.Popen([*READWORTHY, *words], env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"readworthy {words[0]} failed")
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
    print(f"{words[0]}: {cpu:.1f} CPU s, {wall:.1f} s on the clock, {usage.ru_maxrss / 1024:.0f} MB at most")
    return output, cpu


if __name__ == "__main__":
    main()
