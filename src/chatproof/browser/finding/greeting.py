"""Wait for the widget's greeting. One that came after the question could be read as its reply."""

import time

from chatproof.browser.finding.widget import Widget
from chatproof.browser.session.fibers import sleep
from chatproof.browser.traffic.listener import Traffic
from chatproof.errors import SelectorError
from chatproof.model.settings import Chat

_LOOK_EVERY_S = 0.1
_PATIENCE = 3
_RESTLESS_PATIENCE = 8


def await_greeting(widget: Widget, traffic: Traffic, chat: Chat, *, may_hurry: bool) -> bool:
    """True if the wait was cut short, as the widget is known to be ready."""
    quiet_s, limit_s, cache = chat.quiet_time / 1000, chat.reply_timeout / 1000, widget.cache
    may_hurry &= chat.quiet_time <= Chat.model_fields["quiet_time"].default  # it is raised for a slow widget
    watcher, last = widget.watch(), None
    started = changed = time.monotonic()
    while True:
        loaded = set(traffic.loaded)
        idle_look, now = watcher.idle_look(), time.monotonic()
        if last and idle_look != last:
            cache.note_passing(last)
        if idle_look != last or idle_look.is_busy or idle_look.is_typing:
            last, changed = idle_look, now
        if now - changed >= quiet_s * (1 if idle_look.has_text else _PATIENCE):
            cache.note_settled(idle_look, loaded)
            return False
        if may_hurry and cache.is_ready(idle_look, loaded):
            return True
        # What never stands still is no greeting, and the turn will take it as given.
        if not idle_look.is_typing and now - started > min(_RESTLESS_PATIENCE * quiet_s, limit_s):
            return False
        if now - started > limit_s:
            raise SelectorError(
                f"the typing selector {widget.pins.names['typing']} matches something that stays visible "
                "before any question; make it match only while the bot is at work"
            )
        sleep(widget.page, _LOOK_EVERY_S)
