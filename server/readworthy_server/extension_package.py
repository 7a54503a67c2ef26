"""The browser extension as a download. Chrome's and Firefox's packages differ only in their manifests."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any, Literal

Browser = Literal["chrome", "firefox"]

_SHIPPED = {".css", ".html", ".js", ".png", ".svg"}
_GECKO = {
    "id": "{6c1d3f0e-8a57-4b0c-9d3e-52f7a9b41c68}",
    "strict_min_version": "153.0",
    "data_collection_permissions": {"required": ["browsingActivity", "websiteActivity", "websiteContent"]},
}


def extension_folder() -> Path:
    """The wheel's copy, or the source in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package.with_name("readworthy_extension")
    return installed if installed.is_dir() else package.parents[1] / "extension"


def build_package(browser: Browser, server: str | None = None) -> bytes:
    """A zip, the same bytes every time. Its pairing page suggests `server`."""
    folder = extension_folder()
    files = {"manifest.json": json.dumps(_manifest(folder, browser, server), indent=2).encode()}
    for path in sorted(folder.rglob("*")):
        if path.suffix in _SHIPPED:
            files[path.relative_to(folder).as_posix()] = path.read_bytes()

    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return package.getvalue()


def _manifest(folder: Path, browser: Browser, server: str | None) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / "manifest.json").read_bytes())
    if server:
        manifest["homepage_url"] = server
    if browser == "firefox":
        del manifest["minimum_chrome_version"]
        manifest["background"] = {"scripts": [manifest["background"]["service_worker"]], "type": "module"}
        manifest["browser_specific_settings"] = {"gecko": _GECKO}
    return manifest
