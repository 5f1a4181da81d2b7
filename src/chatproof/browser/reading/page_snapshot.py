"""What js/snapshot.js and js/watcher.js report of the page. Times are seconds since the question was sent."""

import time
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, Json

from chatproof.model.reply import FormField
from chatproof.wire.blocked import BlockerKind

Alarm = Literal["error", "alert"] | None
BusySignKind = Literal["pinned", "stop", "composer", "button", "indicator", "marker", "motion", "status"]


class TextRun(BaseModel):
    """Text of one style."""

    text: str
    gap: str
    mark: Literal["control", "ornament", "cursor", "label", "time"] | None
    is_markup: bool
    """It is in an element that Markdown makes, such as a link or a footnote."""
    is_link: bool
    is_old: bool
    changed_s: float


class ScreenLine(BaseModel):
    """A paragraph, a list item, a name or a time that stands after the question."""

    runs: list[TextRun]
    slot: str
    """A key for its markup and size. Lines with one slot play one part: a message's text, its sender, its time."""
    size: float
    contrast: float
    is_bold: bool
    is_prose: bool
    is_code: bool
    """It is a whole block, with all its lines."""
    is_link: bool
    is_in_card: bool
    is_in_place_of_form: bool = False
    """It is in the message of a form that was open when the turn began."""
    is_centred: bool
    is_bare: bool = False
    """It is short, and stands in no bubble."""
    bubble: int
    began_s: float
    alarm: Alarm


class BusySign(BaseModel):
    """Something that showed, or shows, the bot at work."""

    kind: BusySignKind
    name: str
    moves: bool
    is_on: bool
    last_s: float


class EarlierLine(BaseModel):
    """A line that has come up above the question."""

    text: str
    slot: str


class MissedText(BaseModel):
    """Text after the question that the bot_message selector leaves out."""

    text: str
    selector: str


class ScreenNotice(BaseModel):
    """New text that may report an error."""

    text: str
    alarm: Alarm


class ScreenWarning(BaseModel):
    """New text that may turn down a form or a file."""

    text: str
    is_certain: bool
    """More than its colour says so."""


class SizeExcess(BaseModel):
    """The limit of wire/limits.py that a reply is over. Such a reply is not reported line by line."""

    limit: str
    opening: str


class PageSnapshot(BaseModel):
    """The widget at one moment of a turn. The `echo` is the question as the widget shows it."""

    seen_at: float = Field(default_factory=time.monotonic)
    elapsed_s: float
    excess: SizeExcess | None = None
    input_text: str
    was_key_taken: bool
    echo: str | None
    echo_size: float | None
    unpinned_echo: str | None
    was_echoed: bool
    has_speaker: bool
    is_taken_for_visitor: bool
    has_blank_bubble: bool
    buttons: list[str]
    form: list[FormField] = []
    can_expand: bool
    """A control in the reply would unfold more of it."""
    continue_label: str | None
    gone: list[str]
    """Lines that stood after the question, and have been taken away."""
    has_last_reply_gone: bool
    earlier: list[EarlierLine]
    signs: list[BusySign]
    lines: list[ScreenLine]
    missed: list[MissedText]
    notices: list[ScreenNotice]
    is_untyped: bool = False
    warnings: list[ScreenWarning] = []

    def on_page_clock(self, moment: float) -> float:
        """Convert a time of time.monotonic()."""
        return self.elapsed_s - (self.seen_at - moment)


class IdleState(BaseModel):
    """The widget before the first question."""

    model_config = ConfigDict(frozen=True)

    text: str
    has_text: bool
    is_busy: bool
    is_typing: bool


class NewBlocker(BaseModel):
    """A captcha or a way to sign in that came up after the question."""

    kind: BlockerKind
    is_in_widget: bool
    is_locked: bool
    """The input has gone, or is disabled."""

    @property
    def is_certain(self) -> bool:
        """Whether the blocker counts even beside a reply."""
        return self.kind == "captcha" or (self.is_in_widget and (self.kind in ("password", "form") or self.is_locked))


class ReplyDetails(BaseModel):
    """What is fetched once a turn has ended, as it costs too much for every snapshot."""

    content: Json[dict[str, Any]] | None
    """The `raw`, `links`, `buttons`, `cards` and `form` of the Reply, or None if the markup is over its limit."""
    blocker: NewBlocker | None
    history: Literal["above", "below"] | None
    """Where the visitor has messages besides the first question."""
