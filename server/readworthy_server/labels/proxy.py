"""A stand-in for readings in imported history: others who forecast near a comment's time count as its readers."""

from bisect import bisect_right
from collections import defaultdict
from heapq import nsmallest

from sqlite_utils import Database

from readworthy_server.labels.activity import Forecast, Probabilities, end_of
from readworthy_server.labels.updates import Exposure, Ledger
from readworthy_server.store.questions import Question

WINDOW_SECONDS = 24 * 3600
NEAREST_FORECASTS = 20  # narrows the window on a busy market
OWN_TRADE_SECONDS = 120  # an anonymous trade this near a comment is probably its author's


def credit_windows(ledger: Ledger, db: Database, question: Question, history: list[Forecast]) -> None:
    """Credit each update to the comment that it replied to, or else share it among those whose window holds it."""
    times = [forecast.time for forecast in history]
    who = [forecast.reader or -1 - place for place, forecast in enumerate(history)]
    preceding: defaultdict[int, list[Exposure]] = defaultdict(list)
    comments = db.execute(
        """select id, author, time from comments
        where thread = ? and imported and time < ? order by id""",
        [question.id, end_of(question)],
    )
    replied_to = {forecast.comment for forecast in history if not forecast.from_own_comment}
    for row, author, posted in comments:
        if row in replied_to:
            continue  # it has direct evidence, which a window would only dilute
        for place in _near(times, posted):
            if not _by_author(history[place], author, posted):
                exposure = ledger.expose(row, who[place], proxy=True)
                if times[place] > posted:
                    preceding[place].append(exposure)

    is_market = any(forecast.reader is None for forecast in history)
    standing: dict[int, Probabilities] = {}
    latest: Probabilities | None = None
    for place, forecast in enumerate(history):
        # A trade moves the price that the last trade left; a forecaster moves from their own last forecast.
        before = forecast.previous or (latest if is_market else standing.get(who[place], latest))
        if forecast.from_own_comment:
            causes = []
        elif forecast.comment is not None:
            causes = [ledger.expose(forecast.comment, who[place])]
        else:
            causes = preceding[place]
        if before:
            ledger.move(forecast.time, before, forecast.probabilities, causes)
        latest = standing[who[place]] = forecast.probabilities


def _near(times: list[float], posted: float) -> list[int]:
    middle = bisect_right(times, posted)
    around = range(max(0, middle - NEAREST_FORECASTS), min(len(times), middle + NEAREST_FORECASTS))
    within = [place for place in around if abs(times[place] - posted) <= WINDOW_SECONDS]
    return nsmallest(NEAREST_FORECASTS, within, key=lambda place: abs(times[place] - posted))


def _by_author(forecast: Forecast, author: str | None, posted: float) -> bool:
    if forecast.reader is None:
        return abs(forecast.time - posted) <= OWN_TRADE_SECONDS
    return author is not None and forecast.name.lower() == author.lower()
