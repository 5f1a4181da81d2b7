"""What the earlier turns of a conversation have shown about its widget."""

from dataclasses import dataclass, field


@dataclass
class Habits:
    message_slots: set[str] = field(default_factory=set)
    """The looks of text that was part of a reply."""
    reply_path: str | None = None
    """The address from which the last reply came."""
    ends_request: bool | None = None
    """Whether that request ended with the reply."""
    marks_end: bool | None = None
    """Whether the server said that the reply was over."""
    signs_that_go: set[tuple[str, str]] = field(default_factory=set)
    signs_that_stay: set[tuple[str, str]] = field(default_factory=set)
