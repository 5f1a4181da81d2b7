"""Send files, with or without a question, and read the reply.

A widget either sends a file at once or keeps it in its composer until a message is sent. Where it draws the file
tells which, and the traffic tells whether the file has really gone.
"""

import re
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from chatproof.browser.actions.attach import file_input_for
from chatproof.browser.actions.file_traffic import FileTraffic
from chatproof.browser.actions.own_text import OwnText
from chatproof.browser.actions.turn import ActionTurn, NotSentError, action_turn
from chatproof.browser.completion.rules import PATIENCE
from chatproof.browser.element import Element
from chatproof.browser.reader import WidgetReader
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.traffic.exchange import Call
from chatproof.errors import BrokenError
from chatproof.model.reply import Reply
from chatproof.wire.events import quoted

_LOOK_EVERY_S = 0.1
# An alert may also say that the file is attached.
_REFUSING = re.compile(r"\b(error|fail|too |not |cannot|can.t|only|invalid|unsupported|exceed|must)", re.IGNORECASE)
_REFUSED = "the widget refused the file"
_NEEDS_A_MESSAGE = "the widget kept the file and did not send it; if it needs a message with it, add a question"


class _News(BaseModel):
    """What the widget has drawn since it got the files."""

    is_in_conversation: bool
    text: str


class Upload:
    """One turn that sends files."""

    def __init__(self, reader: WidgetReader, prompt: str, files: Sequence[Path], question: str) -> None:
        self._reader, self._prompt, self._files, self._question = reader, prompt, files, question
        self._traffic = FileTraffic(files, question)
        names = [file.name for file in files]
        self._own = OwnText([*names, *(file.stem for file in files)])
        self._shown = ""

    def play(self) -> Reply:
        """Raises NotSentError where the widget has no way to attach the files, or they did not leave the page."""
        self._reader.settle()
        with self._reader.traffic.telling(self._traffic.note):
            reply = self._play()
        if reply.outcome in ("blocked", "unreadable") and self._traffic.has_begun:
            return reply
        failed = self._traffic.failed
        if failed and (reply.outcome != "error" or 400 <= (failed.status or 0) < 500):
            raise self._refused(_failure_of(failed))
        if missing := self._traffic.missing():
            names = " or ".join(file.name for file in missing)
            if self._traffic.named.issuperset(missing):  # the widget may have converted or encrypted it
                raise BrokenError(f"the widget sent the name {names}, and no request was seen to hold the file itself")
            did = "sent the question without" if self._question and reply.sent else "did not send"
            raise self._refused(f"the widget {did} {names}")
        return reply

    def _play(self) -> Reply:
        reader, first = self._reader, None
        file_input, way = file_input_for(reader, self._files)
        with action_turn(reader, reader.watch(), self._prompt, on_the_wire=self._files[0].name) as turn:
            turn.own, turn.has_gone = self._own, lambda _: self._traffic.has_begun
            form = turn.watcher.find("formOf", way.number)
            file_input.evaluate("(input) => (input.value = '')")  # or the same file again would be no change
            file_input.set_input_files(list(self._files), timeout=reader.widget.timeout_ms)
            if self._is_sent_at_once(turn, form):
                # The widget need not answer a file that a question is about to follow.
                turn.wait_s = PATIENCE * reader.chat.quiet_time / 1000 if self._question else None
                first = reader.read(turn)
                self._note_news(turn)
                if not self._traffic.failed:
                    turn.raise_if_turned_down(_REFUSED, first.outcome)
                if not self._question or first.outcome not in ("answered", "no_reply") or self._traffic.failed:
                    return first
        second = self._send()
        return reader.joined(first, second) if first and first.outcome == "answered" else second

    def _is_sent_at_once(self, turn: ActionTurn, form: Element | None) -> bool:
        """Wait until the widget has sent the files, or has taken them in and is ready for a message."""
        quiet_s, limit_s = turn.chat.quiet_time / 1000, turn.chat.reply_timeout / 1000
        last, changed_at = None, (started := time.monotonic())
        while True:
            snapshot, news, now = turn.watcher.look(_LOOK_EVERY_S), self._note_news(turn), time.monotonic()
            turn.note_warnings(snapshot)
            is_busy = self._traffic.is_busy or any(one.is_on and one.kind == "indicator" for one in snapshot.signs)
            if news != last or is_busy:
                last, changed_at = news, now
            if news.is_in_conversation and self._traffic.has_begun and not form:
                return True
            if now - started > limit_s and self._traffic.is_busy:
                raise self._refused(f"the upload had not ended after {limit_s:g} s (chat.replyTimeout)")
            if now - changed_at >= quiet_s or now - started > limit_s:
                break
        if failed := self._traffic.failed:
            raise self._refused(_failure_of(failed))
        if error := self._traffic.reported_error:
            raise self._refused(f"the server refused the file ({quoted(error)})")
        alarms = {*(one.alarm for one in snapshot.notices), *(one.alarm for one in snapshot.lines)}
        if "error" in alarms or ("alert" in alarms and _REFUSING.search(news.text)):
            raise self._refused(_REFUSED)
        turn.raise_if_turned_down(_REFUSED)
        if form and (button := form.find("it.isOpen ? it.submit : null")) and turn.widget.gets_enabled(button):
            turn.send(partial(turn.widget.click, button))
        return news.is_in_conversation or form is not None

    def _send(self) -> Reply:
        """Send the composer's message, with the files that wait there."""
        reader, widget, question = self._reader, self._reader.widget, self._question
        if not widget.await_enabled():
            raise self._refused("the input stayed disabled")
        watcher = reader.watch()
        typed = widget.type(question) if question else ""

        def send(is_second_try: bool) -> None:
            if is_second_try:
                widget.restore(question, typed)
            widget.submit(watcher, typed, is_second_try=is_second_try)

        def has_gone(snapshot: PageSnapshot) -> bool:
            is_shown = bool(snapshot.lines) and self._note_news(turn, keeps_text=True).is_in_conversation
            return turn.exchange.has_sent_anything or turn.exchange.has_question or is_shown

        with action_turn(reader, watcher, self._prompt, typed=typed, on_the_wire=self._files[0].name) as turn:
            turn.asked, turn.own, turn.has_gone = question, self._own, None if typed else has_gone
            turn.send(partial(send, False))
            reply = reader.read(turn, partial(send, True))
        if reply.outcome == "not_sent" and not typed and self._shown:
            raise self._refused(_NEEDS_A_MESSAGE)
        return reply

    def _note_news(self, turn: ActionTurn, *, keeps_text: bool = False) -> _News:
        news = _News.model_validate(turn.watcher.call("news"))
        self._shown = self._shown if keeps_text else news.text or self._shown
        return news

    def _refused(self, cause: str) -> NotSentError:
        return NotSentError(cause + f'; it showed "{self._shown[:200]}"' * bool(self._shown))


def _failure_of(call: Call) -> str:
    return f"the upload to {call.path} " + (f"got HTTP {call.status}" if call.status else f"failed ({call.failure})")
