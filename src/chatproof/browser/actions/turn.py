"""Follow a turn in which the visitor does something else than type."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import ClassVar

from chatproof.browser.actions.own_text import OwnText
from chatproof.browser.completion.observer import Observer
from chatproof.browser.completion.turn import WidgetTurn
from chatproof.browser.reader import WidgetReader
from chatproof.browser.reading.comparison import gist
from chatproof.browser.reading.page_snapshot import PageSnapshot, ScreenWarning
from chatproof.browser.reading.watcher import Watcher
from chatproof.errors import BrokenError
from chatproof.model.reply import Outcome

# In units of chat.quietTime.
_DRAWING = 3


class NotSentError(Exception):
    """The visitor could not do it. The message is the cause."""


@dataclass
class ActionTurn(WidgetTurn):
    """A turn whose reply follows a form, a file or nothing at all."""

    is_action: ClassVar[bool] = True

    is_waiting: bool = False
    """Nothing is sent."""
    asked: str = ""
    """The question that goes with the files, as it was given."""
    own: OwnText = field(default_factory=OwnText)
    has_gone: Callable[[PageSnapshot], bool] | None = None
    """Tells whether the widget has sent it, where no typed text does."""
    wait_s: float | None = None
    """How long to wait for a message that the server does not owe."""
    _warnings: dict[str, ScreenWarning] = field(default_factory=dict)
    """A toast may have gone when the turn ends, so the certain ones are kept."""

    def as_sent(self, taken: str) -> str:
        """The prompt has the values and the files' names. A question that the widget has cut stands in its place."""
        return taken if self.is_waiting or len(taken.strip()) < len(self.asked.strip()) else self.question

    def note_warnings(self, snapshot: PageSnapshot) -> None:
        """Note what may turn the visitor's form or file down. Their own words are no such thing."""
        kept = [one for one in self._warnings.values() if one.is_certain]
        self._warnings = {one.text: one for one in [*kept, *snapshot.warnings] if not self.own.is_all_in(one.text)}

    def raise_if_turned_down(self, refusal: str, outcome: Outcome = "no_reply") -> None:
        """Raise if the widget has shown a warning, and no reply beside it. `refusal` is the cause to give."""
        warnings, rest = list(self._warnings.values()), gist(self.reading.text)
        for one in warnings:
            rest = rest.replace(gist(one.text), "")
        if not warnings or rest or outcome in ("error", "blocked", "unfinished"):
            return
        shown = " ".join(self._warnings)[:200]
        if any(one.is_certain for one in warnings):
            raise NotSentError(f'{refusal}: "{shown}"')
        raise BrokenError(f'the widget shows "{shown}" in red, which may mean that {refusal}')

    def _look(self, after_s: float, limit_s: float) -> PageSnapshot | None:
        if snapshot := super()._look(after_s, limit_s):
            self.note_warnings(snapshot)
        return snapshot and self.own.taken_from(snapshot, self.exchange, self.learned)

    def _was_sent(self, snapshot: PageSnapshot) -> bool:
        return self.has_gone(snapshot) if self.has_gone else super()._was_sent(snapshot)

    def _timeout_s(self, snapshot: PageSnapshot) -> float:
        if self.wait_s is None:
            return super()._timeout_s(snapshot)
        reading = self._read(snapshot)
        if not reading.text:
            return self.wait_s
        return round(reading.first_text_s or self.wait_s) + super()._timeout_s(snapshot)

    def _observer(self, snapshot: PageSnapshot) -> Observer:
        return replace(super()._observer(snapshot), is_waiting=self.wait_s is not None)


def drawing_deadline(reader: WidgetReader) -> float:
    """Return until when to look for a form or a drop zone, which often comes a moment after its text."""
    return time.monotonic() + _DRAWING * reader.chat.quiet_time / 1000


@contextmanager
def action_turn(
    reader: WidgetReader,
    watcher: Watcher,
    prompt: str,
    *,
    typed: str = "",
    on_the_wire: str = "",
    is_waiting: bool = False,
) -> Iterator[ActionTurn]:
    """Begin a turn. `on_the_wire` is a text by which its request is known, if none is typed."""
    learned = reader.learned
    if is_waiting:  # a person's messages need not come or end as the bot's do
        learned = replace(learned, reply_path=None, ends_request=None, marks_end=None)
    with reader.traffic.of(typed or on_the_wire, is_waiting=is_waiting) as exchange:
        learned.texts_shown.add(gist(watcher.begin(typed or None, is_waiting=is_waiting) + typed))
        yield ActionTurn(reader.widget, watcher, prompt, typed, exchange, reader.chat, learned, is_waiting=is_waiting)
