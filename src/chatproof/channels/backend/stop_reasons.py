"""Why a model stopped, where its events say so. A reply may have its end mark, and still not be whole."""

import re
from typing import Any

from chatproof.channels.backend.events import Event
from chatproof.channels.backend.trouble import TroubleError

_KEY = re.compile(r"(finish|stop|done).?reason", re.IGNORECASE)
_HOLDERS = ("$", "choices[0]", "candidates[0]", "delta", "details")
_CUT_SHORT = re.compile(r"length|max.*tokens?|.*context.*|error.*|incomplete|truncated|stopped|abort|time.?out")
_FILTERED = re.compile("filter|safety|refusal|recitation")
_HANDS_OVER = re.compile("tool|function|pause")


def reasons_in(event: Event) -> list[Any]:
    """One that is not set promises to be."""
    holders = (data for path in _HOLDERS if isinstance(data := event.at(path), dict))
    return [value for data in holders for key, value in data.items() if _KEY.fullmatch(key)]


def hands_over(reason: Any) -> bool:
    """The model waits for a tool, and is to be asked again."""
    return _HANDS_OVER.search(str(reason).lower()) is not None


def is_cut_short(reason: str) -> bool:
    return _CUT_SHORT.fullmatch(reason.lower()) is not None


def check_reason(reason: str, text: str) -> None:
    """As in the browser, a whole sentence after a filter is the site's way of refusing."""
    last = text.rstrip()[-1:]
    if is_cut_short(reason) or (_FILTERED.search(reason.lower()) and (last.isalpha() or last == ",")):
        raise TroubleError("unfinished", f'the server reported that the model stopped early ("{reason[:60]}")')
