"""What a bot said in one turn, and how the turn ended."""

from typing import Annotated, Literal

import regex
from pydantic import BaseModel, ConfigDict, Field

Outcome = Literal["answered", "not_sent", "empty", "no_reply", "unfinished", "error", "blocked", "unreadable"]
# Bounded, so that a stored one can be added to a date. A clock that is set back may make it negative.
Seconds = Annotated[float, Field(gt=-1e9, lt=1e9)]

_CONTENT = regex.compile(r"[[\p{L}\p{N}\p{Extended_Pictographic}]--\p{Default_Ignorable_Code_Point}]", regex.V1)
_PLACEHOLDER = regex.compile(
    r"\W*(\w+ is )?(thinking|typing|loading|generating|searching|processing|working)( \w+){0,2} ?(\.\.|…)\W*", regex.I
)


def says_something(text: str) -> bool:
    """Dots, "Thinking…", a cursor or invisible characters hold the place of a reply, and are none."""
    return _CONTENT.search(text) is not None and not _PLACEHOLDER.fullmatch(text)


class Link(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str
    url: str


class Card(BaseModel):
    """A product, an article or the like that a reply shows in a box of its own."""

    model_config = ConfigDict(frozen=True)

    title: str
    text: str = ""
    image: str | None = None
    links: list[Link] = []
    buttons: list[str] = []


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
    cards: list[Card] = []
    finished_because: str = ""
    first_text_s: Seconds | None = None
    total_s: Seconds | None = None
    stalled_s: Seconds = 0
    """For how long the test machine stood still during the turn. The times above include it."""
