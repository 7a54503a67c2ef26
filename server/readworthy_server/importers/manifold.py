"""Importing Manifold markets, and keeping them up to date."""

import json
import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx

from readworthy_server.errors import ReadworthyError, UnavailableError
from readworthy_server.importers import Progress, Summary, import_rows
from readworthy_server.importers.manifold_api import TIMEOUT_SECONDS, Manifold
from readworthy_server.importers.manifold_rows import PREFIX, SITE, MarketRows
from readworthy_server.store.database import Store
from readworthy_server.store.readers import DAY
from readworthy_server.tables.options import InputError, quoted

CORRECTION_DAYS = 7  # a resolution can be overturned, so it is watched for a while
FAILURES_IN_A_ROW = 3

log = logging.getLogger(__name__)


def slug_of(name: str) -> str:
    """From `manifold:SLUG`, a slug, or a market's address."""
    slug = name.strip().removeprefix(PREFIX)
    if slug.startswith((f"https://{SITE}/", f"https://www.{SITE}/")):
        slug = urlsplit(slug).path.rstrip("/").rpartition("/")[2]
    if not re.fullmatch(r"[\w-]{1,200}", slug, re.ASCII):
        raise InputError(f"{quoted(name)} names no market; write manifold:SLUG, with the last part of its address")
    return slug


def import_market(store: Store, name: str, progress: Progress = lambda _stage, _share: None) -> Summary:
    slug = slug_of(name)
    with _connect(store) as manifold:
        return _import(store, manifold, slug, progress)


def refresh_markets(store: Store) -> None:
    """Import again each unsettled market that was imported, or on which a reader has forecast."""
    slugs = store.db.execute(
        """select thread_id from threads t join questions q on q.thread = t.id
        where site = ? and not annulled and iif(
            market is null,
            outcome is null and exists (select 1 from forecasts where thread = t.id and received_at is not null),
            outcome is null or resolved > ?
        )
        order by random()""",  # so that markets which keep failing cannot always stand before the rest
        [SITE, time.time() - CORRECTION_DAYS * DAY],
    ).fetchall()
    failures = 0
    with _connect(store) as manifold:
        for (slug,) in slugs:
            try:
                _import(store, manifold, slug_of(slug), lambda _stage, _share: None)
                failures = 0
            except ReadworthyError as error:
                log.warning("market %s was not refreshed: %s", quoted(slug), error)
                failures = failures + 1 if isinstance(error, UnavailableError) else 0
                if failures == FAILURES_IN_A_ROW:
                    return


@contextmanager
def _connect(store: Store) -> Iterator[Manifold]:
    headers = {"User-Agent": "readworthy"}
    with httpx.Client(base_url=store.settings.manifold_url, timeout=TIMEOUT_SECONDS, headers=headers) as client:
        yield Manifold(client)


def _import(store: Store, manifold: Manifold, slug: str, progress: Progress) -> Summary:
    progress("Fetching the market", 0)
    market = manifold.market(slug)
    converter = MarketRows(slug, market, _stored_options(store, slug))
    progress("Fetching comments", 0.1)
    comments = manifold.comments(market)
    progress("Fetching bets", 0.3)
    bets = manifold.bets(market) if converter.has_one_outcome else []
    summary = import_rows(store, [(PREFIX + slug, converter.rows(comments, bets))], progress, whole_history=True)
    if not converter.has_one_outcome:
        summary.notes.append(f"{slug} does not resolve to one of a few options, so only its comments were taken.")
    return summary


def _stored_options(store: Store, slug: str) -> list[str]:
    query = "select options from questions join threads on id = thread where site = ? and thread_id = ?"
    row = store.db.execute(query, [SITE, slug]).fetchone()
    return list(json.loads(row[0])) if row and row[0] else []
