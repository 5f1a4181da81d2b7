"""The body of an endpoint's answer, as data where it is JSON, and what shows that it is no list of records."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

# The keys that lead to a value, through any lists.
Place = tuple[str, ...]

_SHORT = 400
_ERROR_KEY = re.compile(r"(?i)errors?(_?(code|message|description))?|exception|fault|timed_?out")
_ERROR_WORDS = re.compile(
    r"(?i)\b(errors?(?!\W*(0|false|null|none)\b)|fail(ed|ure)?|unauthori[sz]ed|forbidden|denied|invalid|expired|pending"
    r"|too many|rate.limit\w*|unavailable)\b"
)
_REMARK_KEY = re.compile(r"(?i)status|state|result|message|msg|detail|code|status_?code")
_COUNT_KEY = re.compile(r"(?i)count|total|size|hits|found|matches|^value$|^n$|^$")


@dataclass(frozen=True)
class Answer:
    text: str

    @cached_property
    def data(self) -> Any:
        """None unless it is JSON, or lines of it."""
        text = self.text.removeprefix(")]}'").lstrip(",\n")
        with suppress(ValueError):
            return _unpacked(json.loads(text, strict=False))
        with suppress(ValueError):
            return [_unpacked(json.loads(line)) for line in text.splitlines() if line.strip()] or None
        return None

    @property
    def is_a_page(self) -> bool:
        return self.data is None and re.search(r"(?i)<(!doctype html|html|body)\b", self.text[:5000]) is not None

    @property
    def reports_an_error(self) -> bool:
        """Many an API says with HTTP 200 that it did not look."""
        if self.data is None or isinstance(self.data, str):
            is_a_remark = len(self.text) < _SHORT and not re.match(r"[^\n<]*([,;\t][^\n ]*){2}", self.text)  # no header
            return is_a_remark and _ERROR_WORDS.search(self.text) is not None
        if isinstance(self.data, list):
            return bool(self.data) and all(isinstance(one, dict) and _has_an_error_key(one) for one in self.data)
        return isinstance(self.data, dict) and (_has_an_error_key(self.data) or _has_a_bad_status(self.data))

    @property
    def traits(self) -> set[object]:
        """What a record would add to. Times, ids and durations differ in every answer, and are left out."""
        if self.data is None:
            return {shape_of(line) for line in self.text.splitlines() if line.strip()}
        return {(place, _trait(place, value)) for place, value in leaves(self.data) if value and _trait(place, value)}


def leaves(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """An empty list is one too."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*place, key))
    elif isinstance(value, list) and value:
        for item in value:
            yield from leaves(item, place)
    else:
        yield place, value


def shape_of(line: str) -> str:
    return re.sub(r"[\w.:-]*\d[\w.:-]*", lambda number: "0" if number[0] == "0" else "#", line.strip().casefold())


def _trait(place: Place, value: Any) -> object:
    key = place[-1] if place else ""
    if isinstance(value, str):
        return shape_of(value) if not place or _REMARK_KEY.fullmatch(key) else True
    return isinstance(value, bool) or bool(_COUNT_KEY.search(key) or key.lower().endswith("id"))


def _unpacked(value: Any) -> Any:
    """A gateway may wrap JSON in a string."""
    if isinstance(value, dict):
        return {key: _unpacked(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_unpacked, value))
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError):
            return _unpacked(json.loads(value))
    return value


def _has_an_error_key(data: dict[str, Any]) -> bool:
    return any(value and _ERROR_KEY.fullmatch(key) for key, value in data.items())


def _has_a_bad_status(data: dict[str, Any]) -> bool:
    remarks = [str(value) for key, value in data.items() if _REMARK_KEY.fullmatch(key) and type(value) in (str, int)]
    is_denied = any(value is False for key, value in data.items() if key.lower() in ("ok", "success"))
    return is_denied or any(_ERROR_WORDS.search(one) or re.fullmatch(r"(?!404)[45]\d\d", one) for one in remarks)
