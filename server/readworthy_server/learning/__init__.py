"""Retraining jobs, and which model version serves each site."""
