"""How far a reply has got: whether its end is promised or has come, and why the model stopped."""

from dataclasses import dataclass

from chatproof.wire.stop_reasons import meaning_of


@dataclass
class Progress:
    ended_at: float | None = None
    """The time of the mark that ends the reply, unless more has come since."""
    is_started: bool = False
    """A known protocol has announced the reply, and so owes its own mark of the end."""
    is_end_promised: bool = False
    is_end_likely: bool = False
    """A home-made protocol has announced a start, which nearly always has an end to go with it."""
    is_end_implied: bool = False
    """A known protocol's event has shown that more than the bare text is passed on, and so the end would be too."""
    is_reason_promised: bool = False
    odd_reason: str = ""
    """A reason for stopping that is neither a normal end nor a call of a tool. No later one makes up for it."""
    awaits_a_tool: bool = False
    """The model has called a tool, and has not spoken since."""
    is_tool_running: bool = False
    """That call has had no output yet."""
    pieces: int = 0
    _has_a_reason: bool = False
    _has_stopped_for_a_tool: bool = False

    @property
    def lacks_its_reason(self) -> bool:
        return self.is_reason_promised and not self._has_a_reason

    def note_start(self) -> None:
        self.is_started = True
        self.note_promise(is_firm=True)

    def note_promise(self, *, is_firm: bool) -> None:
        self.is_end_promised |= is_firm
        self.is_end_likely, self.ended_at = True, None

    def note_end(self, at: float) -> None:
        self.ended_at = at if self.ended_at is None else self.ended_at

    def note_end_of_run(self) -> None:
        """A tool's call after the text was then for the widget, unless the model gave it as its reason to stop."""
        self.awaits_a_tool &= self._has_stopped_for_a_tool or not self.pieces

    def note_text(self, text: str, *, is_new: bool) -> None:
        """A text that only repeats the reply does not open it again."""
        if text.strip():
            self.awaits_a_tool = self.is_tool_running = self._has_stopped_for_a_tool = False
            self.pieces += is_new or not self.pieces
            self.ended_at = None if is_new else self.ended_at

    def note_tool_call(self) -> None:
        self.awaits_a_tool = self.is_tool_running = True

    def note_tool_output(self) -> None:
        self.is_tool_running = False

    def note_reason(self, reason: str | None) -> None:
        if not reason:
            return
        meaning, self._has_a_reason = meaning_of(reason), True
        if meaning == "tool":
            self.awaits_a_tool = self._has_stopped_for_a_tool = True
        elif meaning == "normal":  # some providers give it for a call of a tool too
            self.awaits_a_tool, self._has_stopped_for_a_tool = self.is_tool_running, False
        elif not self.odd_reason or meaning_of(self.odd_reason) == "unknown":
            self.odd_reason = reason
