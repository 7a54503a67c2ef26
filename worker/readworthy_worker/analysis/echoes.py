"""One real effect makes many findings: "oil", "the oil", "barrel" and the concept "lipid". Keep the clearest."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from readworthy_worker.analysis.findings import Finding
from readworthy_worker.text.arrays import Bools, Floats

_LEADERS = 50
_REMAINING = 0.5  # of an echo's evidence at most, once the leaders are held constant
_NGRAM_PREFERENCE = 1.25  # a word is easier to read than a concept that is barely stronger
_TINY = 1e-9


def find_echoes(
    findings: Sequence[Finding], matrix: "csc_array[np.float32]", outcome: Floats, lengths: Floats
) -> Bools:
    """Flags the findings that stronger ones mostly explain, by forward selection. They are the columns of `matrix`."""
    x = matrix.astype(np.float64)
    products: Floats = np.asarray(x.T @ outcome)
    squares: Floats = np.asarray((x * x).sum(axis=0))
    basis: list[Floats] = []

    def hold_constant(column: Floats) -> Floats:
        """Take `column` out of every feature, and return each one's remaining correlation with the outcome."""
        for earlier in basis:
            column = column - (earlier @ column) * earlier
        if (norm := np.linalg.norm(column)) > _TINY:
            basis.append(column / norm)
            overlap = np.asarray(x.T @ basis[-1])
            products[:] -= overlap * (basis[-1] @ outcome)
            squares[:] -= overlap**2
        return np.where(squares > 1e3 * _TINY, products / np.sqrt(np.maximum(squares, _TINY)), 0)

    hold_constant(np.ones(len(outcome)))
    alone = hold_constant(lengths)
    strength = [
        abs(found.beta / found.se) * (_NGRAM_PREFERENCE if found.family == "ngram" else 1) for found in findings
    ]
    echo, waiting = np.zeros(len(findings), np.bool_), np.argsort(-np.round(strength, 6), kind="stable")
    for _ in range(_LEADERS):
        if len(waiting) < 2:
            break
        remaining = hold_constant(x[:, waiting[:1]].toarray().ravel())
        waiting = waiting[1:]
        echo[waiting] = remaining[waiting] * alone[waiting] < _REMAINING * alone[waiting] ** 2
        waiting = waiting[~echo[waiting]]
    return echo
