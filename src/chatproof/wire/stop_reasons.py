"""Tell what a model's reason for stopping means. A reply may have its end mark, and still not be whole."""

import re
from typing import Any, Literal

from chatproof.wire.events import name_words

Stop = Literal["normal", "tool", "limit", "filter", "broken_off", "unknown"]

_KEY = re.compile(r"(finish|stop|done).?reason", re.IGNORECASE)
_FINISH_KEY = re.compile(r"finish.?reason", re.IGNORECASE)
# OpenRouter and llama.cpp tell of a limit here. Their other values are too many to know.
_SECOND_KEY = re.compile(r"native.?finish.?reason|stop.?type", re.IGNORECASE)
# Google's SDKs write their enum as a number.
_BY_NUMBER = {1: "STOP", 2: "MAX_TOKENS", 3: "SAFETY", 4: "RECITATION", 5: "OTHER"}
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
# An order may be "cancelled" or over its "limit" too. Only a model stops for these.
_OF_A_MODEL = re.compile(
    "length|max ?.*tokens?|.*context (window|length).*|content filter(ed)?|guardrail intervened|recitation|end turn"
    f"|{_MEANINGS['tool'].pattern}"
)
# LangChain joins the reasons of a message's chunks, as in "stopstop".
_REPEATED = re.compile(r"\A(.{3,30}?)\1+\Z")
# These say so also as the name of a flag or of an event.
BROKEN_OFF = ("incomplete", "truncated", "interrupted")
# With these, a platform may send a notice of its own in place of the model's text.
_MAY_BRING_A_NOTICE = re.compile("content filter(ed)?|guardrail intervened")
_IN_MID_SENTENCE = re.compile(r"[\w,;:(-]")


def meaning_of(reason: str) -> Stop:
    words = _REPEATED.sub(r"\1", name_words(reason))
    return next((meaning for meaning, pattern in _MEANINGS.items() if pattern.fullmatch(words)), "unknown")


def reasons_in(data: Any, *, is_of_the_reply: bool = True) -> list[str | None]:
    """Returns the reasons among an object's own keys. None is one that is not set yet, and so promises to be.

    In an object that may be about something else, such as an order, only what is plainly a model's reason counts.
    """
    if not isinstance(data, dict):
        return []
    reasons: list[str | None] = []
    for key in filter(_KEY.fullmatch, data):
        value, is_a_finish = data[key], _FINISH_KEY.fullmatch(key) is not None
        reason = as_reason(value) if is_a_finish or isinstance(value, str) else None  # vLLM's stop_reason is a token
        if reason is None:
            reasons += [None] * (is_of_the_reply and isinstance(value, str | None))
        elif is_of_the_reply or (
            meaning_of(reason) != "unknown" if is_a_finish else _OF_A_MODEL.fullmatch(name_words(reason))
        ):
            reasons.append(reason)
    seconds = (as_reason(data[key]) for key in filter(_SECOND_KEY.fullmatch, data) if is_of_the_reply)
    reasons += [reason for reason in seconds if reason and meaning_of(reason) == "limit"]
    if isinstance(details := data.get("incomplete_details"), dict) and (reason := as_reason(details.get("reason"))):
        reasons.append(reason)
    return reasons


def as_reason(value: Any) -> str | None:
    """Returns the reason that a field's value stands for, or None if it is not set."""
    if type(value) is int and value:
        return _BY_NUMBER.get(value, str(value))
    return value if isinstance(value, str) and name_words(value) not in _NOT_SET else None


def may_bring_a_notice(reason: str) -> bool:
    """Tells whether a platform may send its own notice in place of the model's text with this reason."""
    return _MAY_BRING_A_NOTICE.fullmatch(name_words(reason)) is not None


def ends_in_mid_sentence(text: str) -> bool:
    """Tells whether the text has no closing mark. A whole list or number has none either, so this is a weak sign."""
    return _IN_MID_SENTENCE.fullmatch(text.rstrip()[-1:]) is not None
