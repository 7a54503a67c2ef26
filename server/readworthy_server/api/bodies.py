"""What requests may hold. Lists stop at their first bad item, so that errors stay small."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, field_validator

from readworthy_server import limits
from readworthy_server.api.fields import (
    Article,
    Body,
    CommentText,
    Date,
    Id,
    Name,
    NetVotes,
    RowId,
    Title,
    Url,
    Votes,
    seconds,
)
from readworthy_server.identity import identify
from readworthy_worker.records import Comment, Thread, votes_from


class CommentIn(Body):
    id: Id
    text: CommentText = Field(description="Quoted lines start with `>`; code sits in backticks.")
    parent_id: Name | None = None
    author: Name | None = None
    by_op: bool | None = None
    time: datetime | None = None
    likes: Votes | None = None
    dislikes: Votes | None = None
    score: NetVotes | None = Field(default=None, description="Likes minus dislikes, where a site shows only that.")

    def record(self) -> Comment:
        likes, dislikes = votes_from(self.likes, self.dislikes, self.score)
        return Comment(
            self.id, self.text, self.parent_id or None, self.author, self.by_op, seconds(self.time), likes, dislikes
        )


class ThreadIn(Body):
    url: Url
    site: Name | None = None
    thread_id: Name | None = None
    title: Title | None = None
    text: Article | None = Field(default=None, description="The article or question.")
    time: datetime | None = None
    comments: list[CommentIn] = Field(default=[], max_length=limits.THREAD_COMMENTS, fail_fast=True)

    @field_validator("comments")
    @classmethod
    def _ids_are_unique(cls, comments: list[CommentIn]) -> list[CommentIn]:
        first: dict[str, int] = {}
        for position, comment in enumerate(comments):
            if first.setdefault(comment.id, position) != position:
                raise ValueError(f"comments {first[comment.id]} and {position} have the same id")
        return comments

    def record(self) -> Thread:
        site, thread_id = identify(self.url, self.site, self.thread_id)
        comments = [comment.record() for comment in self.comments]
        return Thread(comments, site, thread_id, self.title or "", self.text or "", seconds(self.time))


class QuestionIn(Body):
    title: Title = Field(min_length=1)
    text: Article | None = None
    options: Annotated[list[Id], Field(min_length=2, max_length=limits.QUESTION_OPTIONS)] | None = Field(
        default=None, description="Left out for a yes/no question."
    )
    closes: Date | None = None


class TipRequest(Body):
    exclude: list[Id] = Field(default=[], max_length=limits.THREAD_COMMENTS, fail_fast=True)


class EventBase(Body):
    id: Id = Field(description="Made by the client. An id that was already applied is not applied again.")
    thread: Id
    time: Date | None = None
    tip: RowId | None = None


class RatingEvent(EventBase):
    type: Literal["rating"]
    comment_id: Id
    stars: Annotated[int, Field(ge=1, le=5)] | None = Field(description="Null undoes the rating.")


class ForecastEvent(EventBase):
    type: Literal["forecast"]
    probabilities: list[Annotated[float, Field(ge=0, le=1)]] = Field(
        min_length=2, max_length=limits.QUESTION_OPTIONS, description="[no, yes], or one for each option."
    )
    comment_id: Id | None = Field(default=None, description="The comment that the update was made from.")

    @field_validator("probabilities")
    @classmethod
    def _sum_to_one(cls, probabilities: list[float]) -> list[float]:
        total = sum(probabilities)
        if abs(total - 1) > 0.02:
            raise ValueError(f"they add up to {total:.3g}, not 1")
        return [round(probability / total, 6) for probability in probabilities]


class ReadingEvent(EventBase):
    type: Literal["reading"]
    comment_ids: list[Id] = Field(min_length=1, max_length=limits.THREAD_COMMENTS, fail_fast=True)


Event = RatingEvent | ForecastEvent | ReadingEvent


class EventsIn(Body):
    events: list[Annotated[Event, Field(discriminator="type")]] = Field(
        max_length=limits.REQUEST_EVENTS, fail_fast=True
    )


class PairingIn(Body):
    code: Id


class InvitationIn(Body):
    name: Name = ""


class OutcomeIn(Body):
    outcome: Annotated[int, Field(ge=0, lt=limits.QUESTION_OPTIONS)] | Literal["annulled"] | None = Field(
        description="1 for yes, 0 for no, or an option's index. Null reopens the question."
    )
    known_at: Date | None = Field(default=None, description="When the outcome became known; now, if left out.")


class Paging(Body):
    after: int = Field(default=0, ge=0, le=2**53, description="The last id of the page before.")
    limit: int = Field(default=100, ge=1, le=1000)
