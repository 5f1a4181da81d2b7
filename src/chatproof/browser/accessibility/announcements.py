"""Tell whether a screen reader would read a new reply aloud."""

import time
from contextlib import suppress

from playwright.sync_api import Error, Frame
from pydantic import BaseModel

from chatproof.browser.accessibility.parts import BarrierError, call, last_bubbles
from chatproof.browser.element import shown_frames
from chatproof.browser.reader import WidgetReader
from chatproof.browser.reading.comparison import gist, words_of
from chatproof.browser.session.playwright_internals import pause
from chatproof.errors import BrokenError
from chatproof.model.reply import Reply

# Some widgets announce a reply only when it has stood still for a while.
_ANNOUNCING_S = 3
_OPENING_WORDS = 12
_ENOUGH = 0.75
_FIX = 'give the list of messages role="log", or copy each reply into an aria-live="polite" element that stays'


class _Heard(BaseModel):
    """What announcements.js has noted in one frame."""

    texts: list[str]
    came_filled: list[tuple[str, str]]
    muted_by: str | None


class Listener:
    """Listens in every frame, from the moment when it is made."""

    def __init__(self, reader: WidgetReader) -> None:
        self._reader, field = reader, reader.widget.follow_field()
        self._frames: list[Frame] = [field.frame]
        call(field, "listen(it)")
        for frame in (one for one in shown_frames(reader.widget.page) if one is not field.frame):
            with suppress(Error):  # an advert's frame has gone
                call(frame, "listen(null)")
                self._frames.append(frame)
        self._field = field

    def verify(self, reply: Reply) -> None:
        """Raise BarrierError unless the reply's words were announced."""
        deadline = time.monotonic() + _ANNOUNCING_S
        while not _holds(reply, said := "".join(text for one in self._heard() for text in one.texts)):
            if time.monotonic() > deadline:
                raise BarrierError(f"a screen reader is not told the reply: {self._cause(reply, said)}")
            pause(self._reader.widget.page, 100)

    def _heard(self) -> list[_Heard]:
        try:
            self._field.evaluate("null")
        except Error:
            raise BrokenError("the page was reloaded for the reply, so what is announced cannot be told") from None
        bubble, heard = last_bubbles(self._reader)[-1], []
        for frame in self._frames:
            with suppress(Error):
                found = call(bubble, "heardSoFar(it)") if frame is bubble.frame else call(frame, "heardSoFar(null)")
                heard.append(_Heard.model_validate(found))
        return heard

    def _cause(self, reply: Reply, said: str) -> str:
        for heard in self._heard():
            if late := next((region for region, text in heard.came_filled if _holds(reply, text)), None):
                return f"the live region {late} came with its text in it; add the region first, and the text later"
            if heard.muted_by:
                return f"it is in {heard.muted_by}, which has aria-live=off, aria-busy or aria-hidden; remove that"
        only = f', and only "{" ".join(said.split())[:120]}" was announced' if said.strip() else ""
        return f"its text came in no live region, and did not get the focus{only}; {_FIX}"


def _holds(reply: Reply, said: str) -> bool:
    """Tell whether the text has most of the reply, or of its opening. The question's words prove nothing."""
    asked, all_words = set(words_of(reply.question)), words_of(reply.text)
    words, letters = [word for word in all_words if word not in asked] or all_words, gist(said)

    def has_most_of(some: list[str]) -> bool:
        return sum(len(word) for word in some if word in letters) >= _ENOUGH * sum(map(len, some))

    return bool(words) and (has_most_of(words) or has_most_of(words[:_OPENING_WORDS]))
