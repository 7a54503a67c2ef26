"""The analysis, the author review and the report, on a simulated community whose truth is known."""

import re

import pytest

from readworthy_server.settings import Settings
from readworthy_server.simulation import simulate
from readworthy_server.store.database import Store
from tests.server.dashboard.support import Admin, add_thread, link, words


@pytest.fixture(scope="module")
def analyst(tmp_path_factory):
    with Store(Settings(home=tmp_path_factory.mktemp("results"))) as store:
        simulate(store, questions=80)
        add_thread(store, site="quiet.example")
        admin = Admin(store.settings)
    for path in ("/analysis", "/authors"):
        admin.settled(admin.post(path))
    return admin


def test_the_analysis_words_draws_and_exports_a_planted_bias(analyst):
    page = analyst.get("/analysis?target=rating-benefit")
    assert "Readers like comments with “insider” more than those comments help them." in words(page)
    helpful, liked = re.findall(r"<figure.*?</figure>", page.text, re.DOTALL)
    assert ">insider</tspan>" in liked
    assert ">historically</tspan>" in helpful
    assert "Made " in words(page)
    assert analyst.get(link(page, "Thread")).status_code == 200

    betas = {(row["target"], row["feature"]): float(row["beta"]) for row in analyst.rows(link(page, "Export CSV"))}
    assert betas["rating-benefit", "insider"] > 0 > betas["rating-benefit", "historically"]


def test_each_site_has_its_own_analysis_and_one_without_evidence_says_so(analyst):
    assert "Not analysed yet" in words(analyst.get("/analysis?site=quiet.example"))
    assert "Findings need votes" in words(analyst.settled(analyst.post("/analysis?site=quiet.example")))
    assert "insider" in words(analyst.get("/analysis"))


def test_the_review_names_the_habitually_rude_and_nobody_else(analyst):
    page = analyst.get("/authors")
    rows = analyst.rows(link(page, "Export CSV"))
    assert {row["author"] for row in rows} == {f"simulated-reader-{number}" for number in (10, 20, 30, 40, 50)}
    assert all(
        float(row["low"]) < float(row["quality"]) < float(row["high"]) < float(row["site_average"]) for row in rows
    )
    assert "clueless" in words(page)


def test_the_report_holds_every_result_and_refers_to_nothing_outside_itself(analyst):
    report = analyst.get("/report.html")
    assert report.headers["Content-Disposition"].startswith("attachment")
    assert re.search("Liked against helpful.*insider.*Consistently poor: 5 of 50", words(report))
    assert not re.search(r"\b(href|src|action)=|url\(|@import|<script|form_token", report.text)
