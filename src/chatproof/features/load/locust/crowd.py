"""The users of one process: each holds one conversation after another, and every exchange is put on record."""

import random
import threading
import time
from collections.abc import Callable
from itertools import count
from typing import Any

from chatproof.backend.backend import Backend
from chatproof.backend.chat import BackendChat
from chatproof.errors import BrokenError, describe_crash
from chatproof.features.load.locust.job import Job
from chatproof.features.load.plan import Event, Exchange, Notice, Script, Share
from chatproof.model.placeholders import MARKER
from chatproof.model.reply import Reply
from chatproof.redaction.secrets import Secrets
from chatproof.runner.conventions import new_marker

# Or else a dead server would be called in a tight loop, and its errors would outnumber everything.
_PAUSE_AFTER_AN_ERROR_S = 1
# On top of the quiet times for which a hub's greeting may be awaited.
_SLOW_OPENING_S, _GREETING_QUIET_TIMES = 3, 4


class Crowd:
    """Its counts need no lock, as the users are greenlets."""

    def __init__(self, job: Job, share: Share, secrets: Secrets, tell: Callable[[Event], None]) -> None:
        self.active = 0
        self.begun = 0
        self.is_halted = False
        self._job, self._share, self._plan, self._secrets, self._tell = job, share, share.plan, secrets, tell
        self._backend = Backend(job.channel, job.settings, job.storage_state, secrets, may_reach=self._may_reach)
        self._open: dict[BackendChat[Any], float] = {}  # with the Unix time of their start, the oldest first
        self._sent = 0
        self._told: set[tuple[str, str]] = set()
        self._closing = threading.Event()
        self._is_cut_off = False
        self._started = time.monotonic()

    @property
    def now_s(self) -> float:
        return time.monotonic() - self._started

    def play(self, user: int) -> None:
        """Returns when the time is up and the user's last reply has ended."""
        plan = self._plan
        if not self._pause(plan.ramp_up_s * user / plan.users - self.now_s):
            return
        self.active += 1
        try:
            for number in count(user):
                if not self._pause(self._converse(user, plan.scripts[number % len(plan.scripts)])):
                    return
        except Exception as error:
            self.notice(Notice(kind="doubt", text=f"a user crashed: {describe_crash(error)}"))
        finally:
            self.active -= 1

    def halt(self, reason: str | None = None) -> None:
        """Before the time is up. The replies that are under way are abandoned."""
        self.is_halted = True
        self._closing.set()
        if reason:
            self.notice(Notice(kind="doubt", text=reason))

    def cut_off(self) -> list[Callable[[], None]]:
        """Returns what closes each open conversation, which may block."""
        self._is_cut_off = True
        self._closing.set()
        return [chat.close for chat in self._open]

    def notice(self, notice: Notice) -> None:
        if (notice.kind, notice.text) not in self._told:
            self._told.add((notice.kind, notice.text))
            self._tell(notice.model_copy(update={"text": self._secrets.redact(notice.text)}))

    def _converse(self, user: int, script: Script) -> float:
        """Returns how long to pause before the next conversation."""
        chat, marker = self._backend.chat(), new_marker()

        def record(turn: int | None, at_s: float, reply: Reply) -> None:
            waited_s, has_failed = self.now_s - at_s, reply.outcome != "answered"
            if is_cut_off := has_failed and self._is_cut_off:
                reason = "it was still under way when the test ended"
                reply = reply.model_copy(update={"outcome": "unfinished", "finished_because": reason})
            is_late = is_cut_off or waited_s >= self._job.settings.chat.reply_timeout / 1000
            usual_pause_s = max(self._plan.think_s, _PAUSE_AFTER_AN_ERROR_S)
            unasked, chat.unasked = chat.unasked, []
            self._tell(
                Exchange(
                    worker=self._share.index,
                    user=user,
                    probe=script.id,
                    turn=turn,
                    marker=marker,
                    at_s=at_s,
                    waited_s=waited_s,
                    reply=reply,
                    unasked=unasked,
                    ran_out_of_time=has_failed and is_late,
                    is_rate_limited=has_failed and chat.retry_after_s is not None,
                    kept_away_s=max((chat.retry_after_s or 0) - usual_pause_s, 0),
                    is_abandoned=is_cut_off and self.is_halted,
                    secrets=self._secrets_in(reply, unasked),
                )
            )

        self._open[chat] = time.time()
        try:
            is_sound = self._talk(chat, script, marker, record)
        finally:
            chat.close()
            self._secrets.forget_before(next(iter(self._open.values())))
            del self._open[chat]
        for warning in chat.warnings:
            self.notice(Notice(kind="warning", text=warning))
        return self._think_s() if is_sound else max(self._think_s(), chat.retry_after_s or 0, _PAUSE_AFTER_AN_ERROR_S)

    def _talk(
        self, chat: BackendChat[Any], script: Script, marker: str, record: Callable[[int | None, float, Reply], None]
    ) -> bool:
        """Stops at a turn without a finished reply, as its late text would be taken for the next one's."""
        at_s = self.now_s
        self.begun += 1
        try:
            chat.open()
        except BrokenError as error:
            record(None, at_s, Reply(question="", outcome=error.outcome, finished_because=str(error)))
            return False
        self.begun -= 1
        self._warn_if_slow_to_open(self.now_s - at_s)
        for turn, step in enumerate(script.steps):
            if not (self._pause(self._think_s() if turn else 0) and self._may_send()):
                break
            at_s = self.now_s
            self.begun += 1
            reply = (chat.choose if step.is_a_choice else chat.ask)(step.prompt.replace(MARKER, marker))
            record(turn, at_s, reply)
            if reply.outcome != "answered":
                return False
        return True

    def _warn_if_slow_to_open(self, seconds: float) -> None:
        greeting_s = _GREETING_QUIET_TIMES * self._job.settings.chat.quiet_time / 1000
        if seconds > (slow_s := _SLOW_OPENING_S + greeting_s * (self._job.channel == "signalr")):
            text = f"opening a conversation took over {slow_s:g} s at least once, and no figure includes that wait"
            self.notice(Notice(kind="warning", text=text))

    def _pause(self, seconds: float) -> bool:
        """Whether the test goes on after it. A user stays to the end, and so counts as one."""
        left_s = self._plan.duration_s - self.now_s
        if min(seconds, left_s) > 0:
            self._closing.wait(min(seconds, left_s))
        return not self._closing.is_set() and max(seconds, 0) < left_s

    def _think_s(self) -> float:
        """Varied, so that the users do not fall into step."""
        return self._plan.think_s * random.uniform(0.5, 1.5)

    def _may_send(self) -> bool:
        if self._sent == self._share.max_messages:
            self._closing.set()
            cause = f"the test ended early, as it may send only {self._plan.max_messages} messages"
            self.notice(Notice(kind="doubt", text=f"{cause}; raise chat.maxMessages, or set it to 0 for no cap"))
            return False
        self._sent += 1
        return True

    def _may_reach(self, url: str) -> bool:
        for host in self._job.consent.lacking_for(url):
            self.halt(f"the backend leads on to {host}, which was not confirmed; pass --confirm-host {host}")
            return False
        return True

    def _secrets_in(self, reply: Reply, unasked: list[str]) -> list[str]:
        texts = {reply.text, reply.raw, reply.finished_because, *reply.buttons, *(link.url for link in reply.links)}
        return [text[start:end] for text in {*texts, *unasked} for start, end in self._secrets.find(text)]
