"""Put a reply together from its events: by the configuration, the table of protocols, or else the conventions."""

import json
from dataclasses import replace
from itertools import islice
from typing import Any

from chatproof.model.backends import Wire, steps_of
from chatproof.wire import conventions
from chatproof.wire.content import MessagePart, all_text, names_reasoning_or_tool, parts_in, reasons_within, tool_output
from chatproof.wire.conventions import VAGUE_PATHS, is_start
from chatproof.wire.events import WHOLE, Event, Fault, quoted
from chatproof.wire.partial_reply import ReplyProgress, StreamedText
from chatproof.wire.protocols import ChatProtocol, KnownEvent, recognised
from chatproof.wire.stop_reasons import as_reason, ends_in_mid_sentence, may_bring_a_notice, meaning_of

_LABEL_KEYS = ("label", "title", "text", "name")
_MOST_FIELDS = 50


class Decoder:
    """Decodes one turn's events. `section` is the key of `wire` in the configuration, or empty if it has none."""

    def __init__(self, question: str, wire: Wire, section: str = "") -> None:
        self.question = question
        self.protocol: ChatProtocol | None = None
        self.progress = ReplyProgress()
        self.answer = StreamedText("", "its protocol's own field", is_closing=False)
        """The text that a known protocol's rules found."""
        self.reasoning: list[str] = []
        self.tool_outputs: list[str] = []
        self.error: str | None = None
        """The first failure that the server reported, unless it is one that the bot recovers from."""
        self.kept: dict[str, Any] = {}
        self.buttons: list[str] = []
        self.events = 0
        self.is_whole = False
        """Whether the reply came as one value, which can have lost no part."""
        self._wire = wire
        self._section = section
        self._is_indexed = any(isinstance(step, int) for step in steps_of(wire.text or WHOLE)[:1])  # as [1].text is
        self._others: dict[tuple[str, str], StreamedText] = {}  # found by the conventions, by kind and path
        self._message_id: Any = None
        self._is_a_tools_message = False
        self._has_known_text = self._has_too_many_fields = False
        self._unread: Event | None = None
        self._damaged: Event | None = None
        self._set_aside: Event | None = None

    @property
    def has_text(self) -> bool:
        return any(field.first_text_at is not None for field in self._fields)

    @property
    def all_texts(self) -> list[str]:
        return [text for field in self._fields for text in field.texts(self._wire.pieces)]

    @property
    def awaits_a_tool(self) -> bool:
        """Whether the model stopped for a tool, so that an end mark ends only its message. `done` overrules this."""
        return self.progress.awaits_a_tool and not self._wire.done

    @property
    def is_end_due(self) -> bool:
        """Whether the configuration or an event has said that a mark ends the reply."""
        progress = self.progress
        is_implied = progress.is_end_implied or progress.is_end_likely or progress.is_reason_promised
        return self._wire.done is not None or progress.is_end_promised or (is_implied and self.is_a_known_stream)

    @property
    def is_a_known_stream(self) -> bool:
        """Whether the text has come as a stream in a known protocol."""
        return self._has_known_text and not self.is_whole

    @property
    def is_only_the_echo(self) -> bool:
        """Whether only the question has come back: a hub may pass it on to all its clients before the bot answers."""
        every = (piece for field in self._fields for message in field.messages for piece in message)
        pieces = list(islice(every, 2))  # this is asked at every record of a stream
        return len(pieces) == 1 and pieces[0].split() == self.question.split()

    @property
    def _fields(self) -> list[StreamedText]:
        return [self.answer] * bool(self.answer.messages) + list(self._others.values())

    def add(self, event: Event, at: float = 0) -> bool:
        """Takes the next event, and returns whether it is of a known protocol."""
        are_known = [self._add(one, at) for one in self._pieces_in(event)]
        return any(are_known)

    def collect_kept_values(self, event: Event) -> None:
        """Notes the event's values that `keep` names, for later requests."""
        found = ((name, event.at(path)) for name, path in self._wire.keep.items())
        self.kept |= {name: value for name, value in found if value not in (None, "")}

    def note_error_in(self, event: Event) -> None:
        condition = self._wire.error
        if failed := (event if event.fits(condition) else None) if condition else conventions.error_in(event):
            self.error = self.error or conventions.message_of(failed)

    def reply_fields(self) -> list[StreamedText]:
        """Returns the field that holds the reply, followed by any whose other text could as well be it."""
        said = {one: " ".join("".join(one.texts(self._wire.pieces)).split()) for one in self._fields}
        found = [one for one in said if said[one]] or self._fields[:1]
        found = [one for one in found if said[one] != " ".join(self.question.split())] or found
        found = [one for one in found if not (one.is_closing and one.path.lower() in VAGUE_PATHS)] or found
        # The event that starts a stream may bring its first piece ahead.
        later = [said[one] for one in found if not is_start(one.kind)]
        found = [one for one in found if not (is_start(one.kind) and any(x.startswith(said[one]) for x in later))]
        return [*found[:1], *(one for one in found if said[one] != said[found[0]])]

    def fault(self) -> Fault | None:
        """Returns why a reply that has ended is not whole or cannot be trusted, if that is so."""
        found = self.reply_fields()
        text = "".join(found[0].texts(self._wire.pieces)) if found else ""
        if fault := self.early_stop(text):
            return fault
        if len(found) > 1:
            first, other = (f"{one.path}{f' of {quoted(one.kind)}' if one.kind else ''}" for one in found[:2])
            fix = "set {}.when" if found[0].path == found[1].path else "set {}.text"
            return self._unreadable(f"the reply may be at {first} or at {other}", fix)
        fault = self.doubtful_stop(is_in_mid_sentence=ends_in_mid_sentence(text))
        if fault := fault or (self.tool_fault() if self.awaits_a_tool else self.unread_fault()):
            return fault
        if found and not self._wire.text and found[0].path.lower() in VAGUE_PATHS and self.is_only_the_echo:
            fix = "if that is the bot's reply, set {}.text"
            return self._unreadable(f"only the question itself came back, in {found[0].path}", fix)
        if self._set_aside and self.events == 1 and not found:
            fix = "if it is, set {}.when"
            return self._unreadable(f"{_shown(self._set_aside)} does not seem to be the bot's reply", fix)
        return None

    def early_stop(self, text: str, pieces: int = 0) -> Fault | None:
        """Returns a fault if the model's reason for stopping is not known to be a normal end."""
        reason = self.progress.abnormal_reason
        if not reason:
            return None
        meaning = meaning_of(reason)
        is_named = any(reason in (one if isinstance(one, list) else [one]) for one in (self._wire.done or {}).values())
        is_in_one_piece = bool(text) and max(pieces, self.progress.pieces) <= 1
        if may_bring_a_notice(reason) and is_in_one_piece and not ends_in_mid_sentence(text):
            return None
        if meaning == "unknown":
            doubt = f"the model stopped for the reason {quoted(reason)}, which is not known to be a normal end"
            fix = "if a whole reply may end so, name that reason in {}.done"
            return None if is_named else self._unreadable(doubt, fix)
        what = "reached its limit of tokens or steps" if meaning == "limit" else "stopped early"
        return "unfinished", f"the server reported that the model {what} ({quoted(reason)})"

    def doubtful_stop(self, *, is_in_mid_sentence: bool) -> Fault | None:
        """Returns a fault for a cut sentence with no stop reason: a server may mark the end after a failure too."""
        lacks_its_reason = self.progress.is_reason_promised and not self.progress.has_a_reason
        if not (lacks_its_reason and is_in_mid_sentence) or self._wire.done:
            return None
        fix = "if a whole reply may end so, name the event that ends it in {}.done"
        return self._unreadable("the reply stops in mid-sentence, and the model never said why", fix)

    def tool_fault(self) -> Fault:
        fix = "if a reply may end so, name the event that ends it in {}.done"
        return self._unreadable("the model stopped to call a tool, and no text followed", fix)

    def unread_fault(self) -> Fault | None:
        """Returns a fault if words came in which no reply could be found."""
        if self._has_too_many_fields:
            return self._unreadable("texts come in too many kinds of event", "set {}.when")
        if not (event := self._damaged or (None if self._fields else self._unread)):
            return None
        key, sent = ("event", f"{event.name} with ") if event.is_of_another_method else ("text", "")
        return self._unreadable(f"no reply was found in {sent}{_shown(event)}", f"set {{}}.{key}")

    def _unreadable(self, reason: str, fix: str) -> Fault:
        """Returns that outcome, with the fix only where there is a configuration to change."""
        return "unreadable", f"{reason}; {fix.format(self._section)}" if self._section else reason

    def _add(self, event: Event, at: float) -> bool:
        wire, progress = self._wire, self.progress
        self.events, self.is_whole = self.events + 1, event.is_whole
        self.collect_kept_values(event)
        known = None if event.is_of_another_method else recognised(event, self.protocol)
        if wire.error or not known:
            self.note_error_in(event)
        mark = None if known or wire.done else conventions.mark_of(event)
        is_end = event.fits(wire.done) if wire.done else mark == "end"
        if conventions.withdraws(event) if not known else known.rule.holds == "replacement":
            self.answer.clear()
            self._others.clear()
            progress.pieces = 0
        if known:
            self.protocol = known.protocol
        if (not known or wire.text or wire.when) and not self.error:
            self._add_by_conventions(event, at, known, is_closing=is_end)
        if known:
            is_end |= self._add_by_rule(known, at) and not wire.done
            self._search_beyond_the_rule(known)
        else:
            progress.note_reason(conventions.stop_reason_of(event))
            is_end &= bool(wire.done) or not (progress.is_started and conventions.is_bare_end(event))
            if mark in ("more", "start") and not self.protocol:
                progress.note_promise(is_firm=mark == "more")
        progress.is_reason_promised |= None in conventions.own_reasons(known.event if known else event)
        for message in self._messages_in(event) if wire.buttons else []:
            if isinstance(offered := message.at(wire.buttons or WHOLE), list):
                self.buttons = list(dict.fromkeys([*self.buttons, *filter(None, map(_label, offered))]))
        if is_end:
            progress.note_end(at)
            self.answer.is_open &= known is not None
            self._close_messages()
        return known is not None

    def _add_by_rule(self, known: KnownEvent, at: float) -> bool:
        """Takes an event of a known protocol, and returns whether it ends the reply."""
        rule, progress = known.rule, self.progress
        failure = known.event.first_at(rule.error)
        if (failure or rule.mark == "error") and not self._wire.error:
            said = Event({"error": failure}) if failure else known.event
            self.error = self.error or conventions.message_of(said)
        progress.is_end_implied |= known.event.first_at(rule.promise) is not None
        if rule.mark == "start":
            progress.is_started = True
            progress.note_promise(is_firm=True)
        elif rule.mark == "custom":
            self._unread = known.event
        message_id = known.event.first_at(rule.message_id) or self._message_id
        if rule.mark in ("start", "message") or message_id != self._message_id:
            self.answer.is_open, self._message_id = False, message_id
        if role := known.event.first_at(rule.role):
            self._is_a_tools_message = names_reasoning_or_tool(str(role))
        parts = self._new_parts(known)
        reasons = [part.text for part in parts if part.kind == "reason"]
        self._is_a_tools_message &= not reasons
        is_configured = bool(self._wire.text or self._wire.when)
        if rule.holds == "reply" and any(part.kind == "text" and part.text.strip() for part in parts):
            self.answer.clear()
        for part in parts:
            if part.kind == "text" and not is_configured:
                (self.answer.update if rule.holds == "message" else self.answer.add)(part.text, at)
            self._note(part, is_new=rule.holds != "reply")
        if rule.mark == "end" and known.protocol.ends_the_run:
            # A tool called after the text was for the widget, unless the model stopped for it.
            progress.awaits_a_tool &= progress.has_stopped_for_a_tool or not progress.pieces
        return rule.mark in ("end", "abort") or any(meaning_of(reason) != "tool" for reason in reasons)

    def _search_beyond_the_rule(self, known: KnownEvent) -> None:
        """Notes a stop reason or an error that a known protocol's event has in a place which its rule does not name."""
        rule, event, progress = known.rule, known.event, self.progress
        if rule.tool_output or rule.mark in ("tool_call", "continued") or names_reasoning_or_tool(event.name):
            return
        is_of_the_reply = not (rule.is_state or rule.mark == "custom")
        is_text_or_end = bool(rule.text or rule.reason or rule.mark == "end")
        if not (is_text_or_end or progress.pieces):  # before the reply, it tells of an earlier turn or of another step
            return
        reasons = reasons_within(event.data, is_of_the_reply=is_of_the_reply)
        if is_of_the_reply and is_text_or_end:  # the bot may recover from any other event's failure
            reasons.append(conventions.stop_reason_of(event))
            if not progress.abnormal_reason:
                self.note_error_in(event)
        for reason in filter(None, reasons):
            meaning = meaning_of(reason)
            if meaning != "normal" and (meaning != "tool" or progress.awaits_a_tool):
                progress.note_reason(reason)

    def _new_parts(self, known: KnownEvent) -> list[MessagePart]:
        """Returns the event's parts without those of earlier turns, with the blocks of one text joined."""
        rule, parts = known.rule, list[MessagePart]()
        if rule.reasoning:
            parts.append(MessagePart("reasoning", all_text(known.event.first_at(rule.reasoning))))
        for part in parts_in(known.event.first_at(rule.text)):
            if part.kind == "question":
                parts = []
                if rule.holds != "reply":
                    self.answer.clear()
            elif part.kind == "text" and self._is_a_tools_message:
                parts.append(tool_output(part.text))
            elif part.kind == "text" and parts and parts[-1].kind == "text":
                parts[-1] = MessagePart("text", parts[-1].text + part.text)
            else:
                parts.append(part)
        if rule.mark == "tool_call":
            parts.append(MessagePart("tool_call"))
        if (output := known.event.first_at(rule.tool_output)) is not None:
            parts.append(tool_output(output))
        reason = "aborted" if rule.mark == "abort" else as_reason(known.event.first_at(rule.reason))
        return [*parts, MessagePart("reason", reason)] if reason else parts

    def _note(self, part: MessagePart, *, is_new: bool) -> None:
        if part.kind == "text":
            self._has_known_text |= bool(part.text)
            self.progress.note_text(part.text, is_new=is_new)
        elif part.kind == "reasoning":
            self.reasoning.append(part.text)
        elif part.kind == "reason":
            self.progress.note_reason(part.text)
        elif part.kind == "error" and not self._wire.error:
            self.error = self.error or part.text
        elif part.kind == "tool_call":
            self.progress.awaits_a_tool = self.progress.is_tool_running = True
        elif part.kind == "tool_output":
            self.tool_outputs.append(part.text)
            self.progress.is_tool_running = False
        self.answer.is_open &= part.kind in ("text", "reasoning")

    def _pieces_in(self, event: Event) -> list[Event]:
        """Splits a stream that came as one JSON list, as an IAsyncEnumerable does."""
        if event.name or not isinstance(event.data, list) or self._is_indexed:
            return [event]
        pieces = [replace(event, data=one) for one in event.data]
        is_a_stream = self._wire.pieces != "auto" or any(recognised(one, self.protocol) for one in pieces[:1])
        is_a_stream = is_a_stream or any(
            conventions.mark_of(one) in ("more", "start") or conventions.own_reasons(one) for one in pieces
        )
        return [replace(one, is_whole=False) for one in pieces] if is_a_stream else [event]

    def _messages_in(self, event: Event) -> list[Event]:
        """Splits a list of objects into messages. It may be the whole conversation, so earlier turns are dropped."""
        path = self._wire.text
        is_a_list = not event.name and isinstance(event.data, list) and all(isinstance(x, dict) for x in event.data)
        is_taken_whole = self._is_indexed or (path is not None and not steps_of(path))
        if is_taken_whole or not is_a_list:
            return [event]
        messages = [Event(one) for one in event.data]
        asked = [number for number, one in enumerate(messages, 1) if conventions.is_the_visitors(one)]
        return messages[max(asked, default=0) :]

    def _add_by_conventions(self, event: Event, at: float, known: KnownEvent | None, *, is_closing: bool) -> None:
        if known and not self._wire.when:  # a configured path may lead to reasoning or a tool's output as well
            kinds = {part.kind for part in parts_in(known.event.first_at(known.rule.text))}
            if "text" not in kinds and (known.rule.reasoning or kinds & {"reasoning", "tool_output"}):
                return
        for one in self._messages_in(event):
            if one is not event:
                self.note_error_in(one)
            self._add_text(one, at, is_closing=is_closing)
            if one is not event:
                self._close_messages()

    def _add_text(self, event: Event, at: float, *, is_closing: bool) -> None:
        wire = self._wire
        if not event.fits(wire.when) if wire.when else conventions.is_aside(event):
            if not (wire.when or event.name) and self._texts_of(event):
                self._set_aside = event
            return
        texts = self._texts_of(event)
        if not texts or (event.is_of_another_method and not wire.when):
            if not is_closing and event.is_of_another_method:
                self._unread = self._unread or (event if _has_words(texts) else None)
            elif not is_closing and _has_words(event.data):
                self._unread = event
                if isinstance(event.data, str):  # where JSON was expected, it may have been a piece
                    self._damaged = event
            return
        for path, text in texts.items():
            if is_closing and (conventions.is_closing_remark(event, text) or (wire.done or {}).get(path) is not None):
                continue
            kind = "" if wire.when else conventions.kind_of(event)
            # The last piece may come in an event of another kind. A bare text there may as well be a remark.
            alike = next((key for key, one in self._others.items() if key[1] == path and one.is_open), None)
            key = alike if alike and is_closing and path != WHOLE else (kind, path)
            if key not in self._others and len(self._others) >= _MOST_FIELDS:
                self._has_too_many_fields = True
                return
            self._others.setdefault(key, StreamedText(kind, path, is_closing)).add(text, at)
            self.progress.note_text(text, is_new=not self.protocol)

    def _texts_of(self, event: Event) -> dict[str, str]:
        if not (path := self._wire.text):
            return conventions.texts_of(event)
        value = event.at(path)
        if value is None or (path == WHOLE and value == "[DONE]"):
            return {}
        # In a stream, an empty list is a piece without text. As the whole response, it is the reply.
        if isinstance(value, list) and (value or not event.is_whole) and all(isinstance(one, str) for one in value):
            value = "\n\n".join(value)
        return {path: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}

    def _close_messages(self) -> None:
        for field in self._others.values():
            field.is_open = False


def _shown(event: Event) -> str:
    return quoted(event.data if isinstance(event.data, str) else json.dumps(event.data, ensure_ascii=False))


def _has_words(data: Any) -> bool:
    if isinstance(data, dict | list):
        return any(map(_has_words, data.values() if isinstance(data, dict) else data))
    return isinstance(data, str) and data.strip().lower() not in ("", "[done]", "ping", "keepalive", "keep-alive")


def _label(button: Any) -> str | None:
    values = [button.get(key) for key in _LABEL_KEYS] if isinstance(button, dict) else [button]
    return next((value.strip() for value in values if isinstance(value, str)), None)
