"""Both papers' experiments on any labelled threads, with Readworthy's own model in the same tables."""

from readworthy_worker.experiments.evaluation import evaluate
from readworthy_worker.experiments.report import Figure, Report, Table

__all__ = ["Figure", "Report", "Table", "evaluate"]
