"""A conversation over SignalR: one connection, and an invocation for each question."""

import re
import time
from itertools import count
from typing import Any

from chatproof.backend.chat import BackendChat, Target
from chatproof.backend.client import Client
from chatproof.backend.errors import LOG_IN, LostError, TroubleError, reported
from chatproof.backend.feed import EndedError, Feed, SilenceError
from chatproof.backend.hub import Hub
from chatproof.backend.reply_builder import Draft
from chatproof.backend.templates import filled, filled_address, filled_headers
from chatproof.model.address import without_secrets
from chatproof.model.backends import SignalR
from chatproof.wire.events import Event, quoted
from chatproof.wire.hub_protocol import (
    CLOSE,
    COMPLETION,
    INVOCATION,
    STREAM_INVOCATION,
    STREAM_ITEM,
    Record,
)

# How many quiet times it takes to give up on what is probably not coming.
_PATIENCE = 4
_PATIENCE_AT_FIRST = 12


class HubChat(BackendChat[SignalR]):
    def __init__(self, target: Target, wire: SignalR, client: Client) -> None:
        super().__init__(target, wire, client)
        self._line: tuple[Hub, Feed[Record]] | None = None
        self._ids = map(str, count(1))

    def _open(self) -> None:
        self._connect()

    def _connect(self) -> tuple[Hub, Feed[Record]]:
        target, wire, values = self._target, self._wire, self._values
        url, headers = filled_address(target.url, values), filled_headers(wire.headers, values) | self._trace_headers
        hub = Hub(url, wire, headers, self._client, target.secrets, self._timeout_s)
        feed, deadline = self._follow(hub.records), time.monotonic() + self._timeout_s
        greeting = self._new_draft()
        try:
            if error := feed.take(deadline).get("error"):
                raise TroubleError("unreadable", f"the hub refused the handshake: {quoted(str(error))}")
            for call in wire.start:
                self._await_completion(feed, self._invoke(hub, call.method, call.arguments), greeting, deadline)
            self._await_greeting(feed, greeting, deadline)
        except SilenceError:
            raise TroubleError(
                "unreadable", f"{without_secrets(target.url)} was not ready {self._after_the_timeout}"
            ) from None
        except EndedError:
            raise TroubleError("unreadable", "the hub closed the connection before any question") from None
        self._keep(greeting)
        self.unasked += greeting.all_texts
        self._line = hub, feed
        return self._line

    def _await_completion(self, feed: Feed[Record], call: str, greeting: Draft, deadline: float) -> None:
        while feed.heard_at < deadline:
            record = feed.take(deadline)
            self._hear(record, call, greeting, feed.heard_at)
            if _completes(record, call):
                greeting.keep_from(Event(record.get("result")))
                return self._keep(greeting)
        raise SilenceError

    def _await_greeting(self, feed: Feed[Record], greeting: Draft, deadline: float) -> None:
        """It comes by the same event as a reply. Once a hub is known not to greet, nobody waits for it."""
        habits, began = self._target.habits, time.monotonic()
        first_s = {None: 1, True: _PATIENCE, False: 0}[habits.greets] * self._quiet_s
        until = began + (0 if self._wire.stream or not self._wire.event else first_s)
        while time.monotonic() < deadline:
            try:
                self._hear(feed.take(min(until, deadline)), None, greeting, feed.heard_at)
            except SilenceError:
                break
            if greeting.has_text:
                is_going_on = greeting.needs_a_mark and not greeting.ended_at
                until = time.monotonic() + self._quiet_s * (_PATIENCE if is_going_on else 1)
        habits.greets = habits.greets or greeting.has_text

    def _converse(self, draft: Draft) -> str:
        hub, feed = self._ready_line()
        self._line = None  # unless the invocation is seen to end: its late text would be taken for the next reply
        hub.size_heard, draft.sent_at = 0, time.monotonic()
        call = self._invoke(hub, self._wire.method, self._wire.arguments, is_streamed=self._wire.stream)
        try:
            signs = self._read(feed, call, draft)
        except _InvocationError:
            self._line = hub, feed
            raise
        except TroubleError:
            feed.stop()
            raise
        self._line = hub, feed
        return signs

    def _ready_line(self) -> tuple[Hub, Feed[Record]]:
        if self._line and self._is_alive(self._line[1]):
            return self._line
        self._warn("the connection to the hub had to be made anew, so the bot may have lost the conversation")
        return self._connect()

    def _is_alive(self, feed: Feed[Record]) -> bool:
        """Also takes away what came between two turns."""
        late, deadline = self._new_draft(), time.monotonic() + self._timeout_s
        try:
            while time.monotonic() < deadline:
                is_going_on = late.has_text and not late.ended_at
                self._hear(feed.take(time.monotonic() + is_going_on * self._quiet_s), None, late, feed.heard_at)
        except SilenceError:
            self._keep(late)
            return True
        except (EndedError, TroubleError):
            pass
        finally:
            self.unasked += late.all_texts
            if late.has_text:
                self._warn(
                    "the hub sent text between two turns, which is in no reply; if it is one's, raise chat.quietTime"
                )
        return False

    def _invoke(self, hub: Hub, method: str, arguments: Any, *, is_streamed: bool = False) -> str:
        """Always with an id, as the hub tells of no error without one."""
        kind, call = STREAM_INVOCATION if is_streamed else INVOCATION, next(self._ids)
        record = {"type": kind, "invocationId": call, "target": method, "arguments": filled(arguments, self._values)}
        hub.send(record | ({"headers": self._trace_headers} if self._trace_headers else {}))
        return call

    def _read(self, feed: Feed[Record], call: str, draft: Draft) -> str:
        deadline = draft.sent_at + self._timeout_s
        has_returned = False
        while feed.heard_at < deadline:
            wait_s = self._quiet_s if has_returned else self._patience_for_the_return()
            try:
                record = feed.take(deadline if self._awaits_the_bot(draft) else draft.wait_until(deadline, wait_s))
                self._hear(record, call, draft, feed.heard_at)
            except SilenceError:
                break
            except (EndedError, LostError) as error:
                is_harmless = has_returned or not (self._target.habits.returns or isinstance(error, _CrashError))
                if draft.ended_at and is_harmless and not self._awaits_the_bot(draft):
                    break
                raise _lost(draft, error) from None
            if _completes(record, call):
                has_returned = self._target.habits.returns = True
                if not self._awaits_the_bot(draft) and (signs := self._on_return(record, draft, feed.heard_at)):
                    return signs
        if self._awaits_the_bot(draft):
            fix = f"if that is the bot's reply, say which events are the bot's in {self._target.section}.when"
            raise TroubleError("no_reply", f"only the question itself had come back after {self._timeout_s:g} s; {fix}")
        if draft.ended_at:
            return "the hub marked its end" if has_returned else self._without_a_return()
        if has_returned and draft.has_text:
            fix = "" if draft.needs_a_mark else f"; {self._name_the_end}"
            raise TroubleError("unfinished", f"the hub's method returned, and nothing marked the reply's end{fix}")
        raise self._out_of_time(draft)

    def _patience_for_the_return(self) -> float:
        """Until the method has returned, it may still fail or send a second message."""
        at_first, later = self._quiet_s * _PATIENCE_AT_FIRST, self._quiet_s * _PATIENCE
        return {None: at_first, True: self._timeout_s, False: later}[self._target.habits.returns]

    def _without_a_return(self) -> str:
        habits = self._target.habits
        if habits.returns:
            reason = f"a message had ended, but the hub's method had not returned {self._after_the_timeout}"
            raise TroubleError("unfinished", reason)
        habits.returns = False
        self._warn("the hub's method did not return, so a message that it had yet to send would be missed")
        return "the hub marked its end"

    def _awaits_the_bot(self, draft: Draft) -> bool:
        wire = self._wire
        return bool(wire.event and not wire.stream and not wire.when) and draft.is_only_the_echo

    def _on_return(self, record: Record, draft: Draft, at: float) -> str | None:
        """None if the reply may yet come, from a worker of the hub's."""
        wire = self._wire
        if not (wire.stream or wire.event) and record.get("result") is not None:
            draft.hear(Event(record["result"], is_whole=True), at)
        if draft.ended_at:
            return "the hub marked its end, and its method returned"
        if wire.stream or not wire.event:
            if draft.has_text and draft.needs_a_mark:
                raise _InvocationError("unfinished", "the hub's method ended without the mark of a reply's end")
        elif draft.needs_a_mark or not draft.has_text:
            return None
        else:
            self._warn_of_an_unmarked_end("hub")
        draft.progress.note_end(at)
        return "the hub's stream was completed" if wire.stream else "the hub's method returned"

    def _hear(self, record: Record, call: str | None, draft: Draft, at: float) -> None:
        kind, wire = record.get("type"), self._wire
        if kind == CLOSE:
            if error := record.get("error"):
                raise _CrashError("error", f"the hub closed the connection: {quoted(str(error))}")
            raise LostError("error", "the hub closed the connection")
        if _completes(record, call) and record.get("error"):
            raise _failure(str(record["error"]), self._target.section)
        if _completes(record, call) and isinstance(record.get("result"), dict):
            draft.note_error_in(Event(record["result"]))
            draft.raise_any_error()
        if kind == STREAM_ITEM and record.get("invocationId") == call:
            draft.hear(Event(record.get("item"), "message"), at)
        elif kind == INVOCATION and isinstance(arguments := record.get("arguments"), list):
            name = str(record.get("target"))
            is_the_replys = not wire.stream and name.lower() == (wire.event or "").lower()
            draft.hear(
                Event(arguments[0] if len(arguments) == 1 else arguments, name, is_on_the_side=not is_the_replys), at
            )


class _InvocationError(TroubleError):
    """The method has ended, and the connection is still good."""


class _CrashError(LostError):
    """The hub itself says that it closes because of an error."""


def _completes(record: Record, call: str | None) -> bool:
    return record.get("type") == COMPLETION and record.get("invocationId") == call


def _lost(draft: Draft, error: Exception) -> TroubleError:
    reason = str(error) or "the hub's WebSocket closed"
    if draft.has_text:
        return TroubleError("unfinished", f"{reason} during the reply" if isinstance(error, EndedError) else reason)
    return TroubleError("error", f"{reason} before any reply" if isinstance(error, EndedError) else reason)


def _failure(message: str, section: str) -> TroubleError:
    """By ASP.NET Core's own wordings."""
    said = f"the hub answered {quoted(message)}"
    if re.search("Method does not exist|Unknown hub method", message):
        return _InvocationError("unreadable", f"{said}; correct {section}.method")
    if re.search("attempted to invoke the (non-)?streaming", message):
        return _InvocationError("unreadable", f"{said}; correct {section}.stream")
    if "because user is unauthorized" in message:
        return _InvocationError("blocked", f"{said}; {LOG_IN}")
    hint = f"; if every question gets this, check {section}.arguments" if message.startswith("Failed to invoke") else ""
    trouble = reported(message)
    return _InvocationError(trouble.outcome, f"{trouble}{hint}")
