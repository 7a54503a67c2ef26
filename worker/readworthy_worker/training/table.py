"""The evidence as arrays: each comment's inputs, labels, site and fold."""

import ipaddress
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from hashlib import blake2b

import numpy as np

from readworthy_worker.features import Batch, Vocabulary, chunked, describe
from readworthy_worker.models.head import Provenance
from readworthy_worker.models.inputs import Inputs, View, united
from readworthy_worker.records import TARGETS, LabelledThread
from readworthy_worker.text.arrays import Bools, Floats, Ints, Keys
from readworthy_worker.training.outliers import implausible_votes

FOLDS = 4
VOTE_TARGETS = ("popularity", "engagement")
READER_TARGETS = ("editor_pick", "rating", "influence", "benefit")
QUALITY_SOURCES = ("popularity", "editor_pick", "rating", "benefit")
TERM_FAMILIES = ("ngram", "pos", "concept")
MAX_TERMS = {"ngram": 30_000, "pos": None, "concept": 1_000}
MAX_COMMENTS = 200_000  # of one network; more would cost time and memory for little gain
MAX_WEIGHT = 50
_SUFFIX = re.compile(r".{1,3}|blog|club|community|example|forum|info|local|news|online|site|social|test|world")


def network_of(site: str) -> str:
    """What related sites share: "reddit" for reddit.com/r/books, "stackexchange" for math.stackexchange.com."""
    host = site.partition("/")[0]
    try:
        return str(ipaddress.ip_address(host.partition(":")[0]))
    except ValueError:
        return next((label for label in reversed(host.split(".")) if not _SUFFIX.fullmatch(label)), host)


def key_of(*parts: object) -> int:
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest())


@dataclass(frozen=True, eq=False)
class Table:
    """Every array has a row for each comment."""

    inputs: Inputs
    site: Keys
    thread: Keys
    group: Ints
    fold: Ints
    proxy: Bools
    values: dict[str, Floats]  # by score
    weights: dict[str, Floats]  # 0 where there is no label, the comment is not English, or its votes are implausible
    digests: dict[str, Keys]  # of the labels of the comment's thread; 0 where it has none

    def __len__(self) -> int:
        return len(self.site)

    def of_sites(self, sites: Iterable[str]) -> "Table":
        rows = np.flatnonzero(np.isin(self.site, np.array([key_of(site) for site in sites], np.uint64)))
        if len(rows) == len(self):
            return self
        parts = (getattr(self, field.name) for field in fields(self)[1:])
        taken = ({k: v[rows] for k, v in part.items()} if isinstance(part, dict) else part[rows] for part in parts)
        return Table(self.inputs.take(rows), *taken)  # type: ignore[arg-type]

    def labelled(self, *targets: str) -> Bools:
        return np.logical_or.reduce([self.weights[target] > 0 for target in targets])  # type: ignore[no-any-return]

    def provenance(self, target: str) -> Provenance:
        firsts = np.unique(self.inputs.thread, return_index=True)[1]
        firsts = firsts[self.digests[target][firsts] != 0]
        return Provenance(self.site[firsts], self.thread[firsts], self.digests[target][firsts])

    def seen_by(self, provenance: Provenance) -> Bools:
        """The rows of every group that holds a thread of `provenance`."""
        return np.isin(self.group, self.group[np.isin(self.thread, provenance.threads)])


def tabulate(
    data: Sequence[LabelledThread], known: Iterable[Vocabulary], progress: Callable[[float], None] = lambda _: None
) -> Table:
    """`known` are the vocabularies of existing models, which must be able to score the table too."""
    threads: list[LabelledThread] = []
    batches: list[Batch] = []
    groups: dict[str, int] = {}
    vocabularies = list(known)
    for members in _by_network(data):
        first = len(batches)
        for chunk in chunked(labelled.thread for labelled in members):
            batches.append(describe(chunk))
            progress(0.3 * (len(threads) + sum(len(batch.threads) for batch in batches[first:])) / len(data))
        vocabularies += _vocabularies(batches[first:])
        threads += members
        for labelled in members:
            groups.setdefault(labelled.group, len(groups))

    shared, sizes = united(vocabularies), [len(batch.threads) for batch in batches]
    views: list[View] = ["prose", "whole"] if any(not all(_lacks(t)) for t in threads) else ["prose"]
    parts: list[Inputs] = []
    while batches:  # a batch is let go as soon as it is read, as all their caches together would be large
        parts.append(Inputs.of(batches.pop(0), shared, views))
        progress(0.6 + 0.4 * len(parts) / len(sizes))
    inputs = Inputs.joined(parts, sizes)

    def by_row(keys: Iterable[int]) -> Keys:
        return np.array(list(keys), np.uint64)[inputs.thread]

    labels = {target: _labels(threads, target, inputs) for target in (*VOTE_TARGETS, *READER_TARGETS)}
    site = by_row(key_of(labelled.thread.site) for labelled in threads)
    implausible = implausible_votes(inputs, site, labels["popularity"][1] > 0)
    for target in VOTE_TARGETS:
        labels[target][1][implausible] = 0
    digests = {target: by_row(_digest(labelled, target) for labelled in threads) for target in labels}
    digests["quality"] = np.bitwise_xor.reduce([digests[target] for target in QUALITY_SOURCES])
    return Table(
        inputs,
        site=site,
        thread=by_row(
            key_of(labelled.thread.site, labelled.thread.thread_id or labelled.group) for labelled in threads
        ),
        group=np.array([groups[labelled.group] for labelled in threads])[inputs.thread],
        fold=_folds(threads)[inputs.thread],
        proxy=np.array([labelled.proxy for labelled in threads])[inputs.thread],
        values={target: values for target, (values, _) in labels.items()},
        weights={target: weights for target, (_, weights) in labels.items()},
        digests={target: digests[target] for target in TARGETS},
    )


def _by_network(data: Sequence[LabelledThread]) -> list[list[LabelledThread]]:
    """Each network's threads, in an order that does not depend on the order given. Readers' evidence comes first."""
    networks: defaultdict[str, list[LabelledThread]] = defaultdict(list)
    sizes: defaultdict[str, int] = defaultdict(int)
    for labelled in sorted(data, key=lambda t: (_lacks(t), key_of(t.group), t.thread.thread_id)):
        network = network_of(labelled.thread.site)
        if labelled.thread.comments and sizes[network] < MAX_COMMENTS:
            networks[network].append(labelled)
            sizes[network] += len(labelled.thread.comments)
    return [networks[name] for name in sorted(networks)]


def _lacks(labelled: LabelledThread) -> list[bool]:
    return [not labelled.labels.get(target) for target in reversed(READER_TARGETS)]


def _folds(threads: Sequence[LabelledThread]) -> Ints:
    """Each site's groups are dealt out in turn, so that even three rated threads fall into three folds."""
    dealt: defaultdict[str, int] = defaultdict(int)
    folds: dict[str, int] = {}
    for labelled in threads:
        if labelled.group not in folds:
            site = labelled.thread.site
            folds[labelled.group] = (key_of(site) + dealt[site]) % FOLDS
            dealt[site] += 1
    return np.array([folds[labelled.group] for labelled in threads])


def _vocabularies(batches: Sequence[Batch]) -> list[Vocabulary]:
    """The commonest terms, which takes no label into account. A term of one thread alone is never kept."""
    return [Vocabulary.fit(family, batches, 3, 2, MAX_TERMS[family]) for family in TERM_FAMILIES]


def _labels(threads: Sequence[LabelledThread], target: str, inputs: Inputs) -> tuple[Floats, Floats]:
    values, weights = np.zeros((2, len(inputs)))
    first = 0
    for labelled in threads:
        if labels := labelled.labels.get(target):
            rows = first + np.fromiter(labels, np.intp)
            values[rows] = [label.value for label in labels.values()]
            weights[rows] = [label.weight for label in labels.values()]
        first += len(labelled.thread.comments)
    usable = inputs.english & np.isfinite(values) & (weights > 0)
    return np.where(usable, values, 0), np.where(usable, np.minimum(weights, MAX_WEIGHT), 0)


def _digest(labelled: LabelledThread, target: str) -> int:
    labels, comments = labelled.labels.get(target), labelled.thread.comments
    if not labels:
        return 0
    entries = sorted((comments[at].id, label.value * 1e6 // 1, label.weight * 1e6 // 1) for at, label in labels.items())
    return key_of(target, entries)
