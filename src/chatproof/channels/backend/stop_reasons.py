"""Why a model stopped, where its events say so. A reply may have its end mark, and still not be whole."""

import re
from typing import Any

from chatproof.channels.backend.events import Event, words_of
from chatproof.channels.backend.trouble import TroubleError

_KEY = re.compile(r"(finish|stop|done).?reason", re.IGNORECASE)
_HOLDERS = ("$", "choices[0]", "candidates[0]", "delta", "details")
_BROKEN_OFF = re.compile("incomplete|truncated|interrupted")
_CUT_SHORT = re.compile(
    rf"{_BROKEN_OFF.pattern}|(.* )?(length|limit)|max.*tokens?|.*context.*|error.*|"
    "stopped|abort(ed)?|cancell?ed|time.?out"
)
_NATURAL = re.compile(r"(.* )?(stop|end|eos|completed?|done|finish(ed)?|success|normal|ok)( .*)?")
_FILTERED = re.compile("filter|safety|refusal|recitation|prohibited|block|guardrail")
_HANDS_OVER = re.compile("tool|function|pause")
_IN_MID_SENTENCE = re.compile(r"[\w,;:(-]")


def reasons_in(event: Event) -> list[Any]:
    """One that is not set promises to be."""
    holders = (data for path in _HOLDERS if isinstance(data := event.at(path), dict))
    return [value for data in holders for key, value in data.items() if _KEY.fullmatch(key)]


def hands_over(reason: Any) -> bool:
    """The model waits for a tool, and is to be asked again."""
    return _HANDS_OVER.search(str(reason).lower()) is not None


def is_broken_off(word: str) -> bool:
    """For a word that says so also as the name of a flag or of an event."""
    return _BROKEN_OFF.fullmatch(word) is not None


def is_cut_short(reason: str) -> bool:
    return _CUT_SHORT.fullmatch(words_of(reason)) is not None


def ends_in_mid_sentence(text: str) -> bool:
    """So may a whole reply, with a list or a number. It counts only beside another sign."""
    return _IN_MID_SENTENCE.fullmatch(text.rstrip()[-1:]) is not None


def check_reason(reason: str, text: str, done: dict[str, Any], section: str) -> None:
    """As in the browser, a whole sentence after a filter is the site's way of refusing."""
    is_in_mid_sentence = ends_in_mid_sentence(text)
    if is_cut_short(reason) or (is_in_mid_sentence and _FILTERED.search(reason.lower())):
        raise TroubleError("unfinished", f'the server reported that the model stopped early ("{reason[:60]}")')
    is_named = any(reason in (one if isinstance(one, list) else [one]) for one in done.values())
    if is_in_mid_sentence and not (is_named or hands_over(reason) or _NATURAL.fullmatch(words_of(reason))):
        fix = f"if a whole reply may end so, name that reason in {section}.done"
        raise TroubleError("unreadable", f'the model stopped in mid-sentence for the reason "{reason[:60]}"; {fix}')
