"""A reply while its events come in."""

import json
import time
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from chatproof.channels.backend import conventions
from chatproof.channels.backend.events import Event
from chatproof.channels.backend.stop_reasons import (
    check_reason,
    ends_in_mid_sentence,
    hands_over,
    is_cut_short,
    reasons_in,
)
from chatproof.channels.backend.strands import Strand, the_reply
from chatproof.channels.backend.trouble import TroubleError, quoted, reported
from chatproof.model.backends import Wire
from chatproof.model.json_path import WHOLE, steps_of

_LABEL_KEYS = ("label", "title", "text", "name")
_MOST_STRANDS = 50


@dataclass
class Habits:
    """What a run has learned of its backend."""

    marks_its_ends: bool = False
    greets: bool | None = None
    returns: bool | None = None
    """Whether the hub's method does, once it has replied."""


class Draft:
    """`section` is the name of `wire` in the configuration."""

    def __init__(self, question: str, wire: Wire, section: str, habits: Habits) -> None:
        self.question = question
        self.sent_at = time.monotonic()
        self.ended_at: float | None = None
        """Of the mark that ends it, unless more has come since."""
        self.kept: dict[str, Any] = {}
        self.buttons: list[str] = []
        self.events = 0
        self.is_whole = False
        """All of it came as one value, which can have lost no part."""
        self._wire = wire
        self._section = section
        self._habits = habits
        self._strands: dict[tuple[str, str], Strand] = {}
        self._is_mark_promised = False
        self._stop_reason = ""
        self._is_reason_promised = False
        self._unread: Event | None = None
        self._damaged: Event | None = None
        self._set_aside: Event | None = None

    @property
    def has_text(self) -> bool:
        return any(strand.first_text_at is not None for strand in self._strands.values())

    @property
    def all_texts(self) -> list[str]:
        return [text for strand in self._strands.values() for text in strand.texts(self._wire.pieces)]

    @property
    def needs_a_mark(self) -> bool:
        has_promise = self._is_mark_promised or (self._habits.marks_its_ends and not self.is_whole)
        return self._wire.done is not None or has_promise

    @property
    def awaits_a_tool(self) -> bool:
        """Then a mark ends only the model's message, unless the configuration names it."""
        return not self._wire.done and hands_over(self._stop_reason)

    @property
    def is_only_the_echo(self) -> bool:
        """A hub may pass the question on to all its clients, as one message, before the bot gets to it."""
        every = (piece for strand in self._strands.values() for message in strand.messages for piece in message)
        pieces = list(islice(every, 2))  # this is asked at every record of a stream
        return len(pieces) == 1 and pieces[0].split() == self.question.split()

    def wait_until(self, deadline: float, quiet_s: float) -> float:
        """After a mark that came with no reply yet, the reply may take as long as any."""
        if self.ended_at and self.has_text and not self.awaits_a_tool:
            return min(self.ended_at + quiet_s, deadline)
        return deadline

    def add(self, event: Event, at: float) -> None:
        """Raises TroubleError for one that reports an error."""
        for one in self._pieces_in(event):
            self._add(one, at)

    def _add(self, event: Event, at: float) -> None:
        wire = self._wire
        self.events, self.is_whole = self.events + 1, event.is_whole
        self.keep_from(event)
        self.check_for_an_error(event)
        mark = ("end" if event.fits(wire.done) else None) if wire.done else conventions.mark_of(event)
        for one in self._messages_in(event):
            if one is not event:
                self.check_for_an_error(one)
            self._add_text(one, at, is_closing=mark == "end")
            if wire.buttons and isinstance(offered := one.at(wire.buttons), list):
                self.buttons = list(dict.fromkeys([*self.buttons, *filter(None, map(_label, offered))]))
            if one is not event:
                self._close_messages()
        self._is_reason_promised = self._is_reason_promised or None in reasons_in(event)
        if not is_cut_short(self._stop_reason):
            self._stop_reason = conventions.stop_reason_of(event) or self._stop_reason
        if mark == "end":
            self.ended_at = self.ended_at or at
            self._habits.marks_its_ends |= not event.is_whole
            self._close_messages()
        elif mark == "more":
            self._is_mark_promised, self.ended_at = True, None

    def keep_from(self, event: Event) -> None:
        found = ((name, event.at(path)) for name, path in self._wire.keep.items())
        self.kept |= {name: value for name, value in found if value not in (None, "")}

    def strand(self) -> Strand | None:
        strands = list(self._strands.values())
        return the_reply(strands, self.question, self._wire.pieces, self._section) if strands else None

    def check(self) -> None:
        """For one that has ended: raises TroubleError if it is no whole reply all the same."""
        wire, strand = self._wire, self.strand()
        text = "".join(strand.texts(wire.pieces)) if strand else ""
        if self._stop_reason:
            check_reason(self._stop_reason, text, wire.done or {}, self._section)
        elif self._is_reason_promised and not wire.done and ends_in_mid_sentence(text):
            # A server may write its mark in a `finally`, also when the model has failed.
            fix = f"if a whole reply may end so, name the event that ends it in {self._section}.done"
            raise TroubleError("unreadable", f"the reply stops in mid-sentence, and the model never said why; {fix}")
        if self.awaits_a_tool:
            fix = f"if a reply may end so, name the event that ends it in {self._section}.done"
            raise TroubleError("unreadable", f"the model stopped to call a tool, and no text followed; {fix}")
        self.check_that_it_was_understood()
        if strand and not wire.text and strand.path.lower() in conventions.VAGUE_PATHS and self.is_only_the_echo:
            fix = f"if that is the bot's reply, set {self._section}.text"
            raise TroubleError("unreadable", f"only the question itself came back, in {strand.path}; {fix}")
        if self._set_aside and self.events == 1 and not strand:
            shown, fix = _shown(self._set_aside), f"if it is, set {self._section}.when"
            raise TroubleError("unreadable", f"{shown} does not seem to be the bot's reply; {fix}")

    def check_that_it_was_understood(self) -> None:
        if event := self._damaged or (None if self._strands else self._unread):
            key = "event" if event.is_on_the_side else "text"
            sent = f"{event.name} with " if event.is_on_the_side else ""
            raise TroubleError("unreadable", f"no reply was found in {sent}{_shown(event)}; set {self._section}.{key}")

    def check_for_an_error(self, event: Event) -> None:
        condition = self._wire.error
        if failed := (event if event.fits(condition) else None) if condition else conventions.error_in(event):
            raise reported(conventions.message_of(failed))

    def _pieces_in(self, event: Event) -> list[Event]:
        """A stream may come as one JSON list, as an IAsyncEnumerable does."""
        if event.name or not isinstance(event.data, list) or self._is_indexed():
            return [event]
        pieces = [replace(event, data=one) for one in event.data]
        is_a_stream = self._wire.pieces != "auto" or "more" in map(conventions.mark_of, pieces)
        is_a_stream |= any(map(reasons_in, pieces))
        return pieces if is_a_stream else [event]

    def _is_indexed(self) -> bool:
        return any(isinstance(step, int) for step in steps_of(self._wire.text or WHOLE)[:1])

    def _messages_in(self, event: Event) -> list[Event]:
        """A response that is a list of objects has a message in each. It may tell the whole conversation."""
        path = self._wire.text
        is_a_list = not event.name and isinstance(event.data, list) and all(isinstance(x, dict) for x in event.data)
        is_taken_whole = self._is_indexed() or (path is not None and not steps_of(path))
        if is_taken_whole or not is_a_list:
            return [event]
        messages = [Event(one) for one in event.data]
        asked = [number for number, one in enumerate(messages, 1) if conventions.is_the_visitors(one)]
        return messages[max(asked, default=0) :]

    def _add_text(self, event: Event, at: float, *, is_closing: bool) -> None:
        wire = self._wire
        if not event.fits(wire.when) if wire.when else conventions.is_aside(event):
            if not (wire.when or event.name) and self._texts_of(event):
                self._set_aside = event
            return
        texts = self._texts_of(event)
        if not texts or (event.is_on_the_side and not wire.when):
            if not is_closing:
                self._note_unread(event, texts)
            return
        for path, text in texts.items():
            if is_closing and (conventions.is_farewell(event, text) or (wire.done or {}).get(path) is not None):
                continue
            kind = "" if wire.when else conventions.kind_of(event)
            # The last piece may come in an event of another kind. A bare text there may as well be a remark.
            alike = next((key for key, one in self._strands.items() if key[1] == path and one.is_open), None)
            key = alike if alike and is_closing and path != WHOLE else (kind, path)
            if key not in self._strands and len(self._strands) >= _MOST_STRANDS:
                raise TroubleError("unreadable", f"texts come in too many kinds of event; set {self._section}.when")
            self._strands.setdefault(key, Strand(kind, path, is_closing)).add(text, at)
            if text.strip():
                self.ended_at = None
                self._stop_reason = "" if hands_over(self._stop_reason) else self._stop_reason

    def _note_unread(self, event: Event, texts: dict[str, str]) -> None:
        if event.is_on_the_side:
            self._unread = self._unread or (event if _has_words(texts) else None)
        elif _has_words(event.data):
            self._unread = event
            if isinstance(event.data, str):  # where JSON was expected, it may have been a piece
                self._damaged = event

    def _texts_of(self, event: Event) -> dict[str, str]:
        if not (path := self._wire.text):
            return conventions.texts_of(event)
        value = event.at(path)
        if value is None or (path == WHOLE and value == "[DONE]"):
            return {}
        if isinstance(value, list) and all(isinstance(one, str) for one in value):
            value = "\n\n".join(value)
        return {path: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}

    def _close_messages(self) -> None:
        for strand in self._strands.values():
            strand.is_open = False


def _shown(event: Event) -> str:
    return quoted(event.data if isinstance(event.data, str) else json.dumps(event.data, ensure_ascii=False))


def _has_words(data: Any) -> bool:
    if isinstance(data, dict | list):
        return any(map(_has_words, data.values() if isinstance(data, dict) else data))
    return isinstance(data, str) and data.strip().lower() not in ("", "[done]", "ping", "keepalive", "keep-alive")


def _label(button: Any) -> str | None:
    values = [button.get(key) for key in _LABEL_KEYS] if isinstance(button, dict) else [button]
    return next((value.strip() for value in values if isinstance(value, str)), None)
