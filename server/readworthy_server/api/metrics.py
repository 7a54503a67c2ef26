"""Prometheus metrics. Labels are route patterns, never addresses, readers or threads."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from readworthy_server.queueing.health import check_health
from readworthy_server.store import counters
from readworthy_server.store.database import Store
from readworthy_worker.tasks.broker import RECORDER, SCORER, TRAINER


class Metrics(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self.requests = Histogram(
            "readworthy_request_seconds", "Time to answer a request.", ["route", "status"], registry=self._registry
        )

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        db, settings = self._store.db, self._store.settings
        health = check_health(db, settings)
        for name, meaning, value in (
            ("up", "1 while the server can score.", health.ok),
            ("problems", "Problems that health reports.", len(health.problems)),
            ("pending_threads", "Threads waiting for scores.", health.pending_threads),
            ("pending_comments", "Comments waiting for scores.", health.pending_comments),
            ("oldest_pending_seconds", "How long the oldest has waited.", health.oldest_pending_seconds),
            ("database_bytes", "Size of the database file.", settings.database_path.stat().st_size),
        ):
            yield GaugeMetricFamily(f"readworthy_{name}", meaning, value)
        yield CounterMetricFamily("readworthy_scored_comments", "Comments scored.", counters.total(db, counters.SCORED))
        yield CounterMetricFamily(
            "readworthy_evidence", "Changes to the evidence.", counters.total(db, counters.EVIDENCE)
        )
        workers = GaugeMetricFamily("readworthy_workers", "Workers that are alive.", labels=["role"])
        for role in (SCORER, RECORDER, TRAINER):
            workers.add_metric([role], sum(worker.alive and worker.role == role for worker in health.workers))
        yield workers
