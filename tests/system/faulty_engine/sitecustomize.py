"""Put on a scorer's PYTHONPATH, this makes marked comments break the real engine in the way that they name."""

import os
import signal
import sys
import time
from pathlib import Path

if "scorer" in sys.orig_argv:
    from readworthy_worker.models import Model

    sound = Model.score

    def score(self, threads):
        for text in (comment.text for thread in threads for comment in thread.comments):
            if text.startswith("FAULT raise"):
                raise ValueError(text)
            if text == "FAULT crash":
                os.kill(os.getpid(), signal.SIGKILL)
            while text == "FAULT spin":
                pass
            if text.startswith("FAULT hold ") and not (signpost := Path(text.split(" ", 2)[2])).exists():
                signpost.touch()
                time.sleep(600)
        return sound(self, threads)

    Model.score = score
