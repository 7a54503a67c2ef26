"""Model files on disk. A version is the hash of the file, so it is immutable and anyone can verify it."""

import hashlib
import os
import tempfile
from pathlib import Path


class ModelFileError(Exception):
    """A model's file is missing, or is not what its version says."""


def version_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def model_path(folder: Path, version: str) -> Path:
    if not version.isalnum():
        raise ModelFileError(f"{version!r} is not a model version")
    return folder / f"{version}.model"


def verify(data: bytes | None, version: str) -> bytes:
    if data is None or version_of(data) != version:
        problem = "missing" if data is None else "damaged"
        raise ModelFileError(f"model {version} is {problem}; restore it from a backup, roll back or retrain")
    return data


def read_model(folder: Path, version: str) -> bytes:
    path = model_path(folder, version)
    return verify(path.read_bytes() if path.exists() else None, version)


def write_model(folder: Path, data: bytes) -> str:
    """Store a model whole or not at all, and return its version."""
    version = version_of(data)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, partial = tempfile.mkstemp(dir=folder, suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(model_path(folder, version))
    finally:
        Path(partial).unlink(missing_ok=True)
    return version
