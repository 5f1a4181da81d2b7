"""What the earlier turns of a conversation have shown about its widget."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class LearnedSignals:
    """How this widget sets its messages and signals their end, so that later turns need to guess less."""

    message_slots: set[str] = field(default_factory=set)
    """The slots of the lines that were part of a reply."""
    _labels: set[str] = field(default_factory=set)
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

    def note_labels(self, texts: Iterable[str]) -> None:
        """Remember texts that stood beside a reply, such as the bot's name."""
        self._labels.update(map(_without_figures, texts))

    def is_label(self, text: str) -> bool:
        return _without_figures(text) in self._labels


def _without_figures(text: str) -> str:
    """Blank out figures, which change in a clock or a counter. A bare figure stays, as it may be a reply."""
    return re.sub(r"\d+", "0", text) if re.search(r"[^\W\d]", text) else text
