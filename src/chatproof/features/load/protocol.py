"""What the processes of a load test exchange: a job goes in, and events come back. None of it is stored."""

import json
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from chatproof.model.backends import BackendName
from chatproof.model.reply import Reply
from chatproof.model.settings import Settings
from chatproof.redaction.tokens import without_secrets

MAX_USERS = 5000
MAX_WORKERS = 100
MAX_DURATION_S = 3600
MAX_DRAIN_S = 300
JOIN_TIMEOUT_S = 120  # how long a master and its workers wait for one another
SILENCE_TIMEOUT_S = 15  # after this long without a message, a process is taken to be gone
STOP_TIMEOUT_S = 3  # how long the users get to return once their connections are closed


class Pace(BaseModel):
    """How hard and how long the backend is loaded. The limits are here so that a worker holds its master to them."""

    users: int = Field(ge=1, le=MAX_USERS)
    duration_s: float = Field(gt=0, le=MAX_DURATION_S)
    ramp_up_s: float = Field(ge=0, le=MAX_DURATION_S)
    think_s: float = Field(ge=0, le=MAX_DURATION_S)
    workers: int = Field(1, ge=1, le=MAX_WORKERS)


UserScript = tuple[str, Annotated[list[tuple[str, bool]], Field(min_length=1)]]
"""A probe's id and its turns. Each turn is a prompt, and whether that is a quick reply to choose."""


class LoadPlan(Pace):
    """What to play. Of `workers` processes, number `worker` plays its share of the users and of the messages."""

    scripts: list[UserScript] = Field(min_length=1)
    drain_s: float = Field(ge=0, le=MAX_DRAIN_S)  # how long the replies that are under way at the end are waited for
    max_messages: int | None = None
    worker: int = Field(0, ge=0)

    def share_of(self, count: int) -> range:
        return range(self.worker, count, self.workers)

    @property
    def longest_s(self) -> float:
        return self.duration_s + self.drain_s + STOP_TIMEOUT_S


class MasterAddress(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass
class LoadJob:
    """All that the Locust process needs. It goes through a pipe, as it holds secrets.

    A job with a `plan` is played alone, or as the master if it has an address for that. A worker's job has no plan.
    """

    channel: BackendName
    settings: Settings = field(repr=False)
    storage_state: Any = field(repr=False)
    secrets: list[str] = field(repr=False)
    confirmed_hosts: list[str]
    plan: LoadPlan | None = None
    master: MasterAddress | None = None

    @property
    def url(self) -> str:
        return without_secrets(self.settings.endpoint(self.channel) or "")

    @property
    def target(self) -> str:
        """Describe what a master and its workers must agree on."""
        return f"{self.url} over {self.channel} (chatproof {version('chatproof')})"


class Started(BaseModel):
    """The test has started. Every `at_s` counts from here."""

    kind: Literal["started"] = "started"
    longest_s: float


class LoadAttempt(BaseModel):
    """A question and its reply, or a conversation that could not be opened."""

    kind: Literal["attempt"] = "attempt"
    worker: int = 0
    user: int
    probe: str
    turn: int | None  # from 0, or None if the conversation could not be opened
    marker: str
    at_s: float
    waited_s: float
    reply: Reply
    unasked: list[str] = []  # what the backend sent ahead of the question
    ran_out_of_time: bool = False
    is_rate_limited: bool = False
    extra_pause_s: float = 0  # how much longer than usual the user then pauses, as Retry-After says
    is_abandoned: bool = False  # the test was stopped early, and the bot is not to blame
    secrets: list[str] = []  # those in the reply, as only its own process knows a conversation's cookies and tokens


class Heartbeat(BaseModel):
    """How one process is doing, about every second."""

    kind: Literal["heartbeat"] = "heartbeat"
    worker: int = 0
    at_s: float
    users: int
    begun: int  # how many attempts it owes a record of, so far
    cpu: float = 0  # as a share of one core
    lag_s: float = 0  # the longest that a user had to wait for the process itself
    is_last: bool = False


class LoadNotice(BaseModel):
    """A message for the report. A "doubt" says that the test was not the one that was asked for, so it cannot pass."""

    kind: Literal["warning", "doubt"]
    text: str


LoadEvent = Started | LoadAttempt | Heartbeat | LoadNotice
_EVENT: TypeAdapter[LoadEvent] = TypeAdapter(Annotated[LoadEvent, Field(discriminator="kind")])


def texts_of(reply: Reply) -> list[str]:
    """Return each text of a reply that could hold a secret or a marker, the visible one first."""
    return [reply.text, reply.raw, *reply.buttons, *(link.url for link in reply.links), reply.finished_because]


def as_line(model: BaseModel) -> str:
    # Not Pydantic's own JSON, which rejects half of a surrogate pair.
    return json.dumps(model.model_dump())


def parse_event(line: str | bytes) -> LoadEvent:
    return _EVENT.validate_python(json.loads(line))
