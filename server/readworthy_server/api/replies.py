"""What replies hold."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, RootModel

from readworthy_server.api.fields import moment
from readworthy_server.badges import Badge
from readworthy_server.labels import Record
from readworthy_server.queueing.health import Health
from readworthy_server.store.questions import Question, State


def also(status: int, description: str, schema: object, kind: str = "application/json") -> Any:
    """A further reply for an operation's OpenAPI description."""
    return {status: {"description": description, "content": {kind: {"schema": schema}}}}


class QuestionFields(BaseModel):
    title: str
    text: str | None
    options: list[str] | None
    closes: datetime | None
    state: State
    outcome: list[float] | None

    @classmethod
    def of(cls, question: Question, **more: object) -> Self:
        return cls.model_validate(
            asdict(question) | {"closes": moment(question.closes), "state": question.state} | more
        )


class QuestionOut(QuestionFields):
    """For a reader. It has no id, whose order would show which threads others had opened."""

    my_forecast: list[float] | None


class AdminQuestionOut(QuestionFields):
    id: int


class QuestionsOut(BaseModel):
    questions: list[AdminQuestionOut]


class ThreadOut(BaseModel):
    thread: str = Field(description="The key of this snapshot, valid for this token alone.")
    pending: int = Field(description="Comments that wait for their scores.")
    retry_ms: int | None = Field(description="While some are pending, when to ask again.")
    problem: str | None = Field(description="Why scoring has stalled, if it has.")
    model: str | None
    question: QuestionOut | None
    scores: list[Badge]


class TipOut(BaseModel):
    tip: int | None = Field(description="Null when no comment is left.")
    comment_id: str | None = None
    chance: float | None = None
    remaining: int = 0


class EventResult(BaseModel):
    id: str
    status: Literal["applied", "duplicate", "rejected"]
    message: str | None = None


class EventsOut(BaseModel):
    results: list[EventResult]


class PairingOut(BaseModel):
    token: str
    notice: str


class ReaderOut(BaseModel):
    name: str
    role: str
    notice: str


class InvitationOut(BaseModel):
    code: str


class JobOut(BaseModel):
    id: int
    state: Literal["waiting", "running", "done", "failed"]
    stage: str
    progress: float
    created_at: datetime
    finished_at: datetime | None
    report: Any = Field(description="By site, what was compared for each score and why it was or was not promoted.")
    error: str | None


class StatusOut(BaseModel):
    ok: bool
    problem: str | None


class HealthOut(RootModel[Health]):
    pass


class RecordOut(RootModel[Record]):
    pass


class PersonalDataOut(RootModel[dict[str, list[dict[str, Any]]]]):
    pass
