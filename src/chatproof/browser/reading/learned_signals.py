"""What the earlier turns of a conversation have shown about its widget."""

from dataclasses import dataclass, field


@dataclass
class LearnedSignals:
    message_slots: set[str] = field(default_factory=set)
    """The looks of text that was part of a reply."""
    labels: set[str] = field(default_factory=set)
    """Texts that stood beside a reply."""
    texts_shown: set[str] = field(default_factory=set)
    """The gist of what the widget has shown, also where it has gone since."""
    reply_path: str | None = None
    """The address from which the last reply came."""
    reply_field: str | None = None
    """Where in the response it was found word for word, if it was."""
    ends_request: bool | None = None
    """Whether that request ended with the reply."""
    marks_end: bool | None = None
    """Whether the server said that the reply was over."""
    announces_in_vain: bool = False
    """Whether the server seemed to announce more work, and none came."""
    signs_that_go: set[tuple[str, str]] = field(default_factory=set)
    decorations: set[tuple[str, str]] = field(default_factory=set)
    """What looked like a sign of work, and stayed after a reply."""
