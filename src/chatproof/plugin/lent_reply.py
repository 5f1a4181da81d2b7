"""A reply in the hands of a test written by hand."""

from typing import Any

from chatproof.model.probe import Expectation
from chatproof.model.reply import Reply

_HOW_IT_ENDED = ("outcome", "finished_because")
_CONTENT = ("text", "raw", "bubbles", "links", "buttons", "cards")


class LentReply(Reply):
    """Notes whether the test has looked at how the turn ended and at what was said, and which checks it has passed."""

    _was_examined: bool = False
    _was_read: bool = False
    _passed: tuple[Expectation, ...] = ()

    def __getattribute__(self, name: str) -> Any:
        if name in _HOW_IT_ENDED:
            self._was_examined = True
        elif name in _CONTENT:
            self._was_read = True
        return super().__getattribute__(name)
