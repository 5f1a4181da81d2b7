"""Hold a conversation with a backend, on either protocol: its turns, their history and its warnings."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from typing import Any, Generic, TypeVar

from chatproof.backend.background_reader import BackgroundReader, ReaderStoppedError
from chatproof.backend.errors import BackendError
from chatproof.backend.http_client import HttpClient
from chatproof.backend.reply_builder import BackendTarget, ReplyBuilder
from chatproof.channel import not_on_offer
from chatproof.errors import BrokenError
from chatproof.model.backends import Wire
from chatproof.model.reply import Reply
from chatproof.redaction import credentials

T = TypeVar("T")
W = TypeVar("W", bound=Wire)
_CLOSED = "the conversation was closed"


class BackendChat(ABC, Generic[W]):
    """One conversation. A subclass connects in _open(), and plays a turn in _send_and_read()."""

    def __init__(self, target: BackendTarget, wire: W, client: HttpClient) -> None:
        self.retry_after_s: float | None = None
        """The wait that an HTTP 429 asked for, or 0 if it named none."""
        self.warnings: list[str] = []
        self.unasked: list[str] = []
        """The texts that are in no reply: a greeting, or what came between two turns."""
        self._target = target
        self._wire = wire
        self._client = client
        self._timeout_s = target.settings.chat.reply_timeout / 1000
        self._quiet_s = target.settings.chat.quiet_time / 1000
        self._values: dict[str, Any] = {"conversation": str(uuid.uuid4()), "history": []}  # for the placeholders
        self._buttons: list[str] = []
        self._trace_headers: dict[str, str] = {}
        self._reader: BackgroundReader[Any] | None = None
        self._is_closed = False

    def open(self) -> None:
        """Connects, and makes the configured `start` calls. Raises BrokenError."""
        try:
            self._open()
        except BackendError as failure:
            self.retry_after_s = failure.retry_after_s
            raise BrokenError(str(failure), "blocked" if failure.outcome == "blocked" else "unreadable") from None
        except ReaderStoppedError:
            raise BrokenError(_CLOSED) from None

    # These three make it a channel.Propagator.
    def keep_from(self, why_barred: Callable[[str], str | None], marker: str) -> None:
        self._client.why_barred = why_barred

    def of_the_turn(self, traceparent: str) -> None:
        self._trace_headers = {"traceparent": traceparent}

    of_the_connection = of_the_turn

    def ask(self, question: str) -> Reply:
        """Sends a question and waits for the reply. A failure is the Reply's outcome, and is not raised."""
        messages = [*self._values["history"], {"role": "user", "content": question}]
        self._values |= {"question": question, "messages": messages}
        builder, failure, finished_because = self._new_builder(question), None, ""
        try:
            finished_because = self._send_and_read(builder)
            if fault := builder.fault():
                failure = BackendError(*fault)
        except BackendError as error:
            failure, self.retry_after_s = error, error.retry_after_s
        except BrokenError as error:
            failure = BackendError(error.outcome, str(error))
        except ReaderStoppedError:
            failure = BackendError("unreadable", _CLOSED)
        except RecursionError:
            failure = BackendError("unreadable", "the backend's JSON is nested too deeply to be read")
        reply = builder.build(failure, finished_because)
        for warning in builder.warnings:
            self._warn(warning)
        self._store_kept_values(builder)
        if reply.outcome == "answered":
            self._values["history"] = [*messages, {"role": "assistant", "content": reply.raw}]
        self._buttons = reply.buttons
        return reply

    def choose(self, label: str) -> Reply:
        """Picks a quick reply by sending its label, as most widgets do."""
        wanted = label.casefold().split()
        if not (offered := next((one for one in self._buttons if one.casefold().split() == wanted), None)):
            return not_on_offer(label)
        return self.ask(offered).model_copy(update={"question": label})

    def close(self) -> None:
        """Ends the conversation and any wait for a reply. It may be called from any thread."""
        self._is_closed = True
        if reader := self._reader:
            reader.stop()

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def _send_and_read(self, builder: ReplyBuilder) -> str:
        """Sends the question and reads the reply. Returns how its end was known, or raises BackendError."""

    def _new_builder(self, question: str = "") -> ReplyBuilder:
        return ReplyBuilder(question, self._wire, self._target)

    def _start_reader(self, source: Callable[[BackgroundReader[T]], Generator[T, None, None]]) -> BackgroundReader[T]:
        """Starts reading from a source, and stops the reader before it."""
        if self._reader:
            self._reader.stop()
        if self._is_closed:
            raise ReaderStoppedError
        reader = self._reader = BackgroundReader(source)
        if self._is_closed:  # by another thread, in the meantime
            reader.stop()
        return reader

    def _store_kept_values(self, builder: ReplyBuilder) -> None:
        """Stores what `keep` found for later requests, and notes the secrets among it."""
        self._values |= builder.kept
        for name, value in builder.kept.items():
            if credentials.names_a_credential(name) or credentials.names_a_credential(self._wire.keep[name]):
                self._target.secrets.add_seen(credentials.in_value("token", value))

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _warn_of_an_unmarked_end(self, sender: str) -> None:
        cause = f"nothing marks a reply's end, so one that the {sender} stops early would pass as whole"
        self._warn(f"{cause}; {self._advice_on_done}")

    @property
    def _advice_on_done(self) -> str:
        return f"name the event that ends a reply in {self._target.section}.done"

    @property
    def _after_the_timeout(self) -> str:
        return f"after {self._timeout_s:g} s (chat.replyTimeout)"

    def _timeout_error(self, builder: ReplyBuilder) -> BackendError:
        if builder.has_text:
            return BackendError("unfinished", f"its end had not come {self._after_the_timeout}")
        if fault := builder.unread_fault():
            return BackendError(*fault)
        return BackendError("no_reply", f"no text had come {self._after_the_timeout}")
