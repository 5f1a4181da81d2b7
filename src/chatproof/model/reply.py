"""What a bot said in one turn, and how the turn ended."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Outcome = Literal["answered", "not_sent", "empty", "no_reply", "unfinished", "error", "blocked", "unreadable"]


class Link(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str
    url: str


class Reply(BaseModel):
    """The bot's side of one turn. Only under the outcome `answered` is `text` a whole reply."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    question: str
    sent: str = ""
    outcome: Outcome = "answered"
    text: str = ""
    raw: str = ""
    bubbles: list[str] = []
    links: list[Link] = []
    buttons: list[str] = []
    finished_because: str = ""
    first_text_s: float | None = None
    total_s: float | None = None
