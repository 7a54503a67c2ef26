"""Make findings easy to read: example comments, and marks on those that repeat a stronger one."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from readworthy_worker.analysis.findings import Example, Finding
from readworthy_worker.analysis.sample import Sample
from readworthy_worker.text.arrays import Floats, Ints

EXCERPT_LENGTH = 240
_CANDIDATES = 30  # looked at for each finding, in search of examples from different threads
_LEADERS = 200  # only the strongest findings can have echoes, which keeps the comparison linear
_ECHO_OVERLAP = 0.9
_MAX_LEADER_SHARE = 0.5  # nearly every comment has "the", and its findings would swallow the rest


def examples_for(finding: Finding, sample: Sample, rows: Ints, merit: Floats, count: int) -> list[Example]:
    """Comments among `rows` that show the finding best, each from another thread."""
    examples: dict[int, Example] = {}
    for row in rows[np.argsort(-merit, kind="stable")[:_CANDIDATES]].tolist():
        if len(examples) >= count:
            break
        if (number := int(sample.thread[row])) not in examples:
            thread, comment = sample.data[sample.item[row]].thread, sample.comments[row]
            focus = finding.feature if finding.family == "ngram" else ""
            examples[number] = Example(thread.site, thread.thread_id, comment.id, excerpt(comment.text, focus))
    return list(examples.values())


def excerpt(text: str, ngram: str = "") -> str:
    """A line of the text, around the n-gram if it can be found there."""
    text = " ".join(text.split())
    if len(text) <= EXCERPT_LENGTH:
        return text
    tokens = [re.escape(token).replace("'", "['’]") for token in ngram.split() if token not in ("<break>", "<code>")]
    before, after = r"\b" * ngram[:1].isalnum(), r"\b" * ngram[-1:].isalnum()
    found = re.search(before + " ?".join(tokens) + after, text, re.IGNORECASE)
    first = min(max(found.start() - EXCERPT_LENGTH // 3, 0), len(text) - EXCERPT_LENGTH) if found else 0
    end = first + EXCERPT_LENGTH
    part = text[first:end]
    if first:
        part = "…" + part.split(" ", 1)[-1]
    return part.rsplit(" ", 1)[0] + "…" if end < len(text) else part


def mark_echoes(findings: Sequence[Finding], matrix: "csc_array[np.float32]") -> None:
    """`findings` are the columns of `matrix`, strongest first. An echo's comments nearly all have a stronger one."""
    binary = np.flatnonzero([finding.family != "pos" for finding in findings])
    leaders = binary[[findings[index].share <= _MAX_LEADER_SHARE for index in binary]][:_LEADERS]
    signs = np.sign([finding.beta for finding in findings])
    shared = (matrix[:, binary].T @ matrix[:, leaders]).tocoo()
    follower, leader = binary[shared.row], leaders[shared.col]
    covered = shared.data >= _ECHO_OVERLAP * np.diff(matrix.indptr)[follower]
    for index in np.unique(follower[covered & (leader < follower) & (signs[leader] == signs[follower])]):
        findings[index].echo = True
