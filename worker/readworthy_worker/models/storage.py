"""The model file: a short header, then MessagePack. It holds numbers and names only, and is checked as it is read."""

from typing import Any, TypeVar

import msgspec
import numpy as np

from readworthy_worker.text.arrays import Floats, Ints, Keys

MAGIC = b"readworthy model\n"
FORMAT = 1  # raise it whenever a feature's meaning changes, as well as the layout
MAX_MAGNITUDE = 1e9

_STORED_AS = {"f": "<f4", "i": "<i4", "u": "<u8"}
_LOADED_AS: dict[Any, np.dtype[Any]] = {
    Floats: np.dtype(np.float64),
    Ints: np.dtype(np.intp),
    Keys: np.dtype(np.uint64),
}

T = TypeVar("T")


class ModelFormatError(ValueError):
    """Bytes that are not a model that this version can use."""


def require(condition: bool | np.bool_, problem: str) -> None:
    if not condition:
        raise ModelFormatError(problem)


def encode(content: object) -> bytes:
    return MAGIC + bytes([FORMAT]) + msgspec.msgpack.encode(content, enc_hook=_array_bytes, order="deterministic")


def decode(data: bytes, kind: type[T]) -> T:
    require(data.startswith(MAGIC) and len(data) > len(MAGIC), "this is not a Readworthy model file")
    found = data[len(MAGIC)]
    require(found == FORMAT, f"the model has format {found} and this version reads {FORMAT}; retrain, or upgrade")
    try:
        return msgspec.msgpack.decode(data[len(MAGIC) + 1 :], type=kind, dec_hook=_array)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ModelFormatError(f"the model is damaged ({error}); roll back or retrain") from error


def _array_bytes(array: np.ndarray) -> bytes:
    return array.astype(_STORED_AS[array.dtype.kind]).tobytes()


def _array(kind: Any, data: bytes) -> np.ndarray:
    dtype = _LOADED_AS[kind]
    array = np.frombuffer(data, _STORED_AS[dtype.kind])
    require(dtype.kind != "f" or (np.abs(array) < MAX_MAGNITUDE).all(), "a number is out of range")
    return array.astype(dtype)
