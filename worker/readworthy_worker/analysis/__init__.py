"""Differential language analysis: which language goes with each measured score, at equal length."""

from readworthy_worker.analysis.differential import analyze
from readworthy_worker.analysis.findings import Analysis, Coverage, Example, Finding

__all__ = ["Analysis", "Coverage", "Example", "Finding", "analyze"]
