"""Read the events of a home-made protocol by what such events commonly mean, where no known protocol fits."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from chatproof.wire.content import VISITOR, is_reasoning_or_tool, parts_in, reasoning_or_tool_phase, reasons_within
from chatproof.wire.events import WHOLE, Event, name_words
from chatproof.wire.stop_reasons import BROKEN_OFF, meaning_of, reasons_in

_PLAIN_KEYS = ("text", "delta", "token", "chunk", "content", "answer", "reply", "output", "completion", "response")
VAGUE_PATHS = ("message", "data", "result")
"""The keys that may hold the reply, or only a remark such as "OK"."""
_HOLDERS = ("delta", "message", "data", "result", "reply", "response", "answer", "output", "token")
_KIND_KEYS = ("type", "event", "kind")
_SPEAKER_KEYS = ("role", "sender", "author", "from")
_ASIDE = re.compile(
    r"\b(reason\w*|think\w*|thoughts?|tools?|function|status|progress|typing|sources?|citations?|suggest\w*|ping|"
    r"heartbeat|keep ?alive|connected|log|debug|meta\w*|usage|title|user|human|visitor|system)\b"
)
_END_FLAG = re.compile(r"(is ?)?(complete|completed|done|finished|final|last|end)")
_PART_FLAG = re.compile(r"(is ?)?partial")
_IS = re.compile("^(is|was) ")
_STEP = re.compile(r"\b(step|node)\b")
_OF_THE_REPLY = r"((receive|on|message|stream|response|reply|answer|chat|run|turn|workflow) )*"
_END = re.compile(rf"{_OF_THE_REPLY}(done|end|ended|finish|finished|complete|completed|final|stop|close)")
_START = re.compile(rf"{_OF_THE_REPLY}(start|started|begin|created)")
_WITHDRAWAL = re.compile(
    rf"{_OF_THE_REPLY}((text|content) )?(replace|retract|withdraw)(e?d|n|ment)?( (message|text|content|answer))?"
)
_END_TEXT = re.compile(r"\s*\[(DONE|END)]\s*")
_CLOSING_REMARK = re.compile(rf"{_END.pattern}d?( successfully)?|end of (the )?stream|bye|ok|eof|true|null")
_UNDER_WAY = re.compile("streaming|generating|in progress|partial|pending|queued|processing|running")
_FAILURE = re.compile(r"\b(error|failed|failure|exception|abort|aborted|cancell?ed|timeout|timed out)\b")
_ERROR_KEY = re.compile("((is|has) )?errors?( (message|text))?|exception|(is )?(cancell?ed|aborted)")
_SUCCESS_KEY = re.compile("(is )?success|ok")
_CODE_KEY = re.compile("status|(status )?code")
_ERROR_TEXT = re.compile(r"\s*\[ERROR[]:]")
# The bot deals with a failure of these, and goes on.
_RECOVERABLE = re.compile(r"\b(tool|function|mcp|search|retriev|typing|suggest|source|citation|title|tts|warning|idle)")
_REASON_HOLDERS = ("$", "choices[0]", "candidates[0]", "delta", "details")
_OUTCOME_HOLDERS = ("data", "response", "result", "payload", "metadata", "meta")
_KIND_KEY = re.compile(r"(type|event|kind|role|target|op|msg|action|channel)([_-]?(name|type))?|\w+(_t|T)ype", re.I)
_KIND = re.compile(r"[\w.:-]{1,40}")
_ENDS = re.compile(
    r"\b(done|completed?|finish(ed)?|end(ed)?|final|last|stop(ped)?|eo[fs]|idle|not typing|typing off)\b"
)
_OF_A_TURN = re.compile(r"^(is )?(done|completed?|finish(ed)?|idle)$|\b(turn|response|run|task|process|answer) \w+$")
_GOES_ON = re.compile(r"\b(tool|function|begin|start(ed|s)?|running|typing|thinking|searching|busy)\b")
_HANDS_OVER = "hands over"


def kind_of(event: Event) -> str:
    """Returns the event's type or name, in lower-case words."""
    named = [event.name if event.is_of_another_method or event.name != "message" else "", *_values(event, _KIND_KEYS)]
    return name_words(next((name for name in reversed(named) if name), ""))


def is_aside(event: Event) -> bool:
    """Tells whether the event is beside the reply: reasoning, a tool's result, a status or the question's echo."""
    names = [event.name, *_values(event, _KIND_KEYS + _SPEAKER_KEYS)]
    holders = [] if _texts_in(event.fields) else [event.fields.get(key) for key in _HOLDERS]
    phases = (reasoning_or_tool_phase(one) for one in (event.fields, *holders) if isinstance(one, dict))
    return any(_ASIDE.search(name_words(name)) for name in names) or any(phases)


def is_the_visitors(event: Event) -> bool:
    return any(VISITOR.search(name_words(name)) for name in _values(event, _KIND_KEYS + _SPEAKER_KEYS))


def is_start(kind: str) -> bool:
    return _START.fullmatch(kind) is not None


def withdraws(event: Event) -> bool:
    """Tells whether the event takes back the text so far, as moderation does. Its own text takes that one's place."""
    return _WITHDRAWAL.fullmatch(kind_of(event)) is not None and not is_aside(event)


def is_bare_end(event: Event) -> bool:
    """Tells whether the event is only [DONE] or [END]."""
    return isinstance(event.data, str) and _END_TEXT.fullmatch(event.data) is not None and not kind_of(event)


def is_closing_remark(event: Event, text: str) -> bool:
    """Tells whether a text only remarks on the stream's end, as in `event: close` with `data: bye`."""
    is_remark = len(text) < 40 and _END.fullmatch(kind_of(event)) and _CLOSING_REMARK.fullmatch(name_words(text))
    return bool(is_remark or _END_TEXT.fullmatch(text))


def texts_of(event: Event) -> dict[str, str]:
    """Returns the texts that may be a piece of the reply, by their paths."""
    data = event.data
    if isinstance(data, str):
        return {} if _END_TEXT.fullmatch(data) else {WHOLE: data}
    if isinstance(data, list):  # a hub's arguments
        found = {f"[{index}]": one for index, one in enumerate(data) if isinstance(one, str)}
        nested = ((index, texts_of(Event(one))) for index, one in enumerate(data) if isinstance(one, dict))
        return {f"[{index}].{path}": text for index, texts in nested for path, text in texts.items()} or found
    if not isinstance(data, dict):
        return {}
    if isinstance(choice := "choices" in data and event.at("choices[0]"), dict):
        return {f"choices[0].{path}": text for path, text in texts_of(Event(choice)).items()}
    found = _texts_in(data)
    for holder in (key for key, one in data.items() if isinstance(one, dict) and key.lower() in _HOLDERS):
        if not is_reasoning_or_tool(data[holder]):
            found |= {f"{holder}.{path}": text for path, text in _texts_in(data[holder]).items()}
    return found or {key: one for key, one in data.items() if isinstance(one, str) and key.lower() in VAGUE_PATHS}


def mark_of(event: Event) -> Literal["end", "more", "start"] | None:
    """Returns what the event says of the reply's end. "more" and "start" promise that an end mark will come."""
    data, kind = event.data, kind_of(event)
    if _END.fullmatch(kind) or (isinstance(data, str) and _END_TEXT.fullmatch(data)):
        return "end"
    if event.is_of_another_method or not _speaks_of_the_reply(event):
        return None
    flags = [one for one in data if isinstance(one, bool)] if isinstance(data, list) else []
    for part in _parts(event):
        flags += [bool(reason and meaning_of(reason) != "tool") for reason in own_reasons(part)]
        flags += [one for one in _under(part, _END_FLAG) if isinstance(one, bool)]
        flags += [not one for one in _under(part, _PART_FLAG) if isinstance(one, bool)]
        for status in map(name_words, [] if kind else _values(part, ("status",))):  # or else it may be that of a step
            flags += [True] if _END.fullmatch(status) else [False] if _UNDER_WAY.fullmatch(status) else []
    return "end" if any(flags) else "more" if flags else "start" if is_start(kind) else None


def stop_reason_of(event: Event) -> str | None:
    """Returns why the model stopped, if the event tells. A normal end does not hide another reason beside it."""
    kind, parts = kind_of(event), _parts(event)
    reasons = [reason for part in parts for reason in own_reasons(part)]
    if _speaks_of_the_reply(event):
        reasons += reasons_within(event.data)
        flags = [_IS.sub("", key) for part in parts for key, value in part.fields.items() if value is True]
        # A status of failure is for error_in(), which the configuration can overrule.
        told = [one for part in parts for one in _values(part, ("status",)) if not _FAILURE.search(name_words(one))]
        told += [one for part in parts for one in _values(part, ("reason",)) if mark_of(event) == "end"]
        told = [one for one in told if meaning_of(one) in ("limit", "broken_off")]
        reasons = [*(one for one in [kind.rpartition(" ")[2], *flags] if one in BROKEN_OFF), *told, *reasons]
    return min(filter(None, reasons), key=lambda reason: meaning_of(reason) == "normal", default=None)


def own_reasons(event: Event) -> list[str | None]:
    """Returns the stop reasons in their usual places. None stands for one that is not set yet."""
    return [reason for path in _REASON_HOLDERS for reason in reasons_in(event.at(path))]


def error_in(event: Event) -> Event | None:
    """Returns the event, or the part of it, that reports a failure."""
    return next(filter(_is_error, _parts(event)), None)


def message_of(event: Event) -> str:
    """Returns the message of an event that reports a failure."""
    errors = [Event(one).fields.get("message", one) for one in _errors_in(event)]
    values = [*errors, *map(event.fields.get, ("message", "detail", "text", "content", "data")), event.data]
    text = next((value for value in values if isinstance(value, str) and value.strip()), None)
    return text or (json.dumps(event.data, ensure_ascii=False) if event.data else event.name)


def _texts_in(data: dict[str, Any]) -> dict[str, str]:
    found = {key: text for key, text in data.items() if key.lower() in _PLAIN_KEYS and isinstance(text, str)}
    if texts := _blocks_in(data, "text"):
        found["content"] = "".join(texts)
    return found


def _blocks_in(data: dict[str, Any], kind: str) -> list[str]:
    blocks = data["content"] if isinstance(data.get("content"), list) else []
    return [part.text for part in parts_in(blocks) if part.kind == kind]


def _values(event: Event, keys: tuple[str, ...]) -> list[str]:
    return [value for key in keys if isinstance(value := event.fields.get(key), str) and len(value) < 60]


def _parts(event: Event) -> list[Event]:
    """Returns the event and the objects in it that are about the reply, not about a step or the user's order."""
    if isinstance(event.data, list):  # a hub's arguments
        return [event, *(Event(one) for one in event.data if event.name and isinstance(one, dict))]
    if not (inner := {key: data for key, data in event.fields.items() if isinstance(data, dict)}):
        return [event]
    kind = kind_of(event)
    is_a_wrapper = _END.fullmatch(kind) if kind else not texts_of(event)
    outcomes = _OUTCOME_HOLDERS if is_a_wrapper else ()
    parts = (Event(data) for key, data in inner.items() if key in outcomes or (key in _HOLDERS and _texts_in(data)))
    return [event, *filter(_speaks_of_the_reply, parts)]


def _speaks_of_the_reply(event: Event) -> bool:
    return not (is_aside(event) or _STEP.search(kind_of(event)))


def _is_error(event: Event) -> bool:
    kinds = [name_words(name) for name in [event.name, *_values(event, (*_KIND_KEYS, "status"))]]
    if any(map(_RECOVERABLE.search, kinds)):
        return False
    if isinstance(event.data, str) and _ERROR_TEXT.match(event.data):
        return True
    is_no_success = any(value is False for value in _under(event, _SUCCESS_KEY))
    is_no_success |= any(isinstance(value, int) and 400 <= value < 600 for value in _under(event, _CODE_KEY))
    return is_no_success or bool(_errors_in(event)) or any(map(_FAILURE.search, kinds))


def _errors_in(event: Event) -> list[Any]:
    return [*filter(_is_set, _under(event, _ERROR_KEY)), *_blocks_in(event.fields, "error")]


def _is_set(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_is_set, value.values()))
    return bool(value) and value not in ("none", "null", "false", "0")


def _under(event: Event, name: re.Pattern[str]) -> list[Any]:
    return [value for key, value in event.fields.items() if name.fullmatch(key)]


# "handed_over": the model stopped in order to call a tool, and will be asked again.
Hint = Literal["turn", "message", "more", "handed_over"] | None


def hint_of(label: str, record: Any) -> Hint:
    """Returns what the event seems to do: end the "turn", end a "message", announce "more", or call a tool."""
    if isinstance(record, list) and not label:  # a batch of events
        hints = (hint_of("", one) for one in reversed(record[-20:]) if isinstance(one, dict))
        return next(filter(None, hints), None)
    terms = [name_words(term) for term in [label, *_flags(record, 0)]]
    ends = [term for term in terms if _ENDS.search(term)]
    if _HANDS_OVER in terms:
        return "handed_over"
    if any(_GOES_ON.search(term) and (not ends or re.search("tool|function", term)) for term in terms):
        is_switched_off = isinstance(record, dict) and len(record) <= 3 and any(one is False for one in record.values())
        return "message" if is_switched_off else "more"
    return None if not ends else "turn" if any(map(_OF_A_TURN.search, ends)) else "message"


def names_a_kind(key: str, value: Any) -> bool:
    """Tells whether a key and its value give an event's type, and so are no text of the reply."""
    return isinstance(value, str) and bool(_KIND_KEY.fullmatch(key) and _KIND.fullmatch(value))


def _flags(value: Any, depth: int) -> Iterator[str]:
    """Yields the names of the flags that are on, and the values that say what kind of event this is."""
    yield from (_HANDS_OVER if meaning_of(reason) == "tool" else "finished" for reason in reasons_in(value) if reason)
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []:
        if item is True:
            yield str(key)
        elif names_a_kind("type" if key in ("status", "state") else str(key), item):
            yield item
        elif depth < 2:
            yield from _flags(item, depth + 1)
