"""Talk to a backend over SignalR: one connection, and an invocation for each question."""

import re
import time
from itertools import count
from typing import Any

from chatproof.backend.background_reader import BackgroundReader, ReadTimeoutError, StreamEndedError
from chatproof.backend.chat import BackendChat
from chatproof.backend.errors import LOG_IN, BackendError, ConnectionLostError, reported_error
from chatproof.backend.http_client import HttpClient
from chatproof.backend.placeholders import fill, fill_address, fill_headers
from chatproof.backend.reply_builder import BackendTarget, ReplyBuilder
from chatproof.backend.signalr_connection import SignalRConnection
from chatproof.model.backends import SignalR
from chatproof.redaction.tokens import without_secrets
from chatproof.wire.events import Event, quoted
from chatproof.wire.signalr import CLOSE, COMPLETION, INVOCATION, STREAM_INVOCATION, STREAM_ITEM, Record

# How many times chat.quietTime to wait for what is probably not coming, and how many before the hub is known.
_QUIET_TIMES = 4
_QUIET_TIMES_AT_FIRST = 12


class SignalRChat(BackendChat[SignalR]):
    """A conversation with a hub.

    A method may still throw or send a second message after an end mark, so a reply ends only when it is marked and the
    method has returned.
    """

    def __init__(self, target: BackendTarget, wire: SignalR, client: HttpClient) -> None:
        super().__init__(target, wire, client)
        self._connection: tuple[SignalRConnection, BackgroundReader[Record]] | None = None
        self._ids = map(str, count(1))

    def _open(self) -> None:
        self._connect()

    def _connect(self) -> tuple[SignalRConnection, BackgroundReader[Record]]:
        target, wire, values = self._target, self._wire, self._values
        url, headers = fill_address(target.url, values), fill_headers(wire.headers, values) | self._trace_headers
        hub = SignalRConnection(url, wire, headers, self._client, target.secrets, self._timeout_s)
        reader, deadline = self._start_reader(hub.records), time.monotonic() + self._timeout_s
        greeting = self._new_builder()
        try:
            if error := reader.take(deadline).get("error"):
                raise BackendError("unreadable", f"the hub refused the handshake: {quoted(str(error))}")
            for call in wire.start:
                self._await_completion(reader, self._invoke(hub, call.method, call.arguments), greeting, deadline)
            self._await_greeting(reader, greeting, deadline)
        except ReadTimeoutError:
            reason = f"{without_secrets(target.url)} was not ready {self._after_the_timeout}"
            raise BackendError("unreadable", reason) from None
        except StreamEndedError:
            raise BackendError("unreadable", "the hub closed the connection before any question") from None
        self._store_kept_values(greeting)
        self.unasked += greeting.all_texts
        self._connection = hub, reader
        return self._connection

    def _await_completion(
        self, reader: BackgroundReader[Record], call: str, greeting: ReplyBuilder, deadline: float
    ) -> None:
        while reader.received_at < deadline:
            record = reader.take(deadline)
            self._receive(record, call, greeting, reader.received_at)
            if _completes(record, call):
                greeting.collect_kept_values(Event(record.get("result")))
                return self._store_kept_values(greeting)
        raise ReadTimeoutError

    def _await_greeting(self, reader: BackgroundReader[Record], greeting: ReplyBuilder, deadline: float) -> None:
        """Takes the greeting, which comes by the same event as a reply. A hub known not to greet is not waited for."""
        learned, began = self._target.learned, time.monotonic()
        first_s = {None: 1, True: _QUIET_TIMES, False: 0}[learned.greets] * self._quiet_s
        until = began + (0 if self._wire.stream or not self._wire.event else first_s)
        while time.monotonic() < deadline:
            try:
                self._receive(reader.take(min(until, deadline)), None, greeting, reader.received_at)
            except ReadTimeoutError:
                break
            if greeting.has_text:
                is_going_on = greeting.needs_end_mark and not greeting.ended_at
                until = time.monotonic() + self._quiet_s * (_QUIET_TIMES if is_going_on else 1)
        learned.greets = learned.greets or greeting.has_text

    def _send_and_read(self, builder: ReplyBuilder) -> str:
        hub, reader = self._live_connection()
        self._connection = None  # unless the invocation is seen to end: its late text would be taken for the next reply
        hub.received_size, builder.sent_at = 0, time.monotonic()
        call = self._invoke(hub, self._wire.method, self._wire.arguments, is_streamed=self._wire.stream)
        try:
            finished_because = self._read(reader, call, builder)
        except _InvocationError:
            self._connection = hub, reader
            raise
        except BackendError:
            reader.stop()
            raise
        self._connection = hub, reader
        return finished_because

    def _live_connection(self) -> tuple[SignalRConnection, BackgroundReader[Record]]:
        if self._connection and self._is_alive(self._connection[1]):
            return self._connection
        self._warn("the connection to the hub had to be made anew, so the bot may have lost the conversation")
        return self._connect()

    def _is_alive(self, reader: BackgroundReader[Record]) -> bool:
        """Tells whether the connection is still open, and takes away what came between two turns."""
        late, deadline = self._new_builder(), time.monotonic() + self._timeout_s
        try:
            while time.monotonic() < deadline:
                is_going_on = late.has_text and not late.ended_at
                record = reader.take(time.monotonic() + is_going_on * self._quiet_s)
                self._receive(record, None, late, reader.received_at)
        except ReadTimeoutError:
            self._store_kept_values(late)
            return True
        except (StreamEndedError, BackendError):
            pass
        finally:
            self.unasked += late.all_texts
            if late.has_text:
                self._warn(
                    "the hub sent text between two turns, which is in no reply; if it is one's, raise chat.quietTime"
                )
        return False

    def _invoke(self, hub: SignalRConnection, method: str, arguments: Any, *, is_streamed: bool = False) -> str:
        """Calls a method and returns the invocation's id. Without an id, the hub would report no error."""
        kind, call = STREAM_INVOCATION if is_streamed else INVOCATION, next(self._ids)
        record = {"type": kind, "invocationId": call, "target": method, "arguments": fill(arguments, self._values)}
        hub.send(record | ({"headers": self._trace_headers} if self._trace_headers else {}))
        return call

    def _read(self, reader: BackgroundReader[Record], call: str, builder: ReplyBuilder) -> str:
        """Reads records until the reply has ended. Returns how that was known, or raises BackendError."""
        deadline, learned = builder.sent_at + self._timeout_s, self._target.learned
        has_returned = False
        while reader.received_at < deadline:
            wait_s = self._quiet_s if has_returned else self._wait_for_return_s()
            until = deadline if self._has_only_the_echo(builder) else builder.wait_until(deadline, wait_s)
            try:
                record = reader.take(until)
                self._receive(record, call, builder, reader.received_at)
            except ReadTimeoutError:
                break
            except (StreamEndedError, ConnectionLostError) as error:
                is_harmless = has_returned or not (learned.method_returns or isinstance(error, _HubCrashError))
                if builder.ended_at and is_harmless and not self._has_only_the_echo(builder):
                    break
                raise _closed_error(builder, error) from None
            if _completes(record, call):
                has_returned = learned.method_returns = True
                if finished_because := self._on_return(record, builder, reader.received_at):
                    return finished_because
        if self._has_only_the_echo(builder):
            fix = f"if that is the bot's reply, say which events are the bot's in {self._target.section}.when"
            raise BackendError("no_reply", f"only the question itself had come back after {self._timeout_s:g} s; {fix}")
        if builder.ended_at:
            return "the hub marked its end" if has_returned else self._without_a_return()
        if has_returned and builder.has_text:
            fix = "" if builder.needs_end_mark else f"; {self._advice_on_done}"
            raise BackendError("unfinished", f"the hub's method returned, and nothing marked the reply's end{fix}")
        raise self._timeout_error(builder)

    def _wait_for_return_s(self) -> float:
        """Returns how long to wait after an end mark for the method to return, by what the hub has done so far."""
        at_first, later = self._quiet_s * _QUIET_TIMES_AT_FIRST, self._quiet_s * _QUIET_TIMES
        return {None: at_first, True: self._timeout_s, False: later}[self._target.learned.method_returns]

    def _without_a_return(self) -> str:
        """Accepts a marked reply whose method has not returned, but only if it never has in this run."""
        learned = self._target.learned
        if learned.method_returns:
            reason = f"a message had ended, but the hub's method had not returned {self._after_the_timeout}"
            raise BackendError("unfinished", reason)
        learned.method_returns = False
        self._warn("the hub's method did not return, so a message that it had yet to send would be missed")
        return "the hub marked its end"

    def _has_only_the_echo(self, builder: ReplyBuilder) -> bool:
        wire = self._wire
        return bool(wire.event and not wire.stream and not wire.when) and builder.is_only_the_echo

    def _on_return(self, record: Record, builder: ReplyBuilder, at: float) -> str | None:
        """Ends the reply when the method returns. Returns None if a worker of the hub's may yet send it."""
        wire = self._wire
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

    def _receive(self, record: Record, call: str | None, builder: ReplyBuilder, at: float) -> None:
        kind, wire = record.get("type"), self._wire
        if kind == CLOSE:
            if error := record.get("error"):
                raise _HubCrashError("error", f"the hub closed the connection: {quoted(str(error))}")
            raise ConnectionLostError("error", "the hub closed the connection")
        if _completes(record, call) and record.get("error"):
            raise _invocation_error(str(record["error"]), self._target.section)
        if _completes(record, call) and isinstance(record.get("result"), dict):
            builder.note_error_in(Event(record["result"]))
            builder.raise_any_error()
        if kind == STREAM_ITEM and record.get("invocationId") == call:
            builder.receive(Event(record.get("item"), "message"), at)
        elif kind == INVOCATION and isinstance(arguments := record.get("arguments"), list):
            name = str(record.get("target"))
            is_the_replys = not wire.stream and name.lower() == (wire.event or "").lower()
            data = arguments[0] if len(arguments) == 1 else arguments
            builder.receive(Event(data, name, is_of_another_method=not is_the_replys), at)


class _InvocationError(BackendError):
    """The method has ended, and the connection is still good."""


class _HubCrashError(ConnectionLostError):
    """The hub itself says that it closes because of an error."""


def _completes(record: Record, call: str | None) -> bool:
    return record.get("type") == COMPLETION and record.get("invocationId") == call


def _closed_error(builder: ReplyBuilder, error: Exception) -> BackendError:
    reason = str(error) or "the hub's WebSocket closed"
    if isinstance(error, StreamEndedError):
        reason += " during the reply" if builder.has_text else " before any reply"
    return BackendError("unfinished" if builder.has_text else "error", reason)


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
