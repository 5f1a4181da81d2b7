"""Build a Reply from a backend's events, with its outcome and its times."""

import time
from dataclasses import dataclass, field
from typing import Any

from chatproof.backend.errors import LOG_IN, BackendError, reported_error
from chatproof.model.backends import Wire
from chatproof.model.reply import Reply
from chatproof.model.settings import Settings
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.tokens import without_secrets
from chatproof.text.error_texts import is_error_text
from chatproof.text.placeholders import says_something
from chatproof.text.service_notices import with_notice_as_error
from chatproof.text.visible import visible
from chatproof.wire.blocked import wall_demanded
from chatproof.wire.decoder import Decoder
from chatproof.wire.events import Event, quoted
from chatproof.wire.limits import MOST_CHARACTERS, MOST_MARKUP, OPENING, OVER
from chatproof.wire.partial_reply import StreamedText


@dataclass
class LearnedBehavior:
    """What a run has seen its backend do, so that later conversations know what to wait for. None is not known yet."""

    marks_its_ends: bool = False
    greets: bool | None = None
    method_returns: bool | None = None
    """Whether the hub's method returns once it has replied."""


@dataclass(frozen=True)
class BackendTarget:
    """What a run's conversations share. `section` is the channel's key in the configuration, for messages."""

    url: str
    section: str
    settings: Settings
    secrets: Secrets
    learned: LearnedBehavior = field(default_factory=LearnedBehavior)


class ReplyBuilder(Decoder):
    """Takes one turn's events as they come, tells how long to wait for more, and builds the Reply."""

    def __init__(self, question: str, wire: Wire, target: BackendTarget) -> None:
        super().__init__(question, wire, target.section)
        self.sent_at = time.monotonic()
        self.warnings: list[str] = []
        self._target = target

    @property
    def ended_at(self) -> float | None:
        return self.progress.ended_at

    @property
    def needs_end_mark(self) -> bool:
        """Whether the reply is unfinished without a mark of its end, as this stream or an earlier one promised one."""
        had_one_before = self._target.learned.marks_its_ends and not self.is_whole
        return self.is_end_due or self.progress.is_end_likely or had_one_before

    def wait_until(self, deadline: float, quiet_s: float) -> float:
        """Returns when to stop waiting: soon after an end mark, unless no text came yet or only a step ended."""
        may_go_on = self.awaits_a_tool or (self.protocol and self.protocol.marks_each_step and not self._wire.done)
        return min(self.ended_at + quiet_s, deadline) if self.ended_at and self.has_text and not may_go_on else deadline

    def receive(self, event: Event, at: float) -> None:
        """Adds an event. Raises BackendError if it reports an error."""
        self.add(event, at)
        self._target.learned.marks_its_ends |= self.ended_at is not None and not event.is_whole
        self.raise_any_error()

    def raise_any_error(self) -> None:
        if self.error:
            raise reported_error(self.error)

    def build(self, failure: BackendError | None, finished_because: str) -> Reply:
        """Returns the Reply. One that failed keeps the text that had come."""
        found = self.reply_field()
        fields: dict[str, Any] = {"question": self.question, "sent": self.question}
        try:
            if found is not None:
                self._add_content(fields, found)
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
        if wire.pieces == "auto" and found.is_taken_to_repeat():
            fix = f'set {self._target.section}.pieces to "replace" if the widget takes it so, or else to "append"'
            self.warnings.append(f"a piece of the reply repeats those before it, and is taken to replace them; {fix}")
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
        if wall_demanded(fields["text"]):
            raise BackendError("blocked", f"the backend says {quoted(fields['text'])}; {LOG_IN}")
