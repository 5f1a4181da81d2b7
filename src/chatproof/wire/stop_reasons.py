"""What a model's reason for stopping means. A reply may have its end mark, and still not be whole."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from chatproof.wire.events import name_words

Stop = Literal["normal", "tool", "limit", "filter", "broken_off", "unknown"]

_KEY = re.compile(r"(finish|stop|done).?reason", re.IGNORECASE)
_NOT_SET = ("", "null", "none", "finish reason unspecified")
# A reason is in lower-case words here. The first row that fits counts, and one that fits none is "unknown".
_MEANINGS: dict[Stop, re.Pattern[str]] = {
    "normal": re.compile(
        "stop( sequence| word| token| criteria met)?|end( ?(of ?)?(turn|text|sequence|stream))?|eos( token)?"
        "|completed?|done|finish(ed)?|success|(partial )?succeeded|normal|ok"
    ),
    "tool": re.compile("(tool|function) ?(calls?|use)|pause turn|requires action"),
    "limit": re.compile("(.* )?(length|limit)|max ?(.*tokens?|messages|turns|steps)|.*context.*|modellength"),
    "filter": re.compile(".*(filter|safety|refusal|recitation|prohibited|block|guardrail|spii|toxic|sensitive).*"),
    "broken_off": re.compile(
        "incomplete|truncated|interrupted|error.*|failed|stopped|abort(ed)?|cancell?ed|expired|(server )?time ?out"
        "|malformed .*"
    ),
}
_BROKEN_OFF = re.compile("incomplete|truncated|interrupted")
# With these, a platform may send a notice of its own in place of the model's text.
_MAY_BRING_A_NOTICE = re.compile("content filter(ed)?|guardrail intervened")
_IN_MID_SENTENCE = re.compile(r"[\w,;:(-]")


def meaning_of(reason: str) -> Stop:
    words = name_words(reason)
    return next((meaning for meaning, pattern in _MEANINGS.items() if pattern.fullmatch(words)), "unknown")


def first_with(meanings: tuple[Stop, ...], reasons: Iterable[str]) -> str | None:
    """Returns the first of the reasons that has one of these meanings."""
    return next((reason for reason in reasons if meaning_of(reason) in meanings), None)


def reasons_in(data: Any) -> list[str | None]:
    """Returns the reasons among an object's own keys. None is one that is not set yet, and so promises to be."""
    values = [value for key, value in data.items() if _KEY.fullmatch(key)] if isinstance(data, dict) else []
    return [value if is_set(value) else None for value in values if value is None or isinstance(value, str)]


def is_set(reason: Any) -> bool:
    return isinstance(reason, str) and name_words(reason) not in _NOT_SET


def is_broken_off(word: str) -> bool:
    """Tells whether the word says so also as the name of a flag or of an event."""
    return _BROKEN_OFF.fullmatch(word) is not None


def may_bring_a_notice(reason: str) -> bool:
    return _MAY_BRING_A_NOTICE.fullmatch(name_words(reason)) is not None


def ends_in_mid_sentence(text: str) -> bool:
    """A whole reply may end so too, with a list or a number. This counts only beside another sign."""
    return _IN_MID_SENTENCE.fullmatch(text.rstrip()[-1:]) is not None
