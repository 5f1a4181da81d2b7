"""A whole run. `Run` is the format of results.json."""

from typing import Literal

from pydantic import BaseModel, Field

from chatproof.model.backends import ChannelName
from chatproof.model.gate import Severity
from chatproof.model.reply import Seconds
from chatproof.model.result import Moment, Result, now


class Shard(BaseModel):
    """One part of a run that was split with `--shard`."""

    number: int
    """Which part this is, counting from 1."""
    total: int
    """How many parts there are."""
    selection: str = ""
    """A hash of the tests that all parts have between them."""


class Snapshot(BaseModel):
    """What a run measured, and with what."""

    labels: dict[str, str] = {}
    """What the bot was made of, from `chat.botModel`, `chat.labels` and `--label`."""
    graders: dict[str, str] = {}
    """The names of the local models and of the judge."""


class Selection(BaseModel):
    """How the command narrowed a run."""

    paths: list[str] = []
    """The files and folders that the command named."""
    filters: list[str] = []
    """The options that left tests out, such as `-k` and `--probe`."""


class Gate(BaseModel):
    """What a run was held to, and what came of that."""

    fail_on: Severity = "trivial"
    """The least severity of a failure that stops a release."""
    ship: bool = False
    """Whether the run lets the release go."""
    reason: str = ""
    """Why, in words."""
    compared_with: Moment | None = None
    """When the run before it on the same site began, if there is one."""
    new: list[str] = []
    """The node ids of the tests that failed, and had not when they last had a verdict on that site."""
    fixed: list[str] = []
    """The node ids of the tests that passed, and had failed then."""


class Run(BaseModel):
    """One run of a suite, as results.json holds it."""

    format: Literal[1] = 1
    """The number of the file's format; keys may be added without a new one."""
    kind: Literal["run", "sabotage"] = "run"
    """The command that made the run."""
    channel: ChannelName = "browser"
    """How the bot was reached."""
    sites: dict[str, str] = {}
    """A fingerprint of each project's site, under "" where there are no projects."""
    selection: Selection = Selection()
    """How the command narrowed the run."""
    started_at: Moment = Field(default_factory=now)
    """When the run began, by which the history knows it."""
    duration_s: Seconds = 0
    """How many seconds the run took."""
    environment: dict[str, str] = {}
    """Facts about the run, such as its address; it has the key `Incomplete` if the run did not finish."""
    snapshot: Snapshot = Snapshot()
    """What the run measured, and with what."""
    gate: Gate = Field(default_factory=Gate)
    """Whether to ship, and what has changed since the last run."""
    shard: Shard | None = None
    """Which part of a split run this is."""
    not_run: list[str] = []
    """The tests that a stopped run did not reach."""
    probes: list[Result] = []
    """The result of each probe and of each test written by hand."""

    def count(self, verdict: str) -> int:
        return sum(result.verdict == verdict for result in self.probes)
