"""Array types and the index arithmetic that the flat token arrays need."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Keys = NDArray[np.uint64]


def starts_of(lengths: Ints | Iterable[int]) -> Ints:
    """Where runs of these lengths start when laid end to end, followed by their total."""
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.intp)
    starts = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, out=starts[1:])
    return starts


def owners(starts: Ints) -> Ints:
    """For each item, the number of the run that holds it."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def ratio(part: Floats | Ints, whole: Floats | Ints) -> Floats:
    """`part / whole`, and 0 where the whole is empty."""
    result: Floats = np.divide(part, whole, out=np.zeros(len(part)), where=whole != 0)
    return result
