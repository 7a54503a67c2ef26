"""Fit models to a community's evidence, test them on held-out threads, and promote the winners."""

from readworthy_worker.training.retraining import SiteResult, fit_model, fit_starter, train
from readworthy_worker.training.verdicts import Verdict

__all__ = ["SiteResult", "Verdict", "fit_model", "fit_starter", "train"]
