"""Starting a task in a child process, and following it."""

import json
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from typing import Literal

from flask import current_app

from readworthy_server.errors import ConflictError
from readworthy_server.settings import Settings

Task = Literal["analysis", "authors", "census", "import"]

CRASHED = "the work stopped before it finished, and changed nothing; the server's log says why"


@dataclass(slots=True)
class Run:
    arguments: dict[str, object]
    started_at: float = field(default_factory=time.time)
    stage: str = "Starting"
    fraction: float | None = None
    summary: str | None = None
    error: str | None = None
    finished: bool = False


class Runs:
    """The latest run of each task. A run dies with this process, so its state can too."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.latest: dict[str, Run] = {}
        self._starting = threading.Lock()

    def start(self, task: Task, **arguments: object) -> Run:
        """One of each task at a time. Asking again for what is already running joins it."""
        with self._starting:
            if (running := self.latest.get(task)) and not running.finished:
                if running.arguments != arguments:
                    raise ConflictError(f"another {task} run is under way; start this one when it ends")
                return running
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", __package__, task, json.dumps(arguments)],
                env=os.environ | self.settings.as_environment(),
                stdin=subprocess.PIPE,  # never written: the child ends when it closes
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the server
            )
            run = self.latest[task] = Run(arguments)
        threading.Thread(target=_follow, args=(child, run), daemon=True).start()
        return run


def current_runs() -> Runs:
    runs: Runs = current_app.extensions["dashboard.runs"]
    return runs


def _follow(child: "subprocess.Popen[bytes]", run: Run) -> None:
    try:
        with child:
            for line in child.stdout or ():
                for name, value in json.loads(line).items():
                    setattr(run, name, value)
            child.wait()
    finally:
        if run.summary is None and run.error is None:
            run.error = CRASHED
        run.finished = True
