"""A team's decision about one reply, as reviews.yaml holds it."""

import datetime
from typing import Literal

from pydantic import Field

from chatproof.model.fields import Text, UserData
from chatproof.model.result import Decision, Verdict

REVIEW_FILE = "reviews.yaml"


class Review(UserData):
    """One decision. Of several about the same reply, the last in the file holds."""

    format: Literal[1] = 1
    probe: Text
    """The probe's id."""
    turn: int = Field(1, ge=1)
    """Which turn of a conversation the reply belongs to."""
    question: str = ""
    """What was asked, for the reader of the file."""
    reply: Text
    """What the bot said, with its cards."""
    decision: Decision
    grader: Verdict
    """What the checks of meaning and wording had made of the reply."""
    close_call: bool = False
    """Whether they had been in doubt."""
    date: datetime.date | None = None
    refusal: Text | None = None
    """`chat.refusal` at that time, if the turn expects a refusal. The review lapses when it changes."""
    probe_hash: Text
    """The hash of the probe's questions and checks at that time. The review lapses when it changes."""
