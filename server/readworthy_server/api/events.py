"""Ratings, forecasts and readings, each applied exactly once however often it is sent."""

import time
from functools import lru_cache, partial

from apiflask import APIBlueprint

from readworthy_server.api.auth import auth, charge_for, current_reader
from readworthy_server.api.bodies import Event, EventsIn, ForecastEvent, RatingEvent, ReadingEvent
from readworthy_server.api.context import current_store
from readworthy_server.api.fields import seconds
from readworthy_server.api.replies import EventResult, EventsOut
from readworthy_server.api.threads import open_visit
from readworthy_server.errors import ConflictError, NotFoundError
from readworthy_server.labels.witnesses import note_page
from readworthy_server.store.evidence import Visit, is_new_event

blueprint = APIBlueprint("events", __name__, tag="Evidence")


@blueprint.post("/events")
@blueprint.auth_required(auth)
@blueprint.input(EventsIn, arg_name="batch")
@blueprint.output(EventsOut)
def send_events(batch: EventsIn) -> EventsOut:
    """Record ratings, forecasts and readings, in order."""
    charge_for(sum(len(event.comment_ids) if isinstance(event, ReadingEvent) else 1 for event in batch.events))
    results = []
    with current_store().write() as db:
        visit = lru_cache(maxsize=16)(partial(open_visit, db))
        for event in batch.events:
            try:
                with db.atomic():
                    if new := is_new_event(db, current_reader().id, event.id):
                        _apply(visit(event.thread), event)
                results.append(EventResult(id=event.id, status="applied" if new else "duplicate"))
            except (NotFoundError, ConflictError) as error:
                results.append(EventResult(id=event.id, status="rejected", message=str(error)))
        applied = [event for event, result in zip(batch.events, results, strict=True) if result.status == "applied"]
        for page in map(visit, {event.thread for event in applied if not isinstance(event, ReadingEvent)}):
            note_page(db, page.reader, page.thread, page.members.values())
    return EventsOut(results=results)


def _apply(visit: Visit, event: Event) -> None:
    now = time.time()
    at = min(seconds(event.time) or now, now)
    match event:
        case RatingEvent():
            visit.rate(event.comment_id, event.stars, at, event.tip)
        case ForecastEvent():
            visit.forecast(event.probabilities, event.comment_id, at, event.tip)
        case ReadingEvent():
            visit.read(event.comment_ids, at, event.tip)
