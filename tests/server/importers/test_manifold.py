import json
import time

import pytest
from click.testing import CliRunner
from werkzeug import Response

from readworthy_server.cli import main
from readworthy_server.errors import NotFoundError, UnavailableError
from readworthy_server.importers import manifold_api
from readworthy_server.importers.manifold import import_market, refresh_markets
from readworthy_server.importers.manifold_api import ManifoldError
from readworthy_server.importers.rich_text import plain_text
from readworthy_server.labels import observed
from readworthy_server.settings import Settings
from readworthy_server.store import questions
from readworthy_server.store.comments import save_thread
from readworthy_server.store.database import Store
from readworthy_server.tables.options import InputError
from readworthy_worker.records import Thread
from tests.server.importers.manifold_mock import MockManifold

START, DAY = 1_700_000_000_000, 86_400_000
MARKET = {"id": "m1", "question": "Rain?", "outcomeType": "BINARY", "createdTime": START, "creatorId": "id-ann"}
CHOICES = {
    "outcomeType": "MULTIPLE_CHOICE",
    "answers": [{"id": name, "text": name.title(), "createdTime": at} for name, at in [("blue", 2), ("red", 1)]],
}


def node(kind, *content, **fields):
    return {"type": kind, "content": list(content), **fields}


def said(name, user, words, **fields):
    content = node("doc", node("paragraph", node("text", text=words)))
    return {"id": name, "userId": f"id-{user}", "userUsername": user, "createdTime": START, "content": content} | fields


def bet(day, user, before, after, **fields):
    prices = {"probBefore": before, "probAfter": after}
    return {"id": f"b{day}", "userId": f"id-{user}", "createdTime": START + day * DAY} | prices | fields


@pytest.fixture
def manifold(monkeypatch):
    for name, value in {"PAGE_SIZE": 2, "SECONDS_BETWEEN_REQUESTS": 0, "FIRST_WAIT_SECONDS": 0}.items():
        monkeypatch.setattr(manifold_api, name, value)
    with MockManifold() as mock:
        mock.markets["rain"] = dict(MARKET)
        mock.comments += [
            said("c1", "ann", "Clouds are building.", likes=2),
            said("c2", "bob", "", content=None, text="Old style \ud83d", replyToCommentId="c1"),
            said("c3", "cy", "Spam", hidden=True),
        ]
        mock.bets += [
            bet(10, "dee", 0.5, 0.75, replyToCommentId="c1"),
            bet(11, "ann", 0.75, 0.5, replyToCommentId="c1"),
            bet(12, "dee", 0.5, 0.5, limitProb=0.25),
            bet(13, "dee", 0.5, 0.25, isRedemption=True),
            bet(14, "bot", 0.5, 0.25, isApi=True),
            bet(15, "eve", 0.25, 0.5, replyToCommentId="c3"),
        ]
        yield mock


@pytest.fixture
def store(settings, manifold, monkeypatch):
    monkeypatch.setenv("READWORTHY_MANIFOLD_URL", manifold.url)
    with Store(Settings()) as opened:
        yield opened


def select(store, query):
    return store.db.execute(f"select {query}").fetchall()


def attach(store, slug, options=None, forecast=True):
    with store.write() as db:
        thread = save_thread(db, Thread([], "manifold.markets", slug), None)
        questions.attach(db, thread, "From the page", None, options, None)
        if forecast:
            db["forecasts"].insert({"thread": thread, "time": 0, "received_at": 0, "probabilities": "[0.5, 0.5]"})
    return thread


def test_the_command_takes_every_page_of_comments_and_bets(store):
    result = CliRunner().invoke(main, ["import", "manifold:rain"])
    assert result.stderr.endswith("Imported 2 comments, 1 question, 3 forecasts in 1 thread.\n")
    assert select(store, "site, thread_id, title from threads") == [("manifold.markets", "rain", "Rain?")]
    assert select(store, "comment_id, parent_id, author, by_op, likes, text from comments") == [
        ("c1", None, "ann", 1, 2, "Clouds are building."),
        ("c2", "c1", "bob", 0, 0, "Old style ?"),
    ]
    assert select(store, "previous, probabilities, comment from forecasts order by time") == [
        ("[0.5, 0.5]", "[0.25, 0.75]", 1),
        ("[0.25, 0.75]", "[0.5, 0.5]", 1),
        ("[0.75, 0.25]", "[0.5, 0.5]", None),
    ]
    assert import_market(store, "https://manifold.markets/ann/rain?r=x#c1").changed == 0


def test_a_bet_in_reply_is_credited_to_the_comment_unless_its_author_made_it(store, manifold):
    manifold.markets["rain"] |= {"resolution": "YES", "resolutionTime": START + 20 * DAY}
    import_market(store, "rain")
    seen = observed(store.db, 1)[1]
    assert (seen.updates, seen.benefit) == (1, 1)


@pytest.mark.parametrize(
    ("fields", "outcome", "state"),
    [
        ({"closeTime": 8.64e15}, None, "open"),
        ({"resolution": "NO", "resolutionProbability": 0.9}, [1, 0], "resolved"),
        ({"resolution": "MKT", "resolutionProbability": 0.25, "probability": 0.5}, [0.75, 0.25], "resolved"),
        ({"resolution": "CANCEL"}, None, "annulled"),
        (CHOICES | {"resolution": "blue"}, [0, 1], "resolved"),
        (CHOICES | {"resolution": "MKT", "resolutions": {"red": 75, "blue": 25}}, [0.75, 0.25], "resolved"),
    ],
)
def test_each_kind_of_resolution_is_stored(store, manifold, fields, outcome, state):
    manifold.markets["rain"] |= fields
    import_market(store, "rain")
    question = questions.get_question(store.db, 1)
    assert (question.outcome, question.state) == (outcome, state)


@pytest.mark.parametrize("fields", [{"outcomeType": "POLL"}, CHOICES | {"shouldAnswersSumToOne": False}])
def test_a_market_without_one_outcome_gives_only_comments(store, manifold, fields):
    manifold.markets["rain"] |= fields
    summary = import_market(store, "rain")
    assert summary.rows == {"comments": 2}
    assert "only its comments" in summary.notes[0]


def test_a_refresh_follows_the_page_s_options_and_counts_no_bet_twice(store, manifold):
    attach(store, "rain", ["Blue", "Red"])
    manifold.markets["rain"] |= CHOICES
    manifold.bets[:] = [bet(1, "dee", 0.5, 0.75, answerId="red")]
    refresh_markets(store)
    assert select(store, "probabilities from forecasts where received_at is null") == [("[0.25, 0.75]",)]

    manifold.markets["rain"]["answers"] = [{"id": "green", "text": "Green", "createdTime": 3}, *CHOICES["answers"]]
    manifold.comments.append(said("c4", "dee", "Now I have a name."))
    refresh_markets(store)
    assert questions.get_question(store.db, 1).options == ["Blue", "Red", "Green"]
    assert select(store, "name, probabilities from forecasts join readers on readers.id = reader") == [
        ("dee", json.dumps([0.125, 0.75, 0.125]))
    ]


def test_a_refresh_resolves_markets_despite_bad_ones_and_then_leaves_them_alone(store, manifold):
    import_market(store, "rain")
    attach(store, "gone")
    attach(store, "../other")
    manifold.markets["rain"] |= {"resolution": "YES", "resolutionTime": START + 20 * DAY}
    refresh_markets(store)
    assert questions.get_question(store.db, 1).outcome == [0, 1]
    manifold.requests.clear()
    refresh_markets(store)
    assert manifold.requests == ["/v0/slug/gone"]


def test_a_refresh_skips_markets_that_were_only_opened_or_that_an_admin_settled(store, manifold):
    attach(store, "opened", forecast=False)
    annulled, resolved = attach(store, "annulled"), attach(store, "resolved")
    with store.write() as db:
        questions.annul(db, annulled)
        questions.resolve(db, resolved, 1)
    refresh_markets(store)
    assert manifold.requests == []


def test_votes_on_a_comment_under_a_day_old_are_not_final(store, manifold):
    manifold.comments[0]["createdTime"] = time.time() * 1000
    import_market(store, "rain")
    assert select(store, "likes from comments where comment_id = 'c1'") == [(None,)]


def test_a_recent_resolution_can_be_overturned(store, manifold):
    manifold.markets["rain"] |= {"resolution": "YES", "resolutionTime": time.time() * 1000}
    import_market(store, "rain")
    manifold.markets["rain"]["resolution"] = "CANCEL"
    refresh_markets(store)
    assert questions.get_question(store.db, 1).state == "annulled"


def test_passing_failures_are_retried_with_growing_waits(store, manifold, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(manifold_api, "FIRST_WAIT_SECONDS", 1)
    manifold.faults += [None, Response(status=503), Response("[{"), Response(status=429, headers={"Retry-After": 30})]
    assert import_market(store, "rain").rows["comments"] == 2
    assert [wait for wait in waits if wait] == [1, 2, 30]


def test_requests_are_spaced_under_the_rate_limit(store, manifold, monkeypatch):
    monkeypatch.setattr(manifold_api, "SECONDS_BETWEEN_REQUESTS", 0.05)
    import_market(store, "rain")
    assert len(manifold.times) == 8
    assert manifold.times[-1] - manifold.times[0] >= 6 * 0.05


@pytest.mark.parametrize(
    ("faults", "error"),
    [
        ([None] * 4 + [Response(status=500)] * manifold_api.ATTEMPTS, UnavailableError),
        ([Response(status=404)], NotFoundError),
        ([Response(status=302, headers={"Location": "/v0/slug/rain"})], ManifoldError),
        ([None, Response('{"comments": []}')], ManifoldError),
        ([None] + [Response(json.dumps([said("c1", "ann", "Again")]))] * 2, ManifoldError),
    ],
)
def test_a_failed_fetch_stores_nothing(store, manifold, faults, error):
    manifold.faults += faults
    with pytest.raises(error):
        import_market(store, "rain")
    assert select(store, "* from threads") == []


def test_a_refresh_gives_up_while_the_service_is_down(store, manifold):
    for number in range(5):
        attach(store, f"market-{number}")
    manifold.faults += [Response(status=503)] * 100
    refresh_markets(store)
    assert len(manifold.requests) == 3 * manifold_api.ATTEMPTS


def test_only_a_slug_goes_into_the_address(store, manifold):
    with pytest.raises(InputError, match="names no market"):
        import_market(store, "manifold:../bets?x=1")
    assert manifold.requests == []


def test_rich_text_keeps_quotes_links_and_code_marked():
    link = node("text", text="data", marks=[{"type": "link", "attrs": {"href": "https://a.example"}}])
    tree = node(
        "doc",
        node("blockquote", node("paragraph", node("text", text="one"), node("hardBreak"), node("text", text="two"))),
        node("paragraph", node("mention", attrs={"label": "ann"}), node("text", text=" see "), link, node("image")),
        node("codeBlock", node("text", text="x = 1")),
    )
    assert plain_text(tree) == "> one\n> two\n\n@ann see [data](https://a.example)\n\n```\nx = 1\n```"
