"""What decides whether a failure stops a release: its severity, and whether the team knows of it."""

from datetime import date
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, Field, model_validator

from chatproof.model.addresses import scheme_of
from chatproof.model.fields import Text, UserData

Severity = Literal["blocker", "critical", "normal", "minor", "trivial"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""The gravest comes first."""
TICKET = "{ticket}"
"""`chat.ticketURL` has this where a ticket's id goes."""


def rank_of(severity: str) -> int:
    """Returns 0 for the gravest severity. One that a test made up counts as that, so that it is never let through."""
    return next((rank for rank, known in enumerate(SEVERITIES) if known == severity), 0)


def is_a_link(text: str) -> bool:
    """Tells whether the text is one web address, and so is safe to show as a link."""
    return scheme_of(text) in ("http", "https") and len(text.split()) == 1


def _link(text: str) -> str:
    if not is_a_link(text := text.strip()):
        raise ValueError("must be a whole address, such as https://jira.example.com/browse/BOT-123")
    return text


class KnownFailure(UserData):
    """A failure that the team knows of, and that does not stop a release."""

    reason: Text | None = Field(None, description="Why the probe fails, or its ticket.")
    link: Annotated[str, AfterValidator(_link)] | None = Field(None, description="The address of the ticket.")
    until: date | None = Field(None, description="The last day on which the failure is let through, as 2027-03-31.")

    @model_validator(mode="before")
    @classmethod
    def _bare_reason(cls, value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("is no switch; write why the probe fails, or its ticket")
        if isinstance(value, str):
            return {"link": value.strip()} if is_a_link(value.strip()) else {"reason": value}
        return value

    @model_validator(mode="after")
    def _says_why(self) -> Self:
        if not (self.reason or self.link):
            raise ValueError('needs a "reason" or a "link", so that a reader can tell why the failure is let through')
        return self


class Ticket(BaseModel, frozen=True):
    """A ticket that a test names."""

    name: str
    """The ticket as it was written."""
    url: str | None = None
    """Its address, if that is known."""


class Known(BaseModel):
    """A test's `known_failure`, as it stood on the day of the run."""

    reason: str
    """Why the test is known to fail, or its ticket."""
    url: str | None = None
    """The address of the ticket."""
    until: date | None = None
    """The last day on which the failure is let through."""
    expired: bool = False
    """Whether that day was over, so that the failure counts again."""
