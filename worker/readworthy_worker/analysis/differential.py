"""Schwartz et al., section 4: every feature against every measured score and contrast."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array, hstack

from readworthy_worker.analysis.echoes import find_echoes
from readworthy_worker.analysis.findings import Analysis, Coverage, Finding
from readworthy_worker.analysis.illustration import examples_for, nouns_behind
from readworthy_worker.analysis.regression import benjamini_hochberg, regress
from readworthy_worker.analysis.sample import Progress, Sample, no_progress, subsample
from readworthy_worker.analysis.wording import WORDINGS, sentence
from readworthy_worker.features.families import explain
from readworthy_worker.records import LabelledThread
from readworthy_worker.text.arrays import Floats, Ints

MIN_SHARE = 0.001  # of comments, as in the paper
MIN_COMMENTS = 30
MAX_FEATURES = 100_000  # in a family


class AnalysisOptionError(ValueError):
    """An argument of `analyze` cannot be used."""


def analyze(
    data: Sequence[LabelledThread],
    *,
    targets: Sequence[str] | None = None,
    families: Sequence[str] = ("ngram", "pos", "concept"),
    min_threads: int = 10,
    fdr: float = 0.05,
    examples: int = 3,
    max_comments: int = 200_000,
    progress: Progress | None = None,
) -> Analysis:
    """Test every feature that `min_threads` threads use, at a false-discovery rate of `fdr` for each target.

    A score with more than `max_comments` labels is tested on a sample of whole threads, and its coverage says so.
    """
    targets, report = list(dict.fromkeys(targets or WORDINGS)), progress or no_progress
    if unknown := [target for target in targets if target not in WORDINGS]:
        raise AnalysisOptionError(f"{unknown[0]!r} is no measured score or contrast; use {', '.join(WORDINGS)}")
    if not families or min_threads < 2 or not 0 < fdr <= 1:
        raise AnalysisOptionError("give at least one family, min_threads of 2 or more, and an fdr between 0 and 1")

    report("Reading comments", 0.0)
    scores = {score for target in targets for score in target.split("-")}
    sample = Sample(subsample(data, scores, max_comments))
    columns: list[tuple[str, str]] = []
    blocks, nouns = [], {}
    for done, family in enumerate(dict.fromkeys(families)):
        report("Counting features", 0.1 + 0.3 * done / len(families))
        vocabulary, block = sample.sparse(family, min_threads=min_threads, max_size=MAX_FEATURES)
        columns += [(family, name) for name in vocabulary.names]
        blocks.append(block)
        if family == "concept":
            nouns = nouns_behind(vocabulary, sample)
    study = _Study(sample, hstack(blocks, format="csr"), columns, nouns, min_threads, fdr, examples)
    del blocks

    analysis = Analysis([], [])
    for done, target in enumerate(targets):
        report(f"Testing {target}", 0.4 + 0.6 * done / len(targets))
        findings, coverage = study.test(target)
        labelled = _labelled(data, target)
        if findings and labelled > _labelled(sample.data, target):
            coverage.note = f"Tested on a random sample of whole threads, from {labelled:,} comments."
        analysis.findings += findings
        analysis.coverage.append(coverage)
    report("Done", 1.0)
    return analysis


def _labelled(data: Sequence[LabelledThread], target: str) -> int:
    scores = target.split("-")
    return sum(len(item.labels.get(scores[0], {}).keys() & item.labels.get(scores[-1], {}).keys()) for item in data)


@dataclass
class _Study:
    sample: Sample
    matrix: "csr_array[np.float32]"
    columns: list[tuple[str, str]]
    nouns: dict[str, list[str]]  # by concept
    min_threads: int
    fdr: float
    examples: int

    def test(self, target: str) -> tuple[list[Finding], Coverage]:
        sample, scores = self.sample, target.split("-")
        rows, outcome, weights = self._outcome(scores)
        groups, cluster = np.unique(sample.group[rows], return_inverse=True)
        threads = len(np.unique(sample.thread[rows]))
        coverage = Coverage(target, WORDINGS[target].title, len(rows), threads, proxy=sample.is_proxy(scores, rows))
        if not len(rows):
            coverage.note = f"No comment has a measured {' and '.join(scores).replace('_', ' ')} yet."
        elif len(rows) < MIN_COMMENTS or len(groups) < self.min_threads:
            coverage.note = (
                f"Too little evidence: it takes {MIN_COMMENTS} comments in {self.min_threads} unrelated threads."
            )
        elif not outcome.any():
            coverage.note = "Every comment has the same value."
        if coverage.note:
            return [], coverage

        matrix = self.matrix[rows]
        used_by = sample.threads_using(matrix, rows)
        counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
        kept = np.flatnonzero((used_by >= self.min_threads) & (counts >= MIN_SHARE * len(rows)))
        features = matrix[:, kept].tocsc()
        effects = regress(features, outcome, sample.dense("log_length")[rows], cluster, weights)
        tested = np.flatnonzero(effects.se > 0)
        # Among equals, the commonest feature of the first family leads: "oil" before "the oil" or a concept.
        tested = tested[np.argsort(-np.round(np.abs(effects.beta / effects.se)[tested], 6), kind="stable")]
        beta, se, p, margin = (values[tested] for values in (effects.beta, effects.se, effects.p, effects.margin))
        numbers = np.column_stack([beta, p, benjamini_hochberg(p), se, beta - margin, beta + margin]).tolist()

        findings = []
        for column, (effect, chance, q, error, low, high) in zip(kept[tested].tolist(), numbers, strict=True):
            family, name = self.columns[column]
            findings.append(
                Finding(
                    target=target,
                    family=family,
                    feature=name,
                    beta=effect,
                    p=chance,
                    q=q,
                    se=error,
                    low=low,
                    high=high,
                    comments=int(counts[column]),
                    threads=int(used_by[column]),
                    share=int(counts[column]) / len(rows),
                    significant=q <= self.fdr,
                    proxy=coverage.proxy,
                    label=explain(family, name),
                )
            )
        found = [place for place, finding in enumerate(findings) if finding.significant]
        coverage.features, coverage.found = len(findings), len(found)
        if found:
            self._illustrate([findings[place] for place in found], features[:, tested[found]], rows, outcome)
        elif not findings:
            coverage.note = f"No feature appears in {self.min_threads} threads."
        return findings, coverage

    def _outcome(self, scores: list[str]) -> tuple[Ints, Floats, Floats]:
        """The rows that have all the scores, the standardised score or difference of two, and the rows' weights."""
        labels = [self.sample.labels(score) for score in scores]
        values = np.array([label.values for label in labels])
        rows = np.flatnonzero(np.isfinite(values).all(axis=0))
        # Comments count equally, as in the paper, unless the cap on one reader or question left less than one vote.
        weights = np.minimum(np.min([label.weights[rows] for label in labels], axis=0), 1)
        site = np.unique(self.sample.site[rows], return_inverse=True)[1]
        outcome = np.zeros(len(rows))
        for sign, value in zip((1, -1), values[:, rows], strict=False):
            # Sites differ in both vocabulary and generosity, and that alone must not make a finding.
            centred = value - (np.bincount(site, weights * value) / np.bincount(site, weights))[site]
            if not len(rows) or centred.std() < 1e-12:
                return rows, np.zeros(len(rows)), weights
            outcome += sign * centred / centred.std()
        return rows, outcome.round(12), weights

    def _illustrate(self, found: list[Finding], matrix: "csc_array[np.float32]", rows: Ints, outcome: Floats) -> None:
        lengths = self.sample.dense("log_length")[rows]
        design = np.column_stack([np.ones(len(rows)), lengths])
        surprise = outcome - design @ np.linalg.lstsq(design, outcome)[0]
        for column, (finding, echo) in enumerate(zip(found, find_echoes(found, matrix, outcome, lengths), strict=True)):
            finding.echo = bool(echo)
            phrases = [finding.feature] if finding.family == "ngram" else self.nouns.get(finding.feature, [])
            finding.sentence = sentence(finding, phrases if finding.family == "concept" else [])
            entries = slice(matrix.indptr[column], matrix.indptr[column + 1])
            places = matrix.indices[entries]
            merit = np.sign(finding.beta) * surprise[places] * matrix.data[entries]
            finding.examples = examples_for(self.sample, rows[places], merit, phrases, self.examples)
