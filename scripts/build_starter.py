"""Rebuild the starter model and its table of usage from the openly licensed Stack Exchange corpora.

    python scripts/build_starter.py DATA

DATA holds the folders `stackexchange` and `onstartups`, in the import format. The same data give the same bytes.
"""

import argparse
from dataclasses import asdict
from pathlib import Path

import numpy as np

from readworthy_server.labels.votes import vote_labels
from readworthy_server.tables.threads import read_threads
from readworthy_worker.context.usage import USAGE_FILE
from readworthy_worker.features import chunked, describe
from readworthy_worker.models.model import STARTER_FILE
from readworthy_worker.records import LabelledThread
from readworthy_worker.training import fit_starter
from readworthy_worker.training.usage_table import count_usage

# Nothing else may go into a model that ships. The first has both answers and short remarks, as forums do.
REFERENCE, FURTHER = "stackexchange", "onstartups"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    reference = read_threads(folder / REFERENCE)
    threads = reference + read_threads(folder / FURTHER)

    np.savez_compressed(USAGE_FILE, **asdict(count_usage([describe(chunk) for chunk in chunked(threads)])))
    data = [LabelledThread(thread, vote_labels(thread.comments), thread.thread_id) for thread in threads]
    model = fit_starter(data, {thread.site for thread in reference})
    STARTER_FILE.write_bytes(model.to_bytes())
    print(f"{STARTER_FILE.name}: {', '.join(model.heads)}; {STARTER_FILE.stat().st_size / 1e6:.1f} MB; {model.version}")


if __name__ == "__main__":
    main()
