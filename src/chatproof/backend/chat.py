"""What a conversation with a backend is on either protocol: turns, their history, and the Reply of each."""

import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from chatproof.backend.client import Client
from chatproof.backend.errors import LOG_IN, TroubleError
from chatproof.backend.feed import Feed, StoppedError
from chatproof.backend.reply_builder import Draft, Habits
from chatproof.channel import not_on_offer
from chatproof.errors import BrokenError
from chatproof.model.address import without_secrets
from chatproof.model.backends import Wire
from chatproof.model.reply import Reply, says_something
from chatproof.model.settings import Settings
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.text.error_texts import is_error_text
from chatproof.text.service_notices import with_notice_as_error
from chatproof.text.visible import visible
from chatproof.wire.blocked import wall_demanded
from chatproof.wire.events import quoted
from chatproof.wire.limits import MOST_CHARACTERS, MOST_MARKUP, OPENING, OVER
from chatproof.wire.pieces import Field

T = TypeVar("T")
W = TypeVar("W", bound=Wire)
_CLOSED = "the conversation was closed"


@dataclass(frozen=True)
class Target:
    """What a run's conversations share. `section` is the channel's name in the configuration."""

    url: str
    section: str
    settings: Settings
    secrets: Secrets
    habits: Habits


class BackendChat(ABC, Generic[W]):
    def __init__(self, target: Target, wire: W, client: Client) -> None:
        self.retry_after_s: float | None = None
        """Set once a 429 has turned it away; 0 if that named no time."""
        self.warnings: list[str] = []
        self.unasked: list[str] = []
        """Text that is in no reply: a greeting, or what came between two turns."""
        self._target = target
        self._wire = wire
        self._client = client
        self._timeout_s = target.settings.chat.reply_timeout / 1000
        self._quiet_s = target.settings.chat.quiet_time / 1000
        self._values: dict[str, Any] = {"conversation": str(uuid.uuid4()), "history": []}
        self._buttons: list[str] = []
        self._trace_headers: dict[str, str] = {}
        self._feed: Feed[Any] | None = None
        self._is_closed = False

    def open(self) -> None:
        """Raises BrokenError."""
        try:
            self._open()
        except TroubleError as trouble:
            self.retry_after_s = trouble.retry_after_s
            raise BrokenError(str(trouble), "blocked" if trouble.outcome == "blocked" else "unreadable") from None
        except StoppedError:
            raise BrokenError(_CLOSED) from None

    def keep_from(self, why_barred: Callable[[str], str | None], marker: str) -> None:
        self._client.why_barred = why_barred

    def of_the_turn(self, traceparent: str) -> None:
        self._trace_headers = {"traceparent": traceparent}

    of_the_connection = of_the_turn

    def ask(self, question: str) -> Reply:
        messages = [*self._values["history"], {"role": "user", "content": question}]
        self._values |= {"question": question, "messages": messages}
        draft, trouble, signs = self._new_draft(question), None, ""
        try:
            signs = self._converse(draft)
            if fault := draft.fault():
                trouble = TroubleError(*fault)
        except TroubleError as error:
            trouble, self.retry_after_s = error, error.retry_after_s
        except BrokenError as error:
            trouble = TroubleError(error.outcome, str(error))
        except StoppedError:
            trouble = TroubleError("unreadable", _CLOSED)
        except RecursionError:
            trouble = TroubleError("unreadable", "the backend's JSON is nested too deeply to be read")
        reply = with_notice_as_error(self._reply(draft, trouble, signs))
        self._keep(draft)
        if reply.outcome == "answered":
            self._values["history"] = [*messages, {"role": "assistant", "content": reply.raw}]
        self._buttons = reply.buttons
        return reply

    def choose(self, label: str) -> Reply:
        """Sends the label, as most widgets do."""
        wanted = label.casefold().split()
        if not (offered := next((one for one in self._buttons if one.casefold().split() == wanted), None)):
            return not_on_offer(label)
        return self.ask(offered).model_copy(update={"question": label})

    def close(self) -> None:
        """From any thread."""
        self._is_closed = True
        if feed := self._feed:
            feed.stop()

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def _converse(self, draft: Draft) -> str:
        """Sends the question and reads to the reply's end. Returns the signs of that, or raises TroubleError."""

    def _new_draft(self, question: str = "") -> Draft:
        return Draft(question, self._wire, self._target.section, self._target.habits)

    def _follow(self, source: Callable[[Feed[T]], Generator[T, None, None]]) -> Feed[T]:
        """In place of the one before it."""
        if self._feed:
            self._feed.stop()
        if self._is_closed:
            raise StoppedError
        feed = self._feed = Feed(source)
        if self._is_closed:  # in the meantime
            feed.stop()
        return feed

    def _keep(self, draft: Draft) -> None:
        self._values |= draft.kept
        for name, value in draft.kept.items():
            if credentials.names_a_credential(name) or credentials.names_a_credential(self._wire.keep[name]):
                self._target.secrets.add_seen(credentials.in_value("token", value))

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _warn_of_an_unmarked_end(self, sender: str) -> None:
        cause = f"nothing marks a reply's end, so one that the {sender} stops early would pass as whole"
        self._warn(f"{cause}; {self._name_the_end}")

    @property
    def _name_the_end(self) -> str:
        return f"name the event that ends a reply in {self._target.section}.done"

    @property
    def _after_the_timeout(self) -> str:
        return f"after {self._timeout_s:g} s (chat.replyTimeout)"

    def _out_of_time(self, draft: Draft) -> TroubleError:
        if draft.has_text:
            return TroubleError("unfinished", f"its end had not come {self._after_the_timeout}")
        if fault := draft.misunderstanding():
            return TroubleError(*fault)
        return TroubleError("no_reply", f"no text had come {self._after_the_timeout}")

    def _reply(self, draft: Draft, trouble: TroubleError | None, signs: str) -> Reply:
        found = draft.reply()
        fields: dict[str, Any] = {}
        try:
            self._fill_in(fields, draft, found)
            if not trouble:
                self._check_text(fields, found)
        except TroubleError as error:
            trouble = trouble or error
        if trouble:
            sent = "" if trouble.outcome == "not_sent" else draft.question
            return Reply(
                question=draft.question, sent=sent, outcome=trouble.outcome, finished_because=str(trouble), **fields
            )
        total_s = round((draft.ended_at or time.monotonic()) - draft.sent_at, 3)
        return Reply(question=draft.question, sent=draft.question, finished_because=signs, total_s=total_s, **fields)

    def _fill_in(self, fields: dict[str, Any], draft: Draft, found: Field | None) -> None:
        if found is None:
            return
        wire, sources = self._wire, found.texts(self._wire.pieces)
        if len(sources) > 1 and sources[0].split() == draft.question.split():  # a hub may echo it to all its clients
            sources = sources[1:]
        if wire.pieces == "auto" and found.is_taken_to_repeat():
            fix = f'set {self._target.section}.pieces to "replace" if the widget takes it so, or else to "append"'
            self._warn(f"a piece of the reply repeats those before it, and is taken to replace them; {fix}")
        if found.first_text_at is not None:
            fields["first_text_s"] = round(found.first_text_at - draft.sent_at, 3)
        raw = "\n\n".join(sources)
        fields |= {"text": raw[:OPENING], "raw": raw[:OPENING]}
        if len(raw) > MOST_MARKUP:
            raise TroubleError("unfinished", OVER["markup"])
        page = without_secrets(self._target.settings.use.base_url or self._target.url)
        shown = [visible(source, wire.format, page) for source in sources]
        if any(one.is_too_deep for one in shown):
            raise TroubleError("unreadable", "the reply's HTML leaves too many tags open to be read")
        bubbles = [one.text for one in shown if one.text]
        if len(text := "\n\n".join(bubbles)) > MOST_CHARACTERS:
            raise TroubleError("unfinished", OVER["characters"])
        links = [link for one in shown for link in one.links]
        fields |= {"text": text, "raw": raw, "bubbles": bubbles, "links": links, "buttons": draft.buttons}

    def _check_text(self, fields: dict[str, Any], found: Field | None) -> None:
        if found is None:
            raise TroubleError("no_reply", "the backend ended its response without any text")
        if not says_something(fields["text"]):
            raise TroubleError("empty", "the backend ended its reply with nothing in it to read")
        for bubble in fields["bubbles"]:
            if is_error_text(bubble, self._target.settings.chat.error_texts):
                raise TroubleError("error", f"it says {quoted(bubble)}")
        if wall_demanded(fields["text"]):
            raise TroubleError("blocked", f"the backend says {quoted(fields['text'])}; {LOG_IN}")
