"""Guess from an event of an unknown protocol whether more will come, for a reader that also has the screen to go by."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from chatproof.wire.events import name_words
from chatproof.wire.stop_reasons import meaning_of, reasons_in

# "handed_over": the model stopped in order to call a tool, and will be asked again.
Hint = Literal["turn", "message", "more", "handed_over"] | None

_KIND_KEY = re.compile(r"(type|event|kind|role|target|op|msg|action|channel)([_-]?(name|type))?|\w+(_t|T)ype", re.I)
_KIND = re.compile(r"[\w.:-]{1,40}")
_ENDS = re.compile(
    r"\b(done|completed?|finish(ed)?|end(ed)?|final|last|stop(ped)?|eo[fs]|idle|not typing|typing off)\b"
)
_OF_A_TURN = re.compile(r"^(is )?(done|completed?|finish(ed)?|idle)$|\b(turn|response|run|task|process|answer) \w+$")
_GOES_ON = re.compile(r"\b(tool|function|begin|start(ed|s)?|running|typing|thinking|searching|busy)\b")
_HANDS_OVER = "hands over"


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
