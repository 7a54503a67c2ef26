"""A simulated forecasting community with planted effects, for tests, benchmarks and the demo."""

from readworthy_server.simulation.community import SITE, Community, simulate
from readworthy_server.simulation.planted import ALL_EFFECTS, PLANTED, Truth

__all__ = ["ALL_EFFECTS", "PLANTED", "SITE", "Community", "Truth", "simulate"]
