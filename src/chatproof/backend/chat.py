"""Hold a conversation with a backend, on either protocol: take its turns, and build a Reply from the events of each."""

import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from chatproof.backend.background_reader import CLOSED, BackgroundReader
from chatproof.backend.errors import LOG_IN, BackendError, reported_error
from chatproof.backend.http_client import HttpClient
from chatproof.channel import not_on_offer
from chatproof.errors import BrokenError
from chatproof.model.backends import Wire
from chatproof.model.reply import Reply
from chatproof.model.settings import Settings
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.tokens import without_secrets
from chatproof.text.error_texts import is_error_text
from chatproof.text.placeholders import says_something
from chatproof.text.service_notices import with_notice_as_error
from chatproof.text.visible import visible
from chatproof.wire.blocked import blocker_demanded
from chatproof.wire.decoder import Decoder
from chatproof.wire.events import Event, quoted
from chatproof.wire.limits import MOST_CHARACTERS, MOST_MARKUP, OPENING, OVER
from chatproof.wire.partial_reply import StreamedText, repeats

T = TypeVar("T")
W = TypeVar("W", bound=Wire)


@dataclass
class BackendTarget:
    """What a run's conversations share. `section` is the channel's key in the configuration, for messages."""

    url: str
    section: str
    settings: Settings
    secrets: Secrets
    # What the run has seen the backend do, so that later conversations know what to wait for. None is not known yet.
    marks_its_ends: bool = False
    greets: bool | None = None
    method_returns: bool | None = None


class ReplyBuilder(Decoder):
    """Takes one turn's events as they come, tells how long to wait for more, and builds the Reply."""

    def __init__(self, question: str, wire: Wire, target: BackendTarget, warn: Callable[[str], None]) -> None:
        super().__init__(question, wire, target.section)
        self.sent_at = time.monotonic()
        self._target, self._warn = target, warn

    @property
    def ended_at(self) -> float | None:
        return self.progress.ended_at

    @property
    def needs_end_mark(self) -> bool:
        """Whether the reply is unfinished without a mark of its end, as this stream or an earlier one promised one."""
        had_one_before = self._target.marks_its_ends and not self.is_whole
        return self.is_end_due or self.progress.is_end_likely or had_one_before

    def wait_until(self, deadline: float, quiet_s: float) -> float:
        """Returns when to stop waiting: soon after an end mark, unless no text came yet or only a step ended."""
        may_go_on = self.awaits_a_tool or (self.protocol and self.protocol.marks_each_step and not self._wire.done)
        return min(self.ended_at + quiet_s, deadline) if self.ended_at and self.has_text and not may_go_on else deadline

    def receive(self, event: Event, at: float) -> None:
        """Adds an event. Raises BackendError if it reports an error."""
        self.add(event, at)
        self._target.marks_its_ends |= self.ended_at is not None and not event.is_whole
        if self.error:
            raise reported_error(self.error)

    def build(self, failure: BackendError | None, finished_because: str) -> Reply:
        """Returns the Reply. One that failed keeps the text that had come."""
        found = self.reply_fields()
        fields: dict[str, Any] = {"question": self.question, "sent": self.question}
        try:
            if len(found) == 1:
                self._add_content(fields, found[0])
            if not failure:
                self._check_content(fields)
        except BackendError as error:
            failure = failure or error
        if failure:
            fields["sent"] = "" if failure.outcome == "not_sent" else self.question
            return Reply(outcome=failure.outcome, finished_because=str(failure), **fields)
        total_s = round((self.ended_at or time.monotonic()) - self.sent_at, 3)
        return with_notice_as_error(Reply(finished_because=finished_because, total_s=total_s, **fields))

    def _add_content(self, fields: dict[str, Any], found: StreamedText) -> None:
        """Fills in the text, the bubbles and the links. Of a reply that is too large, only the opening is kept."""
        wire, sources = self._wire, found.texts(self._wire.pieces)
        if len(sources) > 1 and sources[0].split() == self.question.split():  # a hub may echo it to all its clients
            sources = sources[1:]
        if wire.pieces == "auto" and any(map(repeats, found.messages)):
            fix = f'set {self._target.section}.pieces to "replace" if the widget takes it so, or else to "append"'
            self._warn(f"a piece of the reply repeats those before it, and is taken to replace them; {fix}")
        if found.first_text_at is not None:
            fields["first_text_s"] = round(found.first_text_at - self.sent_at, 3)
        raw = "\n\n".join(sources)
        fields |= {"text": raw[:OPENING], "raw": raw[:OPENING]}
        if len(raw) > MOST_MARKUP:
            raise BackendError("unfinished", OVER["markup"])
        page = without_secrets(self._target.settings.use.base_url or self._target.url)
        shown = [visible(source, wire.format, page) for source in sources]
        if any(one.is_too_deep for one in shown):
            raise BackendError("unreadable", "the reply's HTML leaves too many tags open to be read")
        bubbles = [one.text for one in shown if one.text]
        if len(text := "\n\n".join(bubbles)) > MOST_CHARACTERS:
            raise BackendError("unfinished", OVER["characters"])
        links = [link for one in shown for link in one.links]
        fields |= {"text": text, "raw": raw, "bubbles": bubbles, "links": links, "buttons": self.buttons}

    def _check_content(self, fields: dict[str, Any]) -> None:
        """Raises BackendError for a reply that ended normally, but is empty, an error text or a demand to log in."""
        if "text" not in fields:
            raise BackendError("no_reply", "the backend ended its response without any text")
        if not says_something(fields["text"]):
            raise BackendError("empty", "the backend ended its reply with nothing in it to read")
        for bubble in fields["bubbles"]:
            if is_error_text(bubble, self._target.settings.chat.error_texts):
                raise BackendError("error", f"it says {quoted(bubble)}")
        if blocker_demanded(fields["text"]):
            raise BackendError("blocked", f"the backend says {quoted(fields['text'])}; {LOG_IN}")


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
        self._after_the_timeout = f"after {self._timeout_s:g} s (chat.replyTimeout)"
        self._advice_on_done = f"name the event that ends a reply in {target.section}.done"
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
        except RecursionError:
            failure = BackendError("unreadable", "the backend's JSON is nested too deeply to be read")
        reply = builder.build(failure, finished_because)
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
            reader.close()

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def _send_and_read(self, builder: ReplyBuilder) -> str:
        """Sends the question and reads the reply. Returns how its end was known, or raises BackendError."""

    def _new_builder(self, question: str = "") -> ReplyBuilder:
        return ReplyBuilder(question, self._wire, self._target, self._warn)

    def _start_reader(self, source: Callable[[BackgroundReader[T]], Generator[T, None, None]]) -> BackgroundReader[T]:
        """Starts reading from a source, and stops the reader before it."""
        if self._reader:
            self._reader.close()
        if self._is_closed:
            raise BrokenError(CLOSED)
        reader = self._reader = BackgroundReader(source)
        if self._is_closed:  # by another thread, in the meantime
            reader.close()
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

    def _timeout_error(self, builder: ReplyBuilder) -> BackendError:
        if builder.has_text:
            return BackendError("unfinished", f"its end had not come {self._after_the_timeout}")
        if fault := builder.unread_fault():
            return BackendError(*fault)
        return BackendError("no_reply", f"no text had come {self._after_the_timeout}")
