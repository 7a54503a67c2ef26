"""What one app holds, and how a request reaches it."""

from dataclasses import dataclass

from flask import Flask, current_app

from readworthy_server.api.metrics import Metrics
from readworthy_server.api.rates import Rates
from readworthy_server.queueing.dispatcher import Dispatcher
from readworthy_server.store.database import Store


@dataclass(frozen=True, slots=True)
class Services:
    store: Store
    dispatcher: Dispatcher
    rates: Rates
    metrics: Metrics


def services_of(app: Flask) -> Services:
    services: Services = app.extensions["readworthy"]
    return services


def current_store() -> Store:
    return services_of(current_app).store


def current_rates() -> Rates:
    return services_of(current_app).rates


def wake_dispatcher() -> None:
    """Have newly stored work sent now rather than at the next sweep."""
    services_of(current_app).dispatcher.wake.set()
