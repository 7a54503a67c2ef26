"""From stored evidence to what was measured about each comment."""

from readworthy_server.labels.observations import observed
from readworthy_server.labels.record import Record, forecaster_record
from readworthy_server.labels.stored import load_thread
from readworthy_server.labels.threads import labelled_threads

__all__ = ["Record", "forecaster_record", "labelled_threads", "load_thread", "observed"]
