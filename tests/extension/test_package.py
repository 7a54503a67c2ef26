"""The two packages."""

import json
import os
import re
import subprocess

import pytest

from readworthy_server import limits
from readworthy_server.extension_package import build_package, extension_folder
from readworthy_server.settings import Settings
from tests.extension.chromium import unpack


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_both_packages_are_the_source_with_their_own_manifest(tmp_path):
    chrome, firefox = (files_of(unpack(browser, tmp_path / browser)) for browser in ("chrome", "firefox"))
    source = files_of(extension_folder())
    assert json.loads(chrome.pop("manifest.json")) == json.loads(source.pop("manifest.json"))
    assert json.loads(firefox.pop("manifest.json"))["background"]["scripts"] == ["background/index.js"]
    assert chrome == firefox == source
    assert build_package("firefox") == build_package("firefox")


@pytest.mark.parametrize("browser", ["chrome", "firefox"])
def test_installing_grants_access_to_no_site(tmp_path, browser):
    manifest = json.loads((unpack(browser, tmp_path) / "manifest.json").read_text())
    assert manifest["permissions"] == ["activeTab", "alarms", "scripting", "storage"]
    assert not {"host_permissions", "content_scripts", "externally_connectable"} & set(manifest)


def test_the_extension_knows_the_servers_default_address_and_limits():
    manifest = json.loads((extension_folder() / "manifest.json").read_text())
    assert manifest["homepage_url"] == f"{Settings().url}/"
    copied = dict(re.findall(r"([A-Z_]+): ([\d_]+),", (extension_folder() / "api" / "snapshot.js").read_text()))
    assert copied
    assert {name: int(value) for name, value in copied.items()} == {name: getattr(limits, name) for name in copied}


def test_web_ext_has_no_error_or_warning_for_the_firefox_package(tmp_path, node_modules):
    command = [node_modules / ".bin" / "web-ext", "lint", "--no-config-discovery", "--output", "json"]
    environment = os.environ | {"NO_UPDATE_NOTIFIER": "1"}
    done = subprocess.run(command, cwd=unpack("firefox", tmp_path), env=environment, capture_output=True, check=False)
    report = json.loads(done.stdout)
    assert report["errors"] + report["warnings"] + report["notices"] == []
    assert done.returncode == 0
