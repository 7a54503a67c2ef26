"""How much is stored, by site."""

from dataclasses import dataclass

from sqlite_utils import Database

_SOURCES = {
    "threads": "threads t",
    "comments": "comments x join threads t on t.id = x.thread",
    "ratings": "ratings x join comments c on c.id = x.comment join threads t on t.id = c.thread",
    "questions": "questions x join threads t on t.id = x.thread",
    "forecasts": "forecasts x join threads t on t.id = x.thread",
}
SMALL_ROWS = 20_000
MOST_SITES = 500


@dataclass(slots=True)
class Holdings:
    site: str
    threads: int = 0
    comments: int = 0
    ratings: int = 0
    questions: int = 0
    forecasts: int = 0


def take_census(db: Database) -> list[Holdings]:
    """Largest first."""
    sites: dict[str, Holdings] = {}
    for name, source in _SOURCES.items():
        for site, count in db.execute(f"select t.site, count(*) from {source} group by t.site"):
            setattr(sites.setdefault(site, Holdings(site)), name, count)
    return sorted(sites.values(), key=lambda holdings: -holdings.comments)


def is_small(db: Database) -> bool:
    """Whether a census is quick enough to take within a request."""
    return not any(db.execute(f"select 1 from {table} limit 1 offset {SMALL_ROWS}").fetchone() for table in _SOURCES)


def site_names(db: Database) -> list[str]:
    """Hops from one site to the next in the index, where `distinct` would read every thread."""
    query = f"""with recursive sites (name) as (
            select min(site) from threads
            union all select (select min(site) from threads where site > name) from sites where name is not null
            limit {MOST_SITES}
        ) select name from sites where name is not null"""
    return [name for (name,) in db.execute(query)]
