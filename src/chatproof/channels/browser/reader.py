"""Send one question, and wait for its reply."""

import time
from collections.abc import Callable
from contextlib import suppress

from playwright.sync_api import Error

from chatproof.channels.browser.ending import Turn
from chatproof.channels.browser.faults import Ending
from chatproof.channels.browser.fibers import TimeLimit
from chatproof.channels.browser.habits import Habits
from chatproof.channels.browser.sight import Sight
from chatproof.channels.browser.traffic import Traffic
from chatproof.channels.browser.watcher import Watcher
from chatproof.channels.browser.widget import Widget
from chatproof.channels.browser.wording import gist
from chatproof.errors import BrokenError
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat

_LOOK_EVERY_S = 0.1
# A greeting that came after the question could be read as its reply.
_GREETING_PATIENCE = 3
_RESTLESS_PATIENCE = 8
# A reply this quick may well come with no indicator.
_INSTANT_S = 0.3
_QUICK_REPLY_S = 3
_OUTLINING_S = 3
_LONGEST_NAME = 15


class Reader:
    def __init__(self, widget: Widget, traffic: Traffic, chat: Chat) -> None:
        self.widget = widget
        self.last_watcher: Watcher | None = None
        self._traffic = traffic
        self._chat = chat
        self._habits = Habits()
        self._has_seen_typing = False
        self._has_waited = False
        self._left_out: list[str] = []

    def warnings(self) -> list[str]:
        names = self.widget.pins.names
        is_stale = "typing" in names and self._has_waited and not self._has_seen_typing
        stale = [f"the typing selector {names['typing']} never matched; correct or remove it"] if is_stale else []
        return stale + [f'"{text[:120]}" is left out, as it was not in the response' for text in self._left_out]

    def outline(self) -> None:
        """Mark the last reply's bubbles, for a screenshot."""
        with suppress(Error, BrokenError), TimeLimit(_OUTLINING_S, "the page stopped responding"):
            if self.last_watcher:
                self.last_watcher.outline()

    def await_greeting(self) -> None:
        quiet_s, limit_s = self._chat.quiet_time / 1000, self._chat.reply_timeout / 1000
        started = changed = time.monotonic()
        with self.widget.watch() as watcher:
            last = watcher.glance()
            while True:
                self.widget.page.wait_for_timeout(_LOOK_EVERY_S * 1000)
                glance, now = watcher.glance(), time.monotonic()
                if glance != last or glance.is_busy or glance.is_typing:
                    last, changed = glance, now
                if now - changed >= quiet_s * (1 if glance.has_text else _GREETING_PATIENCE):
                    return
                # What never stands still is no greeting, and the turn will take it as given.
                if not glance.is_typing and now - started > min(_RESTLESS_PATIENCE * quiet_s, limit_s):
                    return
                if now - started > limit_s:
                    raise BrokenError(
                        f"the typing selector {self.widget.pins.names['typing']} matches something that stays visible "
                        "before any question; make it match only while the bot is at work"
                    )

    def ask(self, question: str) -> Reply:
        if not self.widget.await_enabled():
            return Reply(question=question, outcome="not_sent", finished_because="the input stayed disabled")
        with self.widget.watch() as watcher:
            typed = self.widget.type(question)

            def send(is_second_try: bool) -> None:
                if is_second_try:
                    self.widget.restore(question, typed)
                self.widget.submit(watcher, typed, is_second_try=is_second_try)

            return self._turn(watcher, question, typed, send)

    def choose(self, label: str) -> Reply:
        with self.widget.watch() as watcher:
            deadline = time.monotonic() + _QUICK_REPLY_S  # they often come a moment after the text
            while not (button := watcher.quick_reply(label)):
                if time.monotonic() > deadline:
                    return Reply(question=label, outcome="not_sent", finished_because="no such quick reply is on offer")
                self.widget.page.wait_for_timeout(_LOOK_EVERY_S * 1000)
            self.widget.finder.banners.uncover(self.widget.composer.frame, button)
            return self._turn(watcher, label, label, lambda _: button.click(), is_quick_reply=True)

    def _turn(
        self, watcher: Watcher, question: str, typed: str, send: Callable[[bool], None], *, is_quick_reply: bool = False
    ) -> Reply:
        with self._traffic.of(typed) as exchange:
            self._habits.texts_shown.add(gist(watcher.begin(typed) + typed))
            turn = Turn(typed, exchange, self._chat, self._habits, self.widget.pins.names, is_quick_reply)
            send(False)
            may_try_again = True
            while True:
                sight = _look(watcher)
                self._has_seen_typing |= any(sign.kind == "pinned" for sign in sight.signs)
                if may_try_again and self._came_to_nothing(turn, sight):
                    may_try_again = False
                    send(True)
                    watcher.restart_clock()
                elif ending := turn.ending(sight):
                    return self._reply(watcher, question, turn, sight, ending)

    def _came_to_nothing(self, turn: Turn, sight: Sight) -> bool:
        """Only then may the button be tried after Enter: a question must never go twice."""
        if turn.was_sent(sight) or turn.exchange.has_sent_anything or sight.lines or self.widget.has_clicked:
            return False
        has_new_line = sight.input_text.count("\n") > turn.typed.count("\n")
        is_ignored = not sight.was_key_taken and sight.elapsed_s >= 3 * self._chat.quiet_time / 1000
        return has_new_line or (bool(turn.typed.strip()) and is_ignored)

    def _reply(self, watcher: Watcher, question: str, turn: Turn, sight: Sight, ending: Ending) -> Reply:
        (outcome, reason), reading, typed = ending, turn.reading, turn.typed
        findings = watcher.findings([passage.index for passage, _ in reading.kept], reading.in_cards)
        self.last_watcher = watcher
        self._has_waited |= (reading.last_text_s or 0) > _INSTANT_S
        slots = {passage.line.slot for passage, _ in reading.kept}
        alike = [one for one in reading.left_out if one.line.slot in slots and not one.line.is_prose]
        self._left_out += [one.text for one in alike if len(one.text) > _LONGEST_NAME and not one.is_status]
        shortened = (sight.echo or "").rstrip(".… ")
        is_shortened = shortened and typed.strip().startswith(shortened) and len(shortened) < len(typed.strip()) - 3
        end_s = max([reading.last_text_s or 0, *(sign.last_s for sign in sight.signs if not sign.is_on)])
        return Reply(
            question=question,
            sent="" if outcome == "not_sent" else shortened if is_shortened else typed,
            outcome=outcome,
            finished_because=reason,
            text=reading.text,
            bubbles=reading.bubbles,
            first_text_s=None if reading.first_text_s is None else round(reading.first_text_s, 3),
            total_s=round(end_s, 3) if outcome == "answered" else None,
            **dict(findings),
        )


def _look(watcher: Watcher) -> Sight:
    try:
        return watcher.look(_LOOK_EVERY_S)
    except Error as error:
        if "context was destroyed" in error.message or "was detached" in error.message:
            raise BrokenError("the page or the widget's frame was reloaded during the reply") from None
        raise
