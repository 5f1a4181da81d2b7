"""The option --reply-timeout: read its value, put it into a suite, and say when it ran out."""

import re
from dataclasses import replace
from fractions import Fraction

from chatproof.errors import InputError
from chatproof.loading.config import Suite

_NUMBER = r"\d{1,9}(?:\.\d{1,9})?"
_TIME = re.compile(rf"(?:({_NUMBER}) ?m(?:in)? ?)?(?:({_NUMBER}) ?s(?:ec)? ?)?(?:({_NUMBER}) ?ms)?", re.ASCII)
_UNITS_MS = (60_000, 1000, 1)
_LONGEST_MINUTES = 60
# Nobody means 300 ms, or 5,000 s. A number between these could be in either unit.
_MOST_BARE_S, _LEAST_BARE_MS = 300, 5000


def reply_timeout_ms(written: str | None) -> int | None:
    """Return the option's value in milliseconds, or raise InputError. A bare number must have only one reading."""
    if written is None:
        return None
    text, place = written.strip().lower(), f"--reply-timeout {written!r:.40}"
    if re.fullmatch(_NUMBER, text, re.ASCII):
        if _MOST_BARE_S < float(text) < _LEAST_BARE_MS:
            raise InputError(f"{place}: could be seconds or milliseconds; write {text}s or {text}ms")
        text += "s" if float(text) <= _MOST_BARE_S else "ms"
    if not (match := _TIME.fullmatch(text)) or not text:
        raise InputError(f"{place}: is not a length of time; write it as 90s, 2m or 90000ms")
    whole = round(sum(Fraction(part or 0) * unit for part, unit in zip(match.groups(), _UNITS_MS, strict=True)))
    if not 0 < whole <= _LONGEST_MINUTES * 60_000:
        raise InputError(f"{place}: must be above 0 and at most {_LONGEST_MINUTES} minutes, such as 90s or 2m")
    return whole


def with_reply_timeout(suite: Suite, timeout_ms: int | None) -> Suite:
    """Return the suite with this in place of its `chat.replyTimeout`, if it is given."""
    if timeout_ms is None:
        return suite
    chat = suite.settings.chat.model_copy(update={"reply_timeout": timeout_ms})
    return replace(suite, settings=suite.settings.model_copy(update={"chat": chat}))


def timeout_advice(timeout_ms: int, waited_s: float) -> str:
    """Return how to wait longer, if a wait that brought no reply has lasted the whole timeout. Else return ""."""
    if 1000 * waited_s < timeout_ms:
        return ""
    longer_s = min(max(4 * timeout_ms // 1000, 30), 60 * _LONGEST_MINUTES)
    return f"The reply timeout of {timeout_ms / 1000:g} s ran out. For a slow bot, pass --reply-timeout {longer_s}s."
