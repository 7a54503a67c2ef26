"""Keeping child processes running until Ctrl-C, and leaving none behind."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from readworthy_server.settings import Settings

LONGEST_PAUSE_SECONDS = 8
STEADY_SECONDS = 10


class Child:
    """One process in a session of its own, so that a terminal's signals reach the supervisor alone."""

    def __init__(self, settings: Settings, role: str) -> None:
        self.role = role
        self.environment = os.environ | settings.as_environment()
        self.process: subprocess.Popen[bytes] | None = None
        self.start_at = self.pause = 0.0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process and (status := self.process.poll()) is not None:
            self.stop()
            with suppress(OSError):  # the log may be on a full disk
                print(f"The {self.role} ended with status {status}; starting it again.", file=sys.stderr)
            steady = now - self.start_at > STEADY_SECONDS
            self.pause = 0 if steady else min(2 * self.pause + 0.1, LONGEST_PAUSE_SECONDS)
            self.start_at = now + self.pause
        if not self.process and now >= self.start_at:
            self.start_at = now
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "readworthy_server.queueing.processes", self.role],
                env=self.environment,
                stdin=subprocess.PIPE,
                start_new_session=True,
                umask=0o077,
            )

    def stop(self) -> None:
        """Nothing is acknowledged before it is on disk, so no process needs a gentle end."""
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.communicate()
            self.process = None


def end_with_parent() -> None:
    """For a child whose standard input is a pipe that its parent holds open: that closes however the parent ends."""

    def watch() -> None:
        os.read(0, 1)
        with suppress(ProcessLookupError):  # a child that leads a process group takes its own children along
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def supervise(children: Sequence[Child], each_turn: Callable[[], None] = lambda: None) -> None:
    stops: list[int] = []
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup asks us to outlive the terminal
        signals.append(signal.SIGHUP)
    for number in signals:
        signal.signal(number, lambda received, _frame: stops.append(received))
    try:
        while not stops:
            for child in children:
                child.keep_running()
            each_turn()
            time.sleep(0.1)
    finally:
        for child in children:
            child.stop()
