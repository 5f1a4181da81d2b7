"""Read a model's message, or a block of it, in the shapes that the providers and the frameworks share."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from chatproof.wire.events import name_words
from chatproof.wire.stop_reasons import BROKEN_OFF, reasons_in

DEEPEST = 12
VISITOR = re.compile(r"\b(user|human|visitor)\b")
_REASONING = re.compile(r"\b(reasoning|think(ing)?|thoughts?)\b")
_TOOL = re.compile(r"\btools?\b|\bfunction (calls?|response|result)\b")
_KIND_KEYS = ("type", "$type", "event", "kind", "role")
_TEXT_KEYS = ("content", "parts", "text", "value", "refusal")
_CALL = re.compile("(invalid )?(custom )?(tool|function) (use|calls?)( chunks?)?|mcp approval request")
_NOT_SPOKEN = re.compile(r"\b(system|developer|activity|document|file|image|citations?|compaction)\b")
_REASONING_FLAG = re.compile("((is|in) )?(reasoning|think(ing)?|thought)")
_PHASE_KEY = re.compile("phase|stage|channel|state|status|(content|message|chunk|delta) type")
_WORKING_PHASE = re.compile("reasoning|think(ing)?|thoughts?|tool (calls?|use|result|response|output)")
_ERROR = re.compile("error( content)?")
_HISTORY = re.compile(r"\b(history|previous|memory|inputs?|request)\b")
# What is under any other key may be an application's own data.
_OF_THE_REPLY = re.compile(
    r"data|payload|body|result|output|item|chunk|delta|details|choices|candidates|kwargs|usage|stats|info|raw"
    r"|messages?|response|reply|answer|(.* )?(meta|metadata|model|llm|completion|generations?)( .*)?"
)
_OF_THE_BOT = re.compile(r"\b(assistant|model|ai|aimessage)\b")


class MessagePart(NamedTuple):
    """One part of a message. A "message" starts one of the bot's; all before a "question" is history."""

    kind: Literal["text", "reasoning", "tool_call", "tool_output", "reason", "error", "message", "question"]
    text: str = ""


def parts_in(value: Any, depth: int = 0) -> Iterator[MessagePart]:
    """Yields the parts of a text, a message, a block, or a list of those."""
    if isinstance(value, str):
        yield MessagePart("text", value)
    elif isinstance(value, list) and depth < DEEPEST:
        for item in value:
            if isinstance(item, dict) and _OF_THE_BOT.search(_kind_of(item)):
                yield MessagePart("message")
            yield from parts_in(item, depth + 1)
    elif isinstance(value, dict) and depth < DEEPEST:
        yield from _parts_of_object(value, depth)


def is_reasoning_or_tool(value: dict[str, Any]) -> bool:
    """Tells whether an object says that it holds reasoning or a tool's data."""
    return names_reasoning_or_tool(_kind_of(value))


def reasoning_or_tool_phase(value: dict[str, Any]) -> str:
    """Returns what a flag or a phase says that the object's text is, if that is reasoning or a tool's data."""
    for key, item in value.items():
        if item is True and _REASONING_FLAG.fullmatch(name_words(key)):
            return "reasoning"
        is_a_phase = isinstance(item, str) and len(item) < 60 and _PHASE_KEY.fullmatch(name_words(key))
        if is_a_phase and _WORKING_PHASE.fullmatch(name_words(item)):
            return name_words(item)
    return ""


def names_reasoning_or_tool(name: str) -> bool:
    """Tells whether a key or an event's name speaks of reasoning or of a tool."""
    words = name_words(name)
    return bool(_REASONING.search(words) or _TOOL.search(words))


def reasons_within(value: Any, depth: int = 0, *, is_of_the_reply: bool = True) -> list[str | None]:
    """Returns the stop reasons at any depth. Of a list only the last item counts, as the others may be history."""
    if isinstance(value, list) and value and depth < DEEPEST:
        return reasons_within(value[-1], depth + 1, is_of_the_reply=is_of_the_reply)
    if not isinstance(value, dict) or depth >= DEEPEST or is_reasoning_or_tool(value):
        return []
    reasons = reasons_in(value, is_of_the_reply=is_of_the_reply)
    for key, item in value.items():
        if key == "response_metadata":
            reasons += _reasons_in_metadata(item)
        elif isinstance(item, dict | list) and not (names_reasoning_or_tool(key) or _HISTORY.search(name_words(key))):
            is_a_holder = _OF_THE_REPLY.fullmatch(name_words(key)) is not None
            reasons += reasons_within(item, depth + 1, is_of_the_reply=is_of_the_reply and is_a_holder)
    return reasons


def all_text(value: Any, depth: int = 0) -> str:
    """Joins the strings of a value, without those that say what kind of thing it is."""
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in (*_KIND_KEYS, "id", "signature")]
    if isinstance(value, list):
        return "".join(all_text(item, depth + 1) for item in value) if depth < DEEPEST else ""
    return value if isinstance(value, str) else ""


def tool_output(value: Any) -> MessagePart:
    """Returns a tool's output both as its strings and as JSON, as a widget may show either."""
    return MessagePart("tool_output", f"{all_text(value)}\n{json.dumps(value, ensure_ascii=False)}")


def _reasons_in_metadata(metadata: Any) -> list[str]:
    """Reads what LangChain keeps of a provider's response."""
    status = metadata.get("status") if isinstance(metadata, dict) else None
    return [reason for reason in (*reasons_in(metadata), status if status in BROKEN_OFF else None) if reason]


def _kind_of(value: dict[str, Any]) -> str:
    # LangChain for JavaScript names a message's class at the end of its id.
    own_class = value["id"][-1:] if "lc" in value and isinstance(value.get("id"), list) else []
    names = [*own_class, *map(value.get, _KIND_KEYS), reasoning_or_tool_phase(value)]
    return " ".join(name_words(name) for name in names if isinstance(name, str) and 0 < len(name) < 60)


def _parts_of_object(value: dict[str, Any], depth: int) -> Iterator[MessagePart]:
    kind = _kind_of(value)
    value = value["kwargs"] if "lc" in value and isinstance(value.get("kwargs"), dict) else value
    if VISITOR.search(kind):
        # Some providers send a tool's result back as the user's message.
        inner = [part for key in _TEXT_KEYS for part in parts_in(value.get(key), depth + 1)]
        yield from [part for part in inner if part.kind == "tool_output"] or [MessagePart("question")]
    elif _REASONING.search(kind):
        yield MessagePart("reasoning", all_text(value))
    elif _TOOL.search(kind):
        yield MessagePart("tool_call") if _CALL.fullmatch(kind) else tool_output(value)
    elif _ERROR.fullmatch(kind):
        yield MessagePart("error", all_text(value.get("message") or value) or kind)
    elif not _NOT_SPOKEN.search(kind):
        extras = value["additional_kwargs"] if isinstance(value.get("additional_kwargs"), dict) else {}
        named = {name_words(key): item for key, item in (extras | value).items() if item}
        # A provider may send the same reasoning under two names.
        thoughts = (all_text(item) for key, item in named.items() if _REASONING.search(key) and "signature" not in key)
        yield from [MessagePart("reasoning", text) for text in thoughts if text][:1]
        yield from (part for key in _TEXT_KEYS for part in parts_in(value.get(key), depth + 1))
        for key in filter(_TOOL.search, named):
            yield MessagePart("tool_call") if _CALL.fullmatch(key) else tool_output(named[key])
        yield from (MessagePart("reason", reason) for reason in _reasons_in_metadata(value.get("response_metadata")))
