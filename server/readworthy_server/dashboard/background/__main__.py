"""The child process: runs one task, and reports changes to its Run as lines of JSON."""

import json
import logging
import os
import sys

from readworthy_server.dashboard.background.tasks import TASKS
from readworthy_server.errors import ReadworthyError
from readworthy_server.queueing.children import end_with_parent
from readworthy_server.queueing.processes import start_logging
from readworthy_server.settings import load_settings
from readworthy_server.store.database import Store


def tell(**changes: object) -> None:
    print(json.dumps(changes), flush=True)


def main(task: str, arguments: str) -> None:
    end_with_parent()
    start_logging(task)
    if task != "import":  # which holds the write lock, so readers are better served by its ending soon
        os.nice(5)
    try:
        with Store(load_settings()) as store:
            summary = TASKS[task](store, lambda stage, done: tell(stage=stage, fraction=done), **json.loads(arguments))
        tell(summary=summary or "Done")
    except (ReadworthyError, OSError) as error:
        tell(error=str(error))
    except Exception:
        logging.exception("The task failed.")  # the default traceback would print text that may quote a comment


if __name__ == "__main__":
    main(*sys.argv[1:])
