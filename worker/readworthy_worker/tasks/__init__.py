"""Scoring as Celery tasks."""
