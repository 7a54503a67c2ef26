"""kombu's filesystem transport, made safe against half-written and damaged messages."""

import logging
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads

log = logging.getLogger(__name__)


class Channel(filesystem.Channel):
    supports_fanout = False  # nothing is broadcast, so there are no exchange files to damage

    def _put(self, queue: str, payload: Any, **_: Any) -> None:  # type: ignore[override]
        # kombu writes in place, where a consumer can take the file before it is whole.
        partial = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}.{queue}.partial")
        try:
            partial.write_text(dumps(payload), encoding="utf-8")
            partial.rename(partial.with_suffix(".msg"))
        finally:
            partial.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # kombu claims a message by moving it to the system's temporary folder, where comments do not belong.
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                claimed = path.rename(path.with_suffix(".claimed"))
            except FileNotFoundError:
                continue  # another worker was quicker
            try:
                payload = loads(claimed.read_bytes())
                self.Message(payload, channel=self)
                return payload
            except (ValueError, LookupError, TypeError, AttributeError):
                log.warning("Dropped a damaged queue file. Unfinished work is sent again.")
            finally:
                claimed.unlink(missing_ok=True)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
