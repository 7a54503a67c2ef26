"""The speed of differential language analysis, and how often it finds something in real text with random scores.

python -m benchmarks.analysis CORPUS [--comments 12000] [--repeats 100]
"""

import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import click
import numpy as np
from scipy.special import stdtr

from readworthy_server.tables.threads import group_threads, read_comments
from readworthy_worker.analysis import analyze
from readworthy_worker.analysis.regression import benjamini_hochberg, regress
from readworthy_worker.analysis.sample import Sample
from readworthy_worker.records import Label, LabelledThread
from readworthy_worker.text.arrays import Floats

# From a thread's level and a comment's noise, both standard normal. No word has an effect.
NULL_SCORES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "normal": lambda level, noise: level + noise,
    "skewed threads": lambda level, noise: np.exp(level) + noise,
    "skewed comments": lambda level, noise: np.exp(level / 2 + noise),
    "yes or no": lambda level, noise: (level / 2 + noise > 1).astype(np.float64),
}


def false_discoveries(sample: Sample, repeats: int) -> None:
    features = sample.sparse("ngram", min_threads=10, min_comments=len(sample) // 1000)[1].tocsc()
    lengths, random = sample.dense("log_length"), np.random.default_rng(0)
    print(f"Runs of {repeats} with any finding at q <= 0.05 among {features.shape[1]:,} n-grams (5% are allowed)")
    print("simulated score   ours  clustered errors alone")
    for name, score in NULL_SCORES.items():
        found = np.zeros(2)
        for _ in range(repeats):
            outcome = score(random.normal(size=len(sample.data))[sample.item], random.normal(size=len(sample)))
            effects = regress(features, outcome, lengths, sample.item, np.ones(len(sample)))
            plain = 2 * stdtr(effects.degrees, -np.abs(effects.beta) / effects.clustered_se)
            found += [(benjamini_hochberg(p[np.isfinite(p)]) <= 0.05).any() for p in (effects.p, plain)]
        print(f"{name:16} {found[0] / repeats:5.0%}  {found[1] / repeats:22.0%}")


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--comments", default=12_000, show_default=True, help="How many of the corpus's comments to use.")
@click.option("--repeats", default=100, show_default=True, help="Runs for each kind of random score.")
def main(corpus: Path, comments: int, repeats: int) -> None:
    data = []
    for number, (thread, rows) in enumerate(group_threads(islice(read_comments(corpus), comments))):
        values = (row.rating or row.editor_pick or np.log1p(row.likes or 0) for row in rows)
        labels = {place: Label(float(value)) for place, value in enumerate(values)}
        data.append(LabelledThread(thread, {"rating": labels}, str(number)))
    count = sum(len(item.thread.comments) for item in data)
    started = time.process_time()
    analysis = analyze(data)
    seconds = time.process_time() - started
    print(f"{count:,} comments, {len(analysis.findings):,} features, {len(analysis.significant):,} significant")
    print(f"{seconds / count * 1000:.3f} ms of CPU a comment, from raw text to findings with examples")
    if repeats:
        false_discoveries(Sample(data), repeats)


if __name__ == "__main__":
    main()
