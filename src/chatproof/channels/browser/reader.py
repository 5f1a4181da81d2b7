"""Send one question as a person does, and wait for its reply."""

from collections.abc import Callable
from contextlib import suppress

from playwright.sync_api import Error, Locator
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from chatproof.channels.browser.ending import Turn
from chatproof.channels.browser.faults import Ending
from chatproof.channels.browser.traffic import Traffic
from chatproof.channels.browser.watcher import Sight, Watcher
from chatproof.channels.browser.widget import Widget
from chatproof.errors import BrokenError
from chatproof.model.reply import Reply
from chatproof.model.settings import Settings

_LOOK_EVERY_S = 0.2
# A greeting that came after the question would be read as its reply.
_GREETING_PATIENCE = 3
_ENABLING_MS = 2000
# A reply this quick may well come with no indicator.
_INSTANT_S = 0.3


class Reader:
    def __init__(self, widget: Widget, traffic: Traffic, settings: Settings) -> None:
        self._widget = widget
        self._traffic = traffic
        self._chat = settings.chat
        self._action_ms = settings.use.action_timeout
        self._has_seen_typing = False
        self._has_waited = False

    def warnings(self) -> list[str]:
        if "typing" not in self._widget.names or self._has_seen_typing or not self._has_waited:
            return []
        return [f"the typing selector {self._widget.names['typing']} never matched; correct or remove it"]

    def await_greeting(self) -> None:
        quiet_s, limit_s = self._chat.quiet_time / 1000, self._chat.reply_timeout / 1000
        with self._widget.watch() as watcher:
            watcher.begin("")
            while True:
                sight = watcher.look(_LOOK_EVERY_S)
                needed_s = quiet_s * (1 if sight.has_bot_bubbles else _GREETING_PATIENCE)
                if not sight.is_typing and sight.elapsed_s - sight.changed_s >= needed_s:
                    return
                if sight.is_typing and sight.elapsed_s > limit_s:
                    raise BrokenError(
                        f"the typing selector {self._widget.names['typing']} matches something that stays visible "
                        "before any question; make it match only while the bot is at work"
                    )
                if sight.changed_s > limit_s:
                    raise BrokenError("the widget's messages never stood still, even before the first question")

    def ask(self, question: str) -> Reply:
        field = self._widget.input()
        try:
            field.fill(question, timeout=self._action_ms)
        except PlaywrightTimeoutError:
            return Reply(question=question, outcome="not_sent", finished_because="the input stayed disabled")
        field.press("End", timeout=self._action_ms)  # some widgets enable Send only after a real key
        typed = field.evaluate("field => field.value ?? field.innerText")
        with self._widget.watch() as watcher:
            return self._turn(watcher, question, typed, lambda: self._submit(field, typed))

    def choose(self, label: str) -> Reply:
        self._widget.input()
        with self._widget.watch() as watcher:
            if not (button := watcher.quick_reply(label)):
                return Reply(question=label, outcome="not_sent", finished_because="no such quick reply is on offer")
            return self._turn(watcher, label, label, lambda: button.click(timeout=self._action_ms), is_quick_reply=True)

    def _submit(self, field: Locator, typed: str) -> None:
        if "send" not in self._widget.names:
            field.press("Enter", timeout=self._action_ms)
            return
        button = self._widget.shown("send")
        with suppress(PlaywrightTimeoutError):
            button.element_handle(timeout=_ENABLING_MS).wait_for_element_state("enabled", timeout=_ENABLING_MS)
        if not self._widget.has("send"):
            if typed.strip():  # many widgets show the button only once there is text
                raise self._widget.not_found("send")
        elif button.is_enabled():
            button.click(timeout=self._action_ms)
        else:  # a visitor's next move, and a way around the button in many widgets
            field.press("Enter", timeout=self._action_ms)

    def _turn(
        self, watcher: Watcher, question: str, typed: str, send: Callable[[], None], *, is_quick_reply: bool = False
    ) -> Reply:
        with self._traffic.of(typed) as exchange:
            turn = Turn(typed, exchange, self._chat, self._widget.names, is_quick_reply)
            watcher.begin(typed)
            send()
            while True:
                try:
                    sight = watcher.look(_LOOK_EVERY_S)
                except Error as error:
                    if "context was destroyed" in error.message or "was detached" in error.message:
                        raise BrokenError("the page or the widget's frame was reloaded during the reply") from None
                    raise
                self._has_seen_typing |= sight.last_typing_s is not None
                self._has_waited |= (sight.last_text_s or 0) > _INSTANT_S
                if ending := turn.ending(sight):
                    return _reply(question, typed, sight, ending)


def _reply(question: str, typed: str, sight: Sight, ending: Ending) -> Reply:
    outcome, reason = ending
    shortened = (sight.echo or "").rstrip(".… ")
    is_shortened = bool(shortened) and typed.strip().startswith(shortened) and len(shortened) < len(typed.strip()) - 3
    end_s = max(sight.last_text_s or 0, sight.last_typing_s or 0)
    return Reply(
        question=question,
        sent="" if outcome == "not_sent" else shortened if is_shortened else typed,
        outcome=outcome,
        finished_because=reason,
        text=sight.text,
        raw="\n".join(bubble.html for bubble in sight.bubbles),
        bubbles=[bubble.text for bubble in sight.bubbles if bubble.text],
        links=[link for bubble in sight.bubbles for link in bubble.links],
        buttons=[label for bubble in sight.bubbles for label in bubble.buttons],
        first_text_s=None if sight.first_text_s is None else round(sight.first_text_s, 3),
        total_s=round(end_s, 3) if outcome == "answered" else None,
    )
