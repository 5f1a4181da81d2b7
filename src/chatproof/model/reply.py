"""What a bot said in one turn, and how the turn ended."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Outcome = Literal["answered", "not_sent", "empty", "no_reply", "unfinished", "error", "blocked", "unreadable"]
# Bounded, so that a stored one can be added to a date. A clock that is set back may make it negative.
Seconds = Annotated[float, Field(gt=-1e9, lt=1e9)]


class Link(BaseModel, frozen=True):
    """A link in a reply."""

    text: str
    """The link's visible text."""
    url: str
    """The address that it leads to."""


class Card(BaseModel, frozen=True):
    """A product, an article or the like that a reply shows in a box of its own."""

    title: str
    """The card's heading."""
    text: str = ""
    """The card's other text."""
    image: str | None = None
    """The address of the card's picture."""
    links: list[Link] = []
    """The card's links."""
    buttons: list[str] = []
    """The labels of the card's buttons."""


class FormField(BaseModel, frozen=True):
    """A field of a form that the bot shows in the chat."""

    label: str
    """What the form calls the field."""
    kind: Literal["text", "email", "phone", "number", "date", "choice", "checkbox", "file"] = "text"
    """What the field takes; a list and a group of radio buttons are a `choice`."""
    options: list[str] = []
    """The labels of what can be chosen."""
    required: bool = False
    """Whether the form marks the field as one that must be filled in."""
    value: str = ""
    """What the field holds already; a ticked checkbox holds "yes"."""


class Reply(BaseModel, frozen=True, extra="forbid"):
    """The bot's side of one turn. Only under the outcome `answered` is `text` a whole reply."""

    question: str
    """What was asked. An upload, a form or a wait is told in square brackets."""
    sent: str = ""
    """What the widget really took, which may be shorter; empty if it sent nothing."""
    outcome: Outcome = "answered"
    """How the turn ended."""
    text: str = ""
    """The visible text, with a blank line between bubbles."""
    raw: str = ""
    """The bubbles' HTML; without a browser, the text as the backend sent it."""
    bubbles: list[str] = []
    """The text of each bubble."""
    links: list[Link] = []
    """The links in the reply."""
    buttons: list[str] = []
    """The labels of the quick replies and other buttons that came with the reply and can be pressed."""
    cards: list[Card] = []
    """The reply's cards, whose text is in `text` only if there is no other; empty without a browser."""
    form: list[FormField] = []
    """The fields of a form that came with the reply and can be filled in; empty without a browser."""
    finished_because: str = ""
    """The signs by which the turn counted as ended, in words."""
    first_text_s: Seconds | None = None
    """The seconds from sending the question to the first text."""
    total_s: Seconds | None = None
    """The seconds from sending the question to the end of the reply."""
    stalled_s: Seconds = 0
    """The seconds for which the test machine stood still during the turn, which the other times include."""
