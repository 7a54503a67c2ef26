"""Installed outside the checkout, with its own dependencies alone, it serves and scores."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from readworthy_server.cli import COMMANDS
from tests.pages import page
from tests.support import Server, program, scored

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The tracked files as they are now, committed to a repository of their own."""
    git, copy = program("git", "git"), tmp_path_factory.mktemp("repository")
    for name in subprocess.check_output([git, "ls-files"], cwd=ROOT, text=True).splitlines():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
        subprocess.run([git, *identity, *words], cwd=copy, check=True)
    return copy


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_and_scores(source, repository, environment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, repository], check=True)
        [requirement] = tmp_path.glob("*.whl")
        assert requirement.stat().st_size < 15_000_000
    subprocess.run([environment / "pip", "uninstall", "-qy", "readworthy"], check=True)
    subprocess.run([environment / "pip", "install", "-qc", ROOT / "constraints.txt", requirement], check=True)

    Path("thread.jsonl").write_text("".join(json.dumps(comment) + "\n" for comment in page()["comments"]))
    with Server(tmp_path / "home", command=[environment / "readworthy"]) as server:
        assert all(score["reasons"] for score in scored(server.client(), page())["scores"])
        rows = [json.loads(line) for line in server.run("score", "thread.jsonl", "--format", "jsonl").splitlines()]
        assert [(row["id"], 0 <= row["quality"] <= 100) for row in rows] == [("c0", True), ("c1", True), ("c2", True)]
        for name in COMMANDS:
            assert "Usage:" in server.run(name, "--help")

        with httpx.Client(base_url=server.url, follow_redirects=True, trust_env=False) as browser:
            browser.get(server.run("sign-in").strip())
            package = zipfile.ZipFile(io.BytesIO(browser.get("/extension/chrome.zip").content))
        assert any(name.endswith("sites/index.js") for name in package.namelist())
