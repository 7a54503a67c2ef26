"""Rules that hold for the tree as a whole."""

import re
import subprocess
import sys
from pathlib import Path

from scripts.write_reference import PAGE, reference

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").glob("*.md"))


def test_the_reference_covers_every_command_setting_limit_and_endpoint():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run scripts/write_reference.py"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in readme] == []


def test_links_between_pages_lead_somewhere():
    links = [
        page.parent / target
        for page in (ROOT / "README.md", *DOCS)
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|png|py|yaml))[#)]", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > len(DOCS)
    assert [link for link in links if not link.exists()] == []


def test_the_worker_package_knows_no_server_and_no_database():
    forbidden = re.compile(r"^\s*(from|import) (readworthy_server|flask|apiflask|sqlite)", re.MULTILINE)
    assert [
        path for path in (ROOT / "worker").rglob("*.py") if forbidden.search(path.read_text(encoding="utf-8"))
    ] == []


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "readworthy_server", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "retrain" in done.stdout
    assert not re.search(r"\| +(numpy|pydantic|flask|celery)$", done.stderr, re.MULTILINE)
