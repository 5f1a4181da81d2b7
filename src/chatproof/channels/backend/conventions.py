"""What backends commonly mean by their events. It serves for each key that the configuration leaves out."""

import json
import re
from functools import lru_cache
from typing import Any, Literal

from chatproof.channels.backend.events import Event
from chatproof.channels.browser.end_marks import name_words
from chatproof.model.json_path import WHOLE

_PLAIN_KEYS = ("text", "delta", "token", "chunk", "content", "answer", "reply", "output", "completion", "response")
VAGUE_PATHS = ("message", "data", "result")
"""These may as well hold a remark, such as "OK"."""
_HOLDERS = ("delta", "message", "data", "result", "reply", "response", "answer", "output", "token")
_KIND_KEYS = ("type", "event", "kind")
_SPEAKER_KEYS = ("role", "sender", "author", "from")
_ASIDE = re.compile(
    r"\b(reason\w*|think\w*|thoughts?|tools?|function|status|progress|typing|sources?|citations?|suggest\w*|ping|"
    r"heartbeat|keep ?alive|log|debug|meta\w*|usage|title|user|human|visitor|system)\b"
)
_END_FLAG = re.compile(r"(is ?)?(complete|completed|done|finished|final|last|end)")
_OF_THE_REPLY = r"((receive|on|message|stream|response|reply|answer|chat|run|turn|workflow) )*"
_END = re.compile(rf"{_OF_THE_REPLY}(done|end|ended|finish|finished|complete|completed|final|stop|close)")
_START = re.compile(rf"{_OF_THE_REPLY}(start|started|begin|created)")
_END_TEXT = re.compile(r"\s*\[(DONE|END)]\s*")
_FAILURE = re.compile(r"\b(error|failed|failure|exception|abort|aborted|cancell?ed)\b")
_REASON_KEY = re.compile(r"(finish|stop|done).?reason", re.IGNORECASE)
_CUT_SHORT = re.compile(r"length|max.*tokens?|error|incomplete", re.IGNORECASE)

_words = lru_cache(1000)(name_words)


def kind_of(event: Event) -> str:
    """In lower-case words."""
    named = [event.name if event.is_on_the_side or event.name != "message" else "", *_values(event, _KIND_KEYS)]
    return _words(next((name for name in reversed(named) if name), ""))


def is_aside(event: Event) -> bool:
    """A model's reasoning, a tool's result or the echo of the question is not the reply."""
    return any(_ASIDE.search(_words(name)) for name in [event.name, *_values(event, _KIND_KEYS + _SPEAKER_KEYS)])


def texts_of(event: Event) -> dict[str, str]:
    """By their paths. More than one is a doubt."""
    data = event.data
    if isinstance(data, str):
        return {} if _END_TEXT.fullmatch(data) else {WHOLE: data}
    if isinstance(data, list):  # a hub's arguments
        found = {f"[{index}]": one for index, one in enumerate(data) if isinstance(one, str)}
        nested = ((index, texts_of(Event(one))) for index, one in enumerate(data) if isinstance(one, dict))
        return {f"[{index}].{path}": text for index, texts in nested for path, text in texts.items()} or found
    if not isinstance(data, dict):
        return {}
    if isinstance(choice := event.at("choices[0]"), dict):
        return {f"choices[0].{path}": text for path, text in texts_of(Event(choice)).items()}
    found = _texts_in(data)
    for holder in (key for key in _HOLDERS if isinstance(data.get(key), dict)):
        found |= {f"{holder}.{path}": text for path, text in _texts_in(data[holder]).items()}
    return found or {key: data[key] for key in VAGUE_PATHS if isinstance(data.get(key), str)}


def mark_of(event: Event) -> Literal["end", "more"] | None:
    """ "more" is an event that promises a mark of the end."""
    data, kind = event.data, kind_of(event)
    if _END.fullmatch(kind) or (isinstance(data, str) and _END_TEXT.fullmatch(data)):
        return "end"
    if event.is_on_the_side or is_aside(event):
        return None
    flags = [one for one in data if isinstance(one, bool)] if isinstance(data, list) else []
    if isinstance(data, dict):
        flags = [one for key, one in data.items() if isinstance(one, bool) and _END_FLAG.fullmatch(_words(key))]
    flags += [bool(reason) and not re.search("tool|function", str(reason)) for reason in _reasons(event)]
    return "end" if any(flags) else "more" if flags or _START.fullmatch(kind) else None


def cut_short_by(event: Event) -> str | None:
    """The reason for which the model stopped before its end, if the event gives one."""
    named = [*_reasons(event), *(["incomplete"] if kind_of(event).endswith("incomplete") else [])]
    return next((reason for reason in named if isinstance(reason, str) and _CUT_SHORT.fullmatch(reason)), None)


def is_error(event: Event) -> bool:
    data = event.data if isinstance(event.data, dict) else {}
    kinds = [_words(name) for name in [event.name, *_values(event, (*_KIND_KEYS, "status"))]]
    if any(re.search(r"\b(tool|function)", kind) for kind in kinds):  # the bot's to deal with
        return False
    is_set = any(data.get(key) and data[key] not in ("none", "null", "false") for key in ("error", "errors", "isError"))
    return is_set or data.get("success") is False or data.get("ok") is False or any(map(_FAILURE.search, kinds))


def message_of(event: Event) -> str:
    """Of an error."""
    paths = ["error.message", "error", "errorText", "message", "detail", "text", "data", WHOLE]
    text = next((value for path in paths if isinstance(value := event.at(path), str) and value.strip()), None)
    return text or (json.dumps(event.data, ensure_ascii=False) if event.data else event.name)


def _texts_in(data: dict[str, Any]) -> dict[str, str]:
    found = {key: text for key, text in data.items() if key.lower() in _PLAIN_KEYS and isinstance(text, str)}
    blocks = data["content"] if isinstance(data.get("content"), list) else []
    if texts := [one["text"] for one in blocks if isinstance(one, dict) and isinstance(one.get("text"), str)]:
        found["content"] = "".join(texts)
    return found


def _values(event: Event, keys: tuple[str, ...]) -> list[str]:
    data = event.data if isinstance(event.data, dict) else {}
    return [value for key in keys if isinstance(value := data.get(key), str) and len(value) < 60]


def _reasons(event: Event) -> list[Any]:
    holders = [event.data, event.at("choices[0]"), event.at("delta")]
    return [
        one for data in holders if isinstance(data, dict) for key, one in data.items() if _REASON_KEY.fullmatch(key)
    ]
