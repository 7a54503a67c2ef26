"""Each dashboard page on a small store and on a large one, as a ratio within one run.

python -m benchmarks.dashboard [--comments 1000000] [--threads 100000]

Both stores hold the same simulated community with its reports. The large one is then filled with copies of its
comments, spread over other sites, with ratings, questions and forecasts. Pages are timed through Flask's test client,
on the home folder of a real server whose workers do the scoring.
"""

import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from flask.testing import FlaskClient

from benchmarks.serving import serving
from readworthy_server.app import create_app
from readworthy_server.cli.sign_in import sign_in_link
from readworthy_server.dashboard.background import tasks
from readworthy_server.settings import Settings
from readworthy_server.simulation import SITE, simulate
from readworthy_server.store.database import Store

PAGES = [
    *("/", "/overview", "/threads", f"/threads?site={SITE}", "/threads?before=60", "/threads?q=no+such+title"),
    *("/threads/1", "/questions", "/questions?state=due", "/questions?state=settled", "/questions/1"),
    *("/analysis", "/analysis?target=rating-benefit", "/authors", "/models", "/readers", "/import", "/report.html"),
]
REPEATS = 9
SITES = 20
RATERS = 2000


def quietly(_stage: str, _share: float) -> None:
    pass


def fill(store: Store, comments: int, threads: int) -> None:
    numbers = "with recursive n (i) as (select 1 union all select i + 1 from n where i < :count)"
    with store.write() as db:
        query = "select (select max(id) from threads), (select max(id) from comments), (select max(id) from readers)"
        known = dict(zip(("thread", "comment", "reader"), db.execute(query).fetchone(), strict=True))
        for count, statement in (
            (RATERS, "insert into readers (role, name, created_at) select 'reader', 'rater ' || i, 0 from n"),
            (
                threads,
                f"""insert into threads (site, thread_id, title, text, imported, seen_at)
                select 'site-' || (i % {SITES}), i, title, text, 1, seen_at
                from n join threads on id = 1 + i % :thread""",
            ),
            (
                comments,
                f"""insert into comments (thread, comment_id, text_hash, author, likes, imported, text)
                select :thread + 1 + (i - 1) * {threads} / :count, i, text_hash, author, likes, 1, text
                from n join comments on id = 1 + i % :comment""",
            ),
            (
                comments // 4,
                f"""insert into ratings (comment, reader, stars)
                select :comment + 4 * i, :reader + 1 + i % {RATERS}, 1 + i % 5 from n""",
            ),
            (
                threads // 4,
                """insert into questions (thread, title, closed, outcome)
                select :thread + 4 * i, 'Question ' || i, 4e9, iif(i % 10, '[0, 1]', null) from n""",
            ),
            (
                comments // 4,
                f"""insert into forecasts (thread, reader, time, probabilities)
                select :thread + 4 * (1 + i % {threads // 4}), :reader + 1 + i % {RATERS}, i, '[0.4, 0.6]' from n""",
            ),
        ):
            db.execute(f"{numbers} {statement}", known | {"count": count})
    tasks.count_everything(store, quietly)


def milliseconds(client: FlaskClient, path: str) -> float:
    """The median CPU time of a page that has its results."""
    while "data-follow" in client.get(path).text:
        time.sleep(0.2)
    times = []
    for _ in range(REPEATS):
        started = time.thread_time()
        status = client.get(path).status_code
        times.append(1000 * (time.thread_time() - started))
        if status != 200:
            raise click.ClickException(f"{path} answered {status}")
    return median(times)


def time_pages(home: Path) -> dict[str, float]:
    with serving(home, trainer=False) as server, Store(server.settings) as store:
        client = create_app(server.settings).test_client()
        client.get(sign_in_link(store).removeprefix(server.settings.url))
        return {path: milliseconds(client, path) for path in PAGES}


@click.command(help=__doc__)
@click.option("--comments", default=1_000_000, type=click.IntRange(4))
@click.option("--threads", default=100_000, type=click.IntRange(4))
def main(comments: int, threads: int) -> None:
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small"), Path(folder, "large")
        with Store(Settings(home=small)) as store:
            simulate(store)
            tasks.analyze_language(store, quietly, site="")
            tasks.review_authors(store, quietly, site="")
            few = store.db["comments"].count
        shutil.copytree(small, large)
        with Store(Settings(home=large)) as store:
            fill(store, comments, threads)
        before, after = time_pages(small), time_pages(large)

    click.echo(f"{'CPU ms, by comments stored':34} {few:>10,} {few + comments:>10,} {'ratio':>6}")
    for path in PAGES:
        click.echo(f"{path:34} {before[path]:10.1f} {after[path]:10.1f} {after[path] / before[path]:6.1f}")


if __name__ == "__main__":
    main()
