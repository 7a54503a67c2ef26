"""From labelled threads to each site's next model."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from threadpoolctl import threadpool_limits

from readworthy_worker.models import Model
from readworthy_worker.models.head import Head, Provenance
from readworthy_worker.records import TARGETS, LabelledThread
from readworthy_worker.training.contests import contests_for
from readworthy_worker.training.learners import Learner, Split
from readworthy_worker.training.table import QUALITY_SOURCES, READER_TARGETS, VOTE_TARGETS, key_of, network_of, tabulate
from readworthy_worker.training.verdicts import CURRENT, Judge, Verdict

READING_SHARE = 0.3  # of the whole time
NO_EVIDENCE = "no evidence yet"


@dataclass(frozen=True)
class SiteResult:
    site: str
    model: Model | None  # the site's whole new model, or None when nothing was promoted
    report: list[Verdict]


def train(
    data: Sequence[LabelledThread],
    current: Callable[[str], Model],
    progress: Callable[[str, float], None] = lambda _stage, _done: None,
    starter: Model | None = None,
) -> list[SiteResult]:
    """A result for each site in `data`. Candidates for quality build on `starter`, the shipped model by default."""
    serving = {site: current(site) for site in sorted({t.thread.site for t in data if t.thread.comments})}
    if not serving:
        return []
    starter = starter or Model.starter()
    reports: defaultdict[str, list[Verdict]] = defaultdict(list)
    promoted: defaultdict[str, dict[str, Head]] = defaultdict(dict)
    with threadpool_limits(1):  # sums keep one order, so the bytes do not depend on the number of cores
        for site, verdict, head in _verdicts(data, serving, starter, progress):
            reports[site].append(verdict)
            if head:
                promoted[site][verdict.target] = head

    models: dict[tuple[Head | None, ...], Model] = {}
    results = []
    for site, old in serving.items():
        heads = old.heads | promoted[site]
        key = tuple(heads.get(target) for target in TARGETS)
        if promoted[site] and key not in models:
            models[key] = _as_stored(heads)
        results.append(SiteResult(site, models[key] if promoted[site] else None, reports[site]))
    progress("done", 1)
    return results


def _verdicts(
    data: Sequence[LabelledThread], serving: dict[str, Model], starter: Model, progress: Callable[[str, float], None]
) -> Iterator[tuple[str, Verdict, Head | None]]:
    known = [vocabulary for model in {starter, *serving.values()} for vocabulary in model.vocabularies.values()]
    pooled = Learner(tabulate(data, known, lambda done: progress("describing comments", done * READING_SHARE)), starter)
    networks: defaultdict[str, list[str]] = defaultdict(list)
    for site in serving:
        networks[network_of(site)].append(site)

    rows_done = 0
    for network, sites in networks.items():
        table = pooled.table.of_sites(sites)
        own = pooled if table is pooled.table else Learner(table, starter)
        for step, target in enumerate(TARGETS):
            done = (rows_done + len(table) * step / len(TARGETS)) / len(pooled.table)
            progress(f"testing {target} on {network or 'the site'}", READING_SHARE + (1 - READING_SHARE) * done)
            builds_on = own.starter if target not in READER_TARGETS else None
            seen = table.seen_by(builds_on.provenance if builds_on else Provenance())
            judges = [Judge(contest) for contest in contests_for(target, own, pooled, seen)]
            for site in sites:
                yield site, *_settle(target, judges, key_of(site), serving[site].heads.get(target))
        rows_done += len(table)


def _settle(target: str, judges: list[Judge], site: int, current: Head | None) -> tuple[Verdict, Head | None]:
    """Quality may have two judges. Readers have the first say; where they settle nothing, the votes decide."""
    table = judges[0].contest.learner.table
    own = table.site == site
    if not (table.labelled(*(QUALITY_SOURCES if target == "quality" else [target])) & own).any():
        return Verdict(target, False, NO_EVIDENCE), None
    judge, *others = [judge for judge in judges if (judge.contest.measure.evidence & own).any()] or judges[:1]
    verdict = judge(site, current)
    has_own_head = current is not None and site in current.provenance.sites
    if others and not verdict.promoted and not (has_own_head and verdict.winner == CURRENT):
        verdict = others[0](site, current)
        # New votes must not wipe out the readers' taste, which is learned again on top of them.
        if verdict.promoted and has_own_head and (with_taste := judge(site, None)).promoted:
            verdict = with_taste
        else:
            judge = others[0]
    head = judge.contest.final(verdict.winner, site) if verdict.promoted and verdict.winner else None
    return replace(verdict, promoted=head is not None), head


def fit_model(data: Sequence[LabelledThread]) -> Model:
    """The usual recipe for every score that has labels, from scratch, with no test and no promotion."""
    if not any(labelled.thread.comments for labelled in data):
        return Model({})
    with threadpool_limits(1):
        learner, whole = Learner(tabulate(data, ()), Model({})), Split()
        heads = {"quality": learner.from_readers("readers", whole) or learner.from_votes(whole)}
        heads |= {target: learner.with_trees(target, whole) for target in VOTE_TARGETS}
        heads |= {target: learner.from_labels(target, "wording", whole) for target in READER_TARGETS}
        return _as_stored({t: learner.finished(t, head, learner.table) for t, head in heads.items() if head})


def fit_starter(data: Sequence[LabelledThread], reference_sites: Iterable[str]) -> Model:
    """A model for sites that are not in `data`. The comments of `reference_sites` define the scale of quality."""
    with threadpool_limits(1):
        learner = Learner(tabulate(data, ()), Model({}))
        reference = Learner(learner.table.of_sites(reference_sites), Model({}))
        heads = {"quality": learner.portable()} | {t: learner.with_trees(t, Split()) for t in VOTE_TARGETS}
        return _as_stored({t: reference.finished(t, head, learner.table) for t, head in heads.items() if head})


def _as_stored(heads: dict[str, Head]) -> Model:
    """Read back from its bytes, so that it is checked and scores exactly as it will after a restart."""
    return Model.from_bytes(Model(heads).to_bytes())
