import re

from readworthy_server import limits
from readworthy_server.dashboard.pages import threads
from readworthy_server.labels import labelled_threads
from readworthy_server.store import questions
from readworthy_server.store.readers import DAY, create_token
from tests.pages import SENTENCES
from tests.server.dashboard.support import FORMULA, add_thread, link, words

THOUGHTFUL = " ".join(SENTENCES[index] for index in (0, 2, 6, 7))


def titles(admin, address, onward="Older"):
    """From every page, following the links."""
    found = []
    while address:
        page = admin.get(address)
        found += re.findall(r">(Topic \d+)<", page.text)
        address = link(page, onward)
    return found


def test_paging_visits_each_of_a_sites_threads_once(admin, store):
    for number in range(130):
        add_thread(store, str(number), site="odd.example" if number % 2 else "even.example", title=f"Topic {number}")
    assert titles(admin, "/threads") == [f"Topic {number}" for number in reversed(range(130))]
    assert titles(admin, "/threads?site=www.odd.example") == [f"Topic {number}" for number in range(129, 0, -2)]


def test_a_search_reaches_old_threads_a_stretch_at_a_time(admin, store, monkeypatch):
    monkeypatch.setattr(threads, "SEARCHED_AT_ONCE", 4)
    for number in range(14):
        add_thread(store, f"t{chr(97 + number)}", title=f"Topic {number}")
    assert titles(admin, "/threads?q=topic", "Search older threads") == [f"Topic {n}" for n in reversed(range(14))]
    assert titles(admin, "/threads?q=C+1", "Search older threads") == [f"Topic {n}" for n in (13, 12, 11, 10, 1)]
    assert titles(admin, "/threads?q=%25", "Search older threads") == []


def test_without_workers_a_thread_says_why_it_is_not_ranked(admin, store):
    page = admin.get(f"/threads/{add_thread(store)}")
    state = admin.get(re.search(r'data-follow="([^"]+)"', page.text)[1]).json
    assert not state["finished"]
    assert "workers are not answering" in state["stage"]


def test_a_thread_past_the_limit_is_refused(admin, store, monkeypatch):
    monkeypatch.setattr(limits, "THREAD_COMMENTS", 2)
    assert "readworthy score FILE" in words(admin.get(f"/threads/{add_thread(store, texts='abc')}"))


def test_only_a_web_address_becomes_a_link(admin, store):
    assert "Open on its site" in admin.get(f"/threads/{add_thread(store, '1', url='https://forum.example/1')}").text
    assert "javascript" not in admin.get(f"/threads/{add_thread(store, '2', url='javascript:alert(1)')}").text


def test_deleting_a_thread_deletes_its_comments(admin, store):
    thread = add_thread(store)
    admin.post(f"/threads/{thread}/delete")
    assert store.db["comments"].count == 0
    assert admin.get(f"/threads/{thread}").status_code == 404


def test_a_pasted_thread_comes_back_best_first(live_admin):
    page = live_admin.settled(live_admin.post("/", comments=f"lol\r\n\r\n{THOUGHTFUL}\r\n\r\n{FORMULA}"))
    assert words(page).index("council") < words(page).index("lol")
    rows = live_admin.rows(link(page, "Export CSV"))
    assert {row["text"] for row in rows} == {"lol", THOUGHTFUL, f"'{FORMULA}"}
    assert float(rows[0]["quality"]) >= float(rows[1]["quality"]) >= float(rows[2]["quality"])
    assert rows[0]["predicted_benefit"] == ""


def test_a_pick_becomes_a_label_and_can_be_taken_back(live_admin, server):
    thread = add_thread(server.store, texts=["lol", THOUGHTFUL], site="picks.example")
    page = live_admin.settled(live_admin.get(f"/threads/{thread}"))
    best = re.search(r'action="([^"?]*/picks/\d+)', page.text)[1]

    live_admin.post(best, picked="yes")
    [labelled] = labelled_threads(server.store.db, "picks.example")
    assert {place: label.value for place, label in labelled.labels["editor_pick"].items()} == {0: 0, 1: 1}
    picks = words(live_admin.get(f"/threads/{thread}?order=picks"))
    assert "council" in picks
    assert "lol" not in picks

    live_admin.post(best, picked="no")
    assert labelled_threads(server.store.db, "picks.example") == []


def test_evidence_from_later_forecasts_is_called_a_proxy_and_kept_apart_from_predictions(live_admin, server):
    thread, start = add_thread(server.store, texts=[THOUGHTFUL], site="proxy.example"), 1_600_000_000
    with server.store.write() as db:
        db.execute("update comments set time = ?, imported = 1 where thread = ?", [start, thread])
        questions.attach(db, thread, "Will it?", None, None, None)
        create_token(db, "reader", "Ada")
        for delay, probabilities in ((-DAY, "[0.5, 0.5]"), (600, "[0.2, 0.8]")):
            db.execute(
                "insert into forecasts (thread, reader, time, probabilities) select ?, max(id), ?, ? from readers",
                [thread, start + delay, probabilities],
            )
        questions.resolve(db, thread, 1)
    page = live_admin.settled(live_admin.get(f"/threads/{thread}"))
    assert re.search(r"Predicted popularity .* Observed .*1 later forecaster updated .*proxy", words(page))
    assert live_admin.rows(link(page, "Export CSV"))[0]["observed_proxy"] == "true"
