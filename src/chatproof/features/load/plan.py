"""What a load test is to do, and what its processes tell of it. None of this is stored."""

import json
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from chatproof.model.reply import Reply

MOST_USERS = 5000
LONGEST_DURATION_S = 3600
LONGEST_DRAIN_S = 300
MOST_WORKERS = 100


class Step(BaseModel):
    prompt: str
    is_a_choice: bool = False


class Script(BaseModel):
    """A probe without its checks."""

    id: str
    steps: list[Step] = Field(min_length=1)


class Plan(BaseModel):
    """The limits are here, so that a worker holds its master to them."""

    scripts: list[Script] = Field(min_length=1)
    users: int = Field(ge=1, le=MOST_USERS)
    duration_s: float = Field(gt=0, le=LONGEST_DURATION_S)
    ramp_up_s: float = Field(ge=0, le=LONGEST_DURATION_S)
    think_s: float = Field(ge=0, le=LONGEST_DURATION_S)
    drain_s: float = Field(ge=0, le=LONGEST_DRAIN_S)
    """How long the replies that are under way at the end are waited for."""
    max_messages: int | None = None


class Share(BaseModel):
    """The part of a plan that one process plays: number `index` of `total`, from 0."""

    plan: Plan
    index: int = Field(0, ge=0)
    total: int = Field(1, ge=1, le=MOST_WORKERS)

    @property
    def users(self) -> range:
        return range(self.index, self.plan.users, self.total)

    @property
    def max_messages(self) -> int | None:
        cap = self.plan.max_messages
        return None if cap is None else len(range(self.index, cap, self.total))


class Began(BaseModel):
    """Every `at_s` counts from here."""

    kind: Literal["began"] = "began"
    longest_s: float


class Exchange(BaseModel):
    """A question and its reply, or a conversation that could not be opened."""

    kind: Literal["exchange"] = "exchange"
    worker: int = 0
    user: int
    probe: str
    turn: int | None
    """From 0. None where the conversation could not be opened."""
    marker: str
    at_s: float
    waited_s: float
    reply: Reply
    unasked: list[str] = []
    """What the backend sent ahead of the question."""
    ran_out_of_time: bool = False
    is_rate_limited: bool = False
    kept_away_s: float = 0
    """How much longer than usual the user then pauses, as Retry-After says."""
    is_abandoned: bool = False
    """The test was stopped early, and the bot is not to blame."""
    secrets: list[str] = []
    """Those in the reply. A conversation's cookies and tokens are known only to the process that held it."""


class Pulse(BaseModel):
    """One process, about every second."""

    kind: Literal["pulse"] = "pulse"
    worker: int = 0
    at_s: float
    users: int
    begun: int
    """How many exchanges it owes a record of, so far."""
    cpu: float = 0
    """As a share of one core."""
    lag_s: float = 0
    """The longest that a user had to wait for the process itself."""
    is_last: bool = False


class Notice(BaseModel):
    """With a `doubt`, the test was not the one that was asked for."""

    kind: Literal["warning", "doubt"]
    text: str


Event = Began | Exchange | Pulse | Notice
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


def as_line(model: BaseModel) -> str:
    # Not Pydantic's own JSON, which rejects half of a surrogate pair.
    return json.dumps(model.model_dump())


def event_in(line: str | bytes) -> Event:
    return _EVENT.validate_python(json.loads(line))
