"""Poll for records for the whole time in which one may come. These calls block."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from chatproof.errors import BrokenError
from chatproof.model.effect import Effect, Sighting
from chatproof.system.background import in_background
from chatproof.tracing.effects.sources import POLL_TIMEOUT_S, PollResult, RecordSource

T = TypeVar("T")
_SHORTEST_PAUSE_S, _LONGEST_PAUSE_S, _POLLS = 0.25, 5, 20
_RETRY_PAUSES_S = (0.25, 0.5, 1)


def why_unusable(source: RecordSource, unused_marker: str) -> str | None:
    """Tries a source before any question is sent. Returns why it is of no use, or None."""
    try:
        _try(partial(source.take_baseline, unused_marker))
    except BrokenError as error:
        return f"{source.name} {error}"
    return None


def watch(source: RecordSource, effect: Effect, marker: str, new_marker: Callable[[], str]) -> Sighting:
    """Polls for all of `within_s`, as a duplicate may come late. Only a record too many ends the wait early."""
    began, seen = time.monotonic(), Sighting(place=source.name, marker=marker)
    pause_s = min(max(effect.within_s / _POLLS, _SHORTEST_PAUSE_S), _LONGEST_PAUSE_S)
    try:
        _try(partial(source.take_baseline, new_marker()))
        while (left_s := began + effect.within_s - time.monotonic()) > 0 and seen.peak <= effect.count:
            with suppress(BrokenError):  # the last poll decides
                _note(seen, _try(partial(source.poll, marker), is_retried=False), time.monotonic() - began)
            time.sleep(0 if seen.peak > effect.count else min(pause_s, left_s))
        if seen.peak <= effect.count:
            _note(seen, _try(partial(source.poll, marker)), time.monotonic() - began)
        if seen.peak:  # a source that ignores the marker may have been empty at first
            _try(partial(source.take_baseline, new_marker()))
    except BrokenError as error:
        seen.trouble = str(error)
    return seen


def _note(seen: Sighting, result: PollResult, after_s: float) -> None:
    seen.least, seen.most, seen.peak = result.count.least, result.count.most, max(seen.peak, result.count.least)
    seen.doubt, seen.is_doubt_slight, seen.warning = result.doubt, result.is_slight, result.warning
    seen.has_the_marker = result.has_the_marker
    if seen.least and seen.first_after_s is None:
        seen.first_after_s = after_s


def _try(call: Callable[[], T], *, is_retried: bool = True) -> T:
    """Makes the call in a thread that can be left behind, as a team's function may never return."""
    pauses_s = list(_RETRY_PAUSES_S) if is_retried else []
    while True:
        try:
            return in_background(call).result(POLL_TIMEOUT_S)
        except RecursionError:
            raise BrokenError("answered with JSON that is nested too deeply to be read") from None
        except TimeoutError:
            raise BrokenError(f"had not answered after {POLL_TIMEOUT_S} s") from None
        except BrokenError:
            if not pauses_s:
                raise
            time.sleep(pauses_s.pop(0))
