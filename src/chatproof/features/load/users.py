"""The simulated users of one process. Each holds one conversation after another, and reports every attempt."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Literal

from chatproof.backend.backend import Backend
from chatproof.backend.chat import BackendChat
from chatproof.errors import BrokenError, describe_crash
from chatproof.features.load.hosts import unconfirmed_hosts
from chatproof.features.load.protocol import LoadAttempt, LoadEvent, LoadJob, LoadNotice, LoadPlan, UserScript, texts_of
from chatproof.model.fields import MARKER
from chatproof.model.reply import Reply
from chatproof.redaction.secrets import Secrets
from chatproof.runner.conventions import new_marker

# Without it, a dead server would be called in a tight loop, and its errors would outnumber everything.
_PAUSE_AFTER_AN_ERROR_S = 1
# Opening a conversation is slow if it takes this long, on top of the quiet times for which a hub's greeting is awaited.
_SLOW_OPENING_S, _GREETING_QUIET_TIMES = 3, 4


class SimulatedUsers:
    """Plays the users of a plan, one for each call of `play`. The counts need no lock, as those are greenlets."""

    def __init__(self, job: LoadJob, plan: LoadPlan, secrets: Secrets, emit: Callable[[LoadEvent], None]) -> None:
        self.plan, self.emit = plan, emit
        self.active = self.begun = 0
        self.is_halted = False
        self._job, self._secrets = job, secrets
        self._backend = Backend(job.channel, job.settings, job.storage_state, secrets, may_reach=self._may_reach)
        self._open: dict[BackendChat[Any], float] = {}  # with the Unix time of their start, the oldest first
        self._sent = 0
        self._max_sent = len(plan.share_of(plan.max_messages)) if plan.max_messages else None
        self._notices: set[str] = set()
        self._closing = threading.Event()
        self._is_cut_off = False
        self._started = time.monotonic()

    @property
    def now_s(self) -> float:
        return time.monotonic() - self._started

    def play(self, user: int) -> None:
        """Hold conversations until the time is up and the last reply has ended."""
        plan = self.plan
        if not self._pause(plan.ramp_up_s * user / plan.users - self.now_s):
            return
        self.active += 1
        try:
            for number in count(user):
                if not self._pause(self._converse(user, plan.scripts[number % len(plan.scripts)])):
                    return
        except Exception as error:
            self._notify("doubt", f"a user crashed: {describe_crash(error)}")
        finally:
            self.active -= 1

    def halt(self, reason: str | None = None) -> None:
        """Stop before the time is up. The replies that are under way are abandoned."""
        self.is_halted = True
        self._closing.set()
        if reason:
            self._notify("doubt", reason)

    def cut_off(self) -> list[Callable[[], None]]:
        """End the test, and return for each open conversation the function that closes it, which may block."""
        self._is_cut_off = True
        self._closing.set()
        return [chat.close for chat in self._open]

    def _converse(self, user: int, script: UserScript) -> float:
        """Hold one conversation, and return how long to pause before the next."""
        chat, marker, pause_s = self._backend.chat(), new_marker(), self._think_s()
        probe, turns = script
        self._open[chat] = time.time()
        try:
            for turn, at_s, reply in self._replies(chat, turns, marker):
                waited_s, has_failed = self.now_s - at_s, reply.outcome != "answered"
                if is_cut_off := has_failed and self._is_cut_off:
                    reason = "it was still under way when the test ended"
                    reply = reply.model_copy(update={"outcome": "unfinished", "finished_because": reason})
                is_late = is_cut_off or waited_s >= self._job.settings.chat.reply_timeout / 1000
                unasked, chat.unasked = chat.unasked, []
                texts = {*texts_of(reply), *unasked}
                attempt = LoadAttempt(
                    worker=self.plan.worker,
                    user=user,
                    probe=probe,
                    turn=turn,
                    marker=marker,
                    at_s=at_s,
                    waited_s=waited_s,
                    reply=reply,
                    unasked=unasked,
                    ran_out_of_time=has_failed and is_late,
                    is_rate_limited=has_failed and chat.retry_after_s is not None,
                    extra_pause_s=max((chat.retry_after_s or 0) - max(self.plan.think_s, _PAUSE_AFTER_AN_ERROR_S), 0),
                    is_abandoned=is_cut_off and self.is_halted,
                    secrets=[text[start:end] for text in texts for start, end in self._secrets.find(text)],
                )
                self.emit(attempt)
                if has_failed:  # its late text would pass for the next turn's
                    pause_s = max(pause_s, chat.retry_after_s or 0, _PAUSE_AFTER_AN_ERROR_S)
                    break
        finally:
            chat.close()
            self._secrets.forget_before(next(iter(self._open.values())))
            del self._open[chat]
        for warning in chat.warnings:
            self._notify("warning", warning)
        return pause_s

    def _replies(
        self, chat: BackendChat[Any], turns: list[tuple[str, bool]], marker: str
    ) -> Iterator[tuple[int | None, float, Reply]]:
        """Yield each turn's number, start and reply. A failure to open the conversation has no number."""
        at_s = self.now_s
        self.begun += 1  # opening counts as an attempt only if it fails
        try:
            chat.open()
        except BrokenError as error:
            yield None, at_s, Reply(question="", outcome=error.outcome, finished_because=str(error))
            return
        self.begun -= 1
        greeting_s = _GREETING_QUIET_TIMES * self._job.settings.chat.quiet_time / 1000
        if self.now_s - at_s > (slow_s := _SLOW_OPENING_S + greeting_s * (self._job.channel == "signalr")):
            text = f"opening a conversation took over {slow_s:g} s at least once, and no figure includes that wait"
            self._notify("warning", text)
        for turn, (prompt, is_a_choice) in enumerate(turns):
            if not (self._pause(self._think_s() if turn else 0) and self._may_send()):
                return
            at_s = self.now_s
            self.begun += 1
            yield turn, at_s, (chat.choose if is_a_choice else chat.ask)(prompt.replace(MARKER, marker))

    def _pause(self, seconds: float) -> bool:
        """Wait, and tell whether the test goes on. A pause past its end is waited out, so the user still counts."""
        left_s = self.plan.duration_s - self.now_s
        if min(seconds, left_s) > 0:
            self._closing.wait(min(seconds, left_s))
        return not self._closing.is_set() and max(seconds, 0) < left_s

    def _think_s(self) -> float:
        return self.plan.think_s * random.uniform(0.5, 1.5)  # varied, so that the users do not fall into step

    def _may_send(self) -> bool:
        if self._sent == self._max_sent:
            self._closing.set()
            cause = f"the test ended early, as it may send only {self.plan.max_messages} messages"
            self._notify("doubt", f"{cause}; raise chat.maxMessages, or set it to 0 for no cap")
            return False
        self._sent += 1
        return True

    def _may_reach(self, url: str) -> bool:
        if hosts := unconfirmed_hosts(url, self._job.confirmed_hosts):
            self.halt(f"the backend leads on to {hosts[0]}, which was not confirmed; pass --confirm-host {hosts[0]}")
        return not hosts

    def _notify(self, kind: Literal["warning", "doubt"], text: str) -> None:
        if text not in self._notices:
            self._notices.add(text)
            self.emit(LoadNotice(kind=kind, text=self._secrets.redact(text)))
