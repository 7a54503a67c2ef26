import contextlib

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readworthy_worker.models import Model, ModelFormatError
from readworthy_worker.models.model import STARTER_FILE
from readworthy_worker.models.storage import FORMAT, MAGIC
from tests.worker.communities import threads

HEADER = MAGIC + bytes([FORMAT])


def test_a_model_round_trips_to_the_same_bytes_and_scores(model):
    loaded = Model.from_bytes(model.to_bytes(), "v7")
    assert (loaded.version, loaded.to_bytes()) == ("v7", model.to_bytes())
    assert loaded.score(threads(2, votes=True)) == model.score(threads(2, votes=True))


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"", "not a Readworthy model"),
        (b"\x80\x04\x95 a pickle", "not a Readworthy model"),
        (MAGIC + b"\x63", "has format 99"),
        (STARTER_FILE.read_bytes()[:5000], "damaged"),
    ],
    ids=["empty", "pickle", "newer", "cut short"],
)
def test_other_bytes_are_refused_with_the_cause(data, problem):
    with pytest.raises(ModelFormatError, match=problem):
        Model.from_bytes(data)


@pytest.mark.parametrize(
    ("path", "value", "problem"),
    [
        ("quality intercept", float("nan"), "out of range"),
        ("quality additive curves substance values", np.full(2, np.inf, "<f4").tobytes(), "out of range"),
        ("quality additive curves substance knots", b"", "a value at each knot"),
        ("quality additive curves substance knots", "text", "damaged"),
        ("quality additive curves karma", {"knots": bytes(4), "values": bytes(4)}, "karma"),
        ("popularity forest features", ["depth"], "no feature"),
        ("popularity forest end", bytes(8), "differ in length"),
        ("popularity text", None, "text"),
        ("charm", {"intercept": 0, "additive": {}}, "no score"),
    ],
)
def test_an_unsound_model_is_refused_on_loading(path, value, problem):
    part = content = msgspec.msgpack.decode(STARTER_FILE.read_bytes().removeprefix(HEADER))
    *parents, name = path.split()
    for parent in parents:
        part = part[parent]
    part[name] = value
    with pytest.raises(ModelFormatError, match=problem):
        Model.from_bytes(HEADER + msgspec.msgpack.encode(content))


@given(st.integers(0, 700), st.integers(0, 255))
def test_a_changed_byte_is_refused_or_harmless(place, byte):
    head = Model.starter().heads["quality"]
    data = bytearray(Model({"quality": type(head)(head.intercept, head.additive, slot=head.slot)}).to_bytes())
    data[place % len(data)] = byte
    with contextlib.suppress(ModelFormatError):
        [scores] = Model.from_bytes(bytes(data)).score(threads(1, size=3, votes=True))
        assert all(score.quality is None or 0 <= score.quality <= 100 for score in scores)
