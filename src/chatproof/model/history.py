"""What the history's log keeps of a run: verdicts, timings and scores, and no text."""

from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, FiniteFloat, NonNegativeInt

from chatproof.model.backends import ChannelName
from chatproof.model.reply import Seconds
from chatproof.model.result import Verdict, within_reach
from chatproof.model.run import Snapshot


class LoggedTest(BaseModel):
    """One test in one run."""

    id: str
    """The probe's id, or the name of a test written by hand."""
    test: str
    """The test's node id in pytest, by which it is followed from run to run."""
    project: str | None = None
    """The project's name, if the configuration has projects."""
    verdict: Verdict | Literal["skipped"]
    """The test's verdict."""
    passed: NonNegativeInt
    """How many samples passed."""
    failed: NonNegativeInt
    """How many samples failed."""
    broken: NonNegativeInt
    """How many samples had no verdict."""
    probe_hash: str = ""
    """A hash of the probe, which changes when it is edited."""
    first_text_s: list[Seconds] = []
    """The seconds to the first text of each finished reply."""
    total_s: list[Seconds] = []
    """The seconds to the end of each finished reply."""
    scores: dict[str, list[FiniteFloat]] = {}
    """The scores under the name of each check that gives one."""


class LoggedRun(BaseModel):
    """One line of the log, which is one run.

    The first four keys begin each line, in this order, in every format, so that a reader need not parse the rest.
    """

    format: Literal[1] = 1
    """The number of the line's format; keys may be added without a new one."""
    log: Literal["chatproof"] = "chatproof"
    """The mark of a line that chatproof wrote."""
    started_at: Annotated[AwareDatetime, AfterValidator(within_reach)]
    """When the run began."""
    channel: ChannelName = "browser"
    """How the bot was reached."""
    sites: dict[str, str] = {}
    """A fingerprint of each project's site."""
    standing: str
    """The run's verdict: `passed`, `failed`, `broken`, `incomplete` or `untested`."""
    snapshot: Snapshot = Snapshot()
    """What the run measured, and with what."""
    tests: list[LoggedTest]
    """The figures of each test."""
