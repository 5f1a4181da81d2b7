"""Poll a place for the whole time in which a record may come. These calls block."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from chatproof.errors import BrokenError
from chatproof.model.effect import Effect, Sighting
from chatproof.system.background import in_background
from chatproof.tracing.effects.places import LOOK_S, Look, Place

T = TypeVar("T")
_SHORTEST_PAUSE_S, _LONGEST_PAUSE_S, _LOOKS = 0.25, 5, 20
_RETRY_PAUSES_S = (0.25, 0.5, 1)


def rehearse(place: Place, decoy: str) -> str | None:
    """Why the place is of no use, if it is not."""
    try:
        _insist(partial(place.rehearse, decoy))
    except BrokenError as error:
        return f"{place.name} {error}"
    return None


def watch(place: Place, effect: Effect, marker: str, new_decoy: Callable[[], str]) -> Sighting:
    """Only a record too many ends it early."""
    began, seen = time.monotonic(), Sighting(place=place.name, marker=marker)
    pause_s = min(max(effect.within_s / _LOOKS, _SHORTEST_PAUSE_S), _LONGEST_PAUSE_S)
    try:
        _insist(partial(place.rehearse, new_decoy()))
        while (left_s := began + effect.within_s - time.monotonic()) > 0 and seen.peak <= effect.count:
            with suppress(BrokenError):  # the last look decides
                _note(seen, _in_time(partial(place.look, marker)), time.monotonic() - began)
            time.sleep(0 if seen.peak > effect.count else min(pause_s, left_s))
        if seen.peak <= effect.count:
            _note(seen, _insist(partial(place.look, marker)), time.monotonic() - began)
        if seen.peak:  # a place that ignores the marker may have been empty at first
            _insist(partial(place.rehearse, new_decoy()))
    except BrokenError as error:
        seen.trouble = str(error)
    return seen


def _note(seen: Sighting, look: Look, after_s: float) -> None:
    seen.least, seen.most, seen.peak = look.count.least, look.count.most, max(seen.peak, look.count.least)
    seen.doubt, seen.is_doubt_slight, seen.warning = look.doubt, look.is_slight, look.warning
    seen.has_the_marker = look.has_the_marker
    if seen.least and seen.first_after_s is None:
        seen.first_after_s = after_s


def _insist(call: Callable[[], T]) -> T:
    for pause_s in _RETRY_PAUSES_S:
        try:
            return _in_time(call)
        except _SilenceError:
            raise
        except BrokenError:
            time.sleep(pause_s)
    return _in_time(call)


class _SilenceError(BrokenError):
    pass


def _in_time(call: Callable[[], T]) -> T:
    """In a thread that can be left behind, as a team's function may never return."""
    try:
        return in_background(call).result(LOOK_S)
    except RecursionError:
        raise BrokenError("answered with JSON that is nested too deeply to be read") from None
    except TimeoutError:
        raise _SilenceError(f"had not answered after {LOOK_S} s") from None
