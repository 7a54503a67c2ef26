"""A forecaster's own record: Brier score, calibration, and the comments that helped or misled them."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from sqlite_utils import Database

from readworthy_server.labels.activity import Probabilities, brier, load_activity, outcome_of
from readworthy_server.labels.updates import Ledger, credit_readings
from readworthy_server.store.questions import State

CALIBRATION_BINS = 5
COMMENTS_LISTED = 10
EXCERPT_CHARACTERS = 200
DIGITS = 4


@dataclass(slots=True)
class CalibrationBin:
    """Of the probabilities from `low` to `high`: their mean, and how often the thing happened."""

    low: float
    high: float
    forecast: float
    observed: float
    count: int


@dataclass(slots=True)
class QuestionResult:
    title: str
    url: str | None
    state: State
    brier: float | None
    probabilities: Probabilities  # the last forecast that counts


@dataclass(slots=True)
class CommentEffect:
    url: str | None
    title: str
    comment_id: str
    excerpt: str  # empty where pages differed, since the stored wording may not be the one that this reader saw
    change: float  # its share of the change in the Brier score, so below 0 helped


@dataclass(slots=True)
class Record:
    brier: float | None
    resolved: int
    calibration: list[CalibrationBin]
    questions: list[QuestionResult]  # latest first
    helped: list[CommentEffect]  # strongest first
    misled: list[CommentEffect]


def forecaster_record(db: Database, reader: int) -> Record:
    results = []
    claims: list[tuple[float, float]] = []
    changes: defaultdict[int, float] = defaultdict(float)
    threads = db.execute(
        """select threads.id, url from forecasts join threads on threads.id = thread
        where reader = ? group by thread order by max(forecasts.time) desc""",
        [reader],
    )
    for thread, url in threads.fetchall():
        activity = load_activity(db, thread, reader)
        if not activity or not activity.forecasts:
            continue
        last, outcome = activity.forecasts[-1].probabilities, outcome_of(activity.question)
        score = None if outcome is None else round(brier(last, outcome), DIGITS)
        results.append(QuestionResult(activity.question.title, url, activity.question.state, score, last))
        if outcome is None:
            continue
        # The chance of "no" only mirrors the chance of "yes".
        claims += list(zip(last, outcome, strict=False))[1 if len(outcome) == 2 else 0 :]
        ledger = Ledger(outcome)
        credit_readings(ledger, activity)
        for update in ledger.updates:
            for row, share in update.credits.items():
                changes[row] += share * (update.change or 0)

    scores = [result.brier for result in results if result.brier is not None]
    ranked = sorted((round(change, DIGITS), row) for row, change in changes.items())
    return Record(
        brier=round(fmean(scores), DIGITS) if scores else None,
        resolved=len(scores),
        calibration=_calibration(claims),
        questions=results,
        helped=[_describe(db, row, change) for change, row in ranked[:COMMENTS_LISTED] if change < 0],
        misled=[_describe(db, row, change) for change, row in ranked[::-1][:COMMENTS_LISTED] if change > 0],
    )


def _calibration(claims: list[tuple[float, float]]) -> list[CalibrationBin]:
    bins: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)
    for claim in claims:
        bins[min(int(claim[0] * CALIBRATION_BINS), CALIBRATION_BINS - 1)].append(claim)
    return [
        CalibrationBin(
            low=number / CALIBRATION_BINS,
            high=(number + 1) / CALIBRATION_BINS,
            forecast=round(fmean(probability for probability, _ in members), DIGITS),
            observed=round(fmean(happened for _, happened in members), DIGITS),
            count=len(members),
        )
        for number, members in sorted(bins.items())
    ]


def _describe(db: Database, row: int, change: float) -> CommentEffect:
    url, title, comment_id, text = db.execute(
        """select url, questions.title, comment_id, iif(varies, '', comments.text)
        from comments join threads on threads.id = comments.thread join questions on questions.thread = threads.id
        where comments.id = ?""",
        [row],
    ).fetchone()
    return CommentEffect(url, title, comment_id, textwrap.shorten(text, EXCERPT_CHARACTERS, placeholder="…"), change)
