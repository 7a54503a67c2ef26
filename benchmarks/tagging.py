"""How often our tagger agrees with NLTK's perceptron, and which comments are taken for another language.

python -m benchmarks.tagging CORPUS    (needs NLTK's averaged_perceptron_tagger_eng)
"""

from pathlib import Path

import click
import nltk
import numpy as np

from readworthy_server.tables.threads import read_threads
from readworthy_worker.features import chunked, describe
from readworthy_worker.text.lexicon import TAGS

TAGGED = 2000  # comments


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path) -> None:
    threads, tagger = read_threads(corpus), nltk.PerceptronTagger()
    total = sum(len(thread.comments) for thread in threads)
    tokens = describe(threads[:: max(1, total // TAGGED)]).own
    theirs = [tag for row in range(len(tokens)) for _, tag in tagger.tag(tokens.texts(row))]
    # NLTK expects contractions in two parts, so they are left out.
    compared = (tokens.words.is_word & np.array(["'" not in text for text in tokens.words.text]))[tokens.ids]
    agreement = (np.array(TAGS)[tokens.tags] == theirs)[compared].mean()
    print(f"Tags agree on {agreement:.1%} of {compared.sum():,} words")

    foreign = []
    for chunk in chunked(threads):
        comments = [comment for thread in chunk for comment in thread.comments]
        foreign += [comments[row].text for row in np.flatnonzero(~describe(chunk).english).tolist()]
    print(f"{len(foreign):,} of {total:,} comments are marked as not English")
    for text in foreign[:50]:
        print(" ", repr(text[:70]))


if __name__ == "__main__":
    main()
