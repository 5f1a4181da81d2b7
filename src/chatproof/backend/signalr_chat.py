"""Talk to a backend over SignalR: one connection, and an invocation for each question."""

import re
import time
from contextlib import suppress
from typing import Any

from chatproof.backend.background_reader import BackgroundReader, StreamEndedError
from chatproof.backend.chat import BackendChat, ReplyBuilder
from chatproof.backend.errors import LOG_IN, BackendError, ConnectionLostError, reported_error
from chatproof.backend.placeholders import fill, fill_address, fill_headers
from chatproof.backend.signalr_connection import SignalRConnection
from chatproof.model.backends import SignalR
from chatproof.redaction.tokens import without_secrets
from chatproof.wire.events import Event, quoted
from chatproof.wire.signalr import CLOSE, COMPLETION, INVOCATION, STREAM_INVOCATION, STREAM_ITEM, Record

# How many times chat.quietTime to wait for what is probably not coming, and how many before the hub is known.
_QUIET_TIMES = 4
_QUIET_TIMES_AT_FIRST = 12
_LATE_TEXT = "the hub sent text between two turns, which is in no reply; if it is one's, raise chat.quietTime"


class SignalRChat(BackendChat[SignalR]):
    """A conversation with a hub.

    A method may still throw or send a second message after an end mark, so a reply ends only when it is marked and the
    method has returned.
    """

    _hub: SignalRConnection
    _records: BackgroundReader[Record]
    _is_reusable = False
    """Whether the last invocation was seen to end. If not, its late text would be taken for the next reply."""
    _invocations = 0

    def _open(self) -> None:
        target, wire, values = self._target, self._wire, self._values
        headers = fill_headers(wire.headers, values) | self._trace_headers
        self._hub = SignalRConnection(fill_address(target.url, values), wire, headers, self._client)
        self._records = self._start_reader(self._hub.records)
        greeting, deadline = self._new_builder(), time.monotonic() + self._timeout_s
        try:
            if error := self._records.take(deadline).get("error"):
                raise BackendError("unreadable", f"the hub refused the handshake: {quoted(str(error))}")
            for call in wire.start:
                self._await_completion(self._invoke(call.method, call.arguments), greeting, deadline)
            self._await_greeting(greeting, deadline)
        except TimeoutError:
            reason = f"{without_secrets(target.url)} was not ready {self._after_the_timeout}"
            raise BackendError("unreadable", reason) from None
        except StreamEndedError:
            raise BackendError("unreadable", "the hub closed the connection before any question") from None
        self._store_kept_values(greeting)
        self.unasked += greeting.all_texts
        self._is_reusable = True

    def _await_completion(self, call: str, greeting: ReplyBuilder, deadline: float) -> None:
        while self._records.received_at < deadline:
            if completion := self._receive(greeting, deadline, call):
                greeting.collect_kept_values(Event(completion.get("result")))
                return self._store_kept_values(greeting)
        raise TimeoutError

    def _await_greeting(self, greeting: ReplyBuilder, deadline: float) -> None:
        """Takes the greeting, which comes by the same event as a reply. A hub known not to greet is not waited for."""
        first_s = {None: 1, True: _QUIET_TIMES, False: 0}[self._target.greets] * self._quiet_s
        until = time.monotonic() + (0 if self._wire.stream or not self._wire.event else first_s)
        with suppress(TimeoutError):
            while time.monotonic() < deadline:
                self._receive(greeting, min(until, deadline))
                if greeting.has_text:
                    is_going_on = greeting.needs_end_mark and not greeting.ended_at
                    until = time.monotonic() + self._quiet_s * (_QUIET_TIMES if is_going_on else 1)
        self._target.greets = self._target.greets or greeting.has_text

    def _send_and_read(self, builder: ReplyBuilder) -> str:
        if not (self._is_reusable and self._is_alive()):
            self._warn("the connection to the hub had to be made anew, so the bot may have lost the conversation")
            self._is_reusable = False
            self._open()
        self._is_reusable, self._hub.received_size, builder.sent_at = False, 0, time.monotonic()
        call = self._invoke(self._wire.method, self._wire.arguments, is_streamed=self._wire.stream)
        try:
            finished_because = self._read(call, builder)
        except BackendError as error:
            self._is_reusable = isinstance(error, _InvocationError)
            if not self._is_reusable:
                self._records.close()
            raise
        self._is_reusable = True
        return finished_because

    def _is_alive(self) -> bool:
        """Tells whether the connection is still open, and takes away what came between two turns."""
        late, deadline = self._new_builder(), time.monotonic() + self._timeout_s
        try:
            while time.monotonic() < deadline:
                is_going_on = late.has_text and not late.ended_at
                self._receive(late, time.monotonic() + is_going_on * self._quiet_s)
        except TimeoutError:
            self._store_kept_values(late)
            return True
        except (StreamEndedError, BackendError):
            pass
        finally:
            self.unasked += late.all_texts
            if late.has_text:
                self._warn(_LATE_TEXT)
        return False

    def _invoke(self, method: str, arguments: Any, *, is_streamed: bool = False) -> str:
        """Calls a method and returns the invocation's id. Without an id, the hub would report no error."""
        self._invocations += 1
        kind, call = STREAM_INVOCATION if is_streamed else INVOCATION, str(self._invocations)
        record = {"type": kind, "invocationId": call, "target": method, "arguments": fill(arguments, self._values)}
        self._hub.send(record | ({"headers": self._trace_headers} if self._trace_headers else {}))
        return call

    def _read(self, call: str, builder: ReplyBuilder) -> str:
        """Reads records until the reply has ended. Returns how that was known, or raises BackendError."""
        deadline, target = builder.sent_at + self._timeout_s, self._target
        at_first_s, later_s = self._quiet_s * _QUIET_TIMES_AT_FIRST, self._quiet_s * _QUIET_TIMES
        has_returned = False
        while self._records.received_at < deadline:
            # How long the method gets to return after an end mark goes by what the hub has done so far.
            return_s = {None: at_first_s, True: self._timeout_s, False: later_s}[target.method_returns]
            until = builder.wait_until(deadline, self._quiet_s if has_returned else return_s)
            try:
                completion = self._receive(builder, deadline if self._has_only_the_echo(builder) else until, call)
            except TimeoutError:
                break
            except (StreamEndedError, ConnectionLostError) as error:
                is_harmless = has_returned or not (target.method_returns or isinstance(error, _HubCrashError))
                if builder.ended_at and is_harmless and not self._has_only_the_echo(builder):
                    break
                when = "during the reply" if builder.has_text else "before any reply"
                reason = str(error) or f"the hub's WebSocket closed {when}"
                raise BackendError("unfinished" if builder.has_text else "error", reason) from None
            if completion:
                has_returned = target.method_returns = True
                if finished_because := self._on_return(completion, builder):
                    return finished_because
        return self._on_silence(builder, has_returned=has_returned)

    def _on_silence(self, builder: ReplyBuilder, *, has_returned: bool) -> str:
        """Ends a marked reply when no more comes. Its method must have returned, unless it never has in this run."""
        if self._has_only_the_echo(builder):
            fix = f"if that is the bot's reply, say which events are the bot's in {self._target.section}.when"
            raise BackendError("no_reply", f"only the question itself had come back after {self._timeout_s:g} s; {fix}")
        if not builder.ended_at:
            if has_returned and builder.has_text:
                fix = "" if builder.needs_end_mark else f"; {self._advice_on_done}"
                raise BackendError("unfinished", f"the hub's method returned, and nothing marked the reply's end{fix}")
            raise self._timeout_error(builder)
        if not has_returned:
            if self._target.method_returns:
                reason = f"a message had ended, but the hub's method had not returned {self._after_the_timeout}"
                raise BackendError("unfinished", reason)
            self._target.method_returns = False
            self._warn("the hub's method did not return, so a message that it had yet to send would be missed")
        return "the hub marked its end"

    def _has_only_the_echo(self, builder: ReplyBuilder) -> bool:
        wire = self._wire
        return bool(wire.event and not wire.stream and not wire.when) and builder.is_only_the_echo

    def _on_return(self, record: Record, builder: ReplyBuilder) -> str | None:
        """Ends the reply when the method returns. Returns None if a worker of the hub's may yet send it."""
        wire, at = self._wire, self._records.received_at
        if self._has_only_the_echo(builder):
            return None
        if not (wire.stream or wire.event) and record.get("result") is not None:
            builder.receive(Event(record["result"], is_whole=True), at)
        if builder.ended_at:
            return "the hub marked its end, and its method returned"
        if wire.stream or not wire.event:
            if builder.has_text and builder.needs_end_mark:
                raise _InvocationError("unfinished", "the hub's method ended without the mark of a reply's end")
        elif builder.needs_end_mark or not builder.has_text:
            return None
        else:
            self._warn_of_an_unmarked_end("hub")
        builder.progress.note_end(at)
        return "the hub's stream was completed" if wire.stream else "the hub's method returned"

    def _receive(self, builder: ReplyBuilder, until: float, call: str | None = None) -> Record | None:
        """Waits for the next record, and gives its event to the builder. Returns it only if it completes the call."""
        record, wire = self._records.take(until), self._wire
        kind, at = record.get("type"), self._records.received_at
        if kind == CLOSE:
            if error := record.get("error"):
                raise _HubCrashError("error", f"the hub closed the connection: {quoted(str(error))}")
            raise ConnectionLostError("error", "the hub closed the connection")
        if kind == COMPLETION and record.get("invocationId") == call:
            if error := record.get("error"):
                raise _invocation_error(str(error), self._target.section)
            if isinstance(result := record.get("result"), dict):
                builder.note_error_in(Event(result))
            if builder.error:
                raise reported_error(builder.error)
            return record
        if kind == STREAM_ITEM and record.get("invocationId") == call:
            builder.receive(Event(record.get("item"), "message"), at)
        elif kind == INVOCATION and isinstance(arguments := record.get("arguments"), list):
            name = str(record.get("target"))
            is_the_replys = not wire.stream and name.lower() == (wire.event or "").lower()
            data = arguments[0] if len(arguments) == 1 else arguments
            builder.receive(Event(data, name, is_of_another_method=not is_the_replys), at)
        return None


class _InvocationError(BackendError):
    """The method has ended, and the connection is still good."""


class _HubCrashError(ConnectionLostError):
    """The hub itself says that it closes because of an error."""


def _invocation_error(message: str, section: str) -> BackendError:
    """Explains a failed invocation. ASP.NET Core gives no code, so its fixed wordings tell the causes apart."""
    said = f"the hub answered {quoted(message)}"
    if re.search("Method does not exist|Unknown hub method", message):
        return _InvocationError("unreadable", f"{said}; correct {section}.method")
    if re.search("attempted to invoke the (non-)?streaming", message):
        return _InvocationError("unreadable", f"{said}; correct {section}.stream")
    if "because user is unauthorized" in message:
        return _InvocationError("blocked", f"{said}; {LOG_IN}")
    hint = f"; if every question gets this, check {section}.arguments" if message.startswith("Failed to invoke") else ""
    failure = reported_error(message)
    return _InvocationError(failure.outcome, f"{failure}{hint}")
