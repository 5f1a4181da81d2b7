"""Read a thumb in its usual spellings. What a number means shows only when the whole log has been read."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from chatproof.features.harvest.logs.data import Rating
from chatproof.loading.spelling import folded

_UP = "up thumbsup thumbup upvote upvoted like liked positive pos good helpful useful yes y true 👍 +"
_DOWN = """down thumbsdown thumbdown downvote downvoted dislike disliked negative neg bad unhelpful nothelpful
    notuseful no n false 👎"""
_NEITHER = "none null nil nan na neutral unrated notrated norating nofeedback -"
_WORDS = dict.fromkeys(_UP.split(), "up") | dict.fromkeys(_DOWN.split(), "down") | dict.fromkeys(_NEITHER.split(), "")
_INNER_KEYS = ("thumbs", "thumb", "rating", "value", "vote", "score", "type", "liked", "helpful", "feedback", "label")
# One column for each thumb, where false means only that it was not clicked.
_FLAGS = {"thumbsup": "up", "thumbsdown": "down"}
_NUMBER = re.compile(r"'?([+\-−]?\d{1,9}(?:[.,]\d+)?)")
_MOST_UNKNOWN = 3


class Thumbs:
    """A mark is "up", "down", a number as text, or empty."""

    def __init__(self) -> None:
        self._numbers: dict[str, str] = {}
        self._unknown: dict[str, str] = {}
        self._unknown_count = 0
        self._has_words = False

    def mark(self, named: Sequence[tuple[str, Any]], place: str) -> str:
        """From all of a record's feedback, as one column may be a comment or a score beside the thumb."""
        marks = [(_mark_in(name, value), value) for name, value in named]
        if word := next((mark for mark, _ in marks if mark in ("up", "down")), None):
            self._has_words = True
            return word
        if number := next((mark for mark, _ in marks if mark), None):
            self._numbers.setdefault(
                number if number in ("1", "0", "-1") else "other", f"{place}: a rating of {number}"
            )
            return number
        if unknown := [value for mark, value in marks if mark is None]:
            self._unknown_count += 1
            if len(self._unknown) < _MOST_UNKNOWN:
                # Only a word is shown, as a comment may hold personal data.
                is_word = isinstance(unknown[0], str) and re.fullmatch(r"[^\d\s@]{1,20}", unknown[0])
                self._unknown.setdefault(f'"{unknown[0]}"' if is_word else "the feedback", place)
        return ""

    def ratings(self) -> dict[str, Rating]:
        """What each mark means."""
        words: dict[str, Rating] = {"up": "up", "down": "down"}
        if "other" in self._numbers:
            return words
        numbers: dict[str, Rating] = {"1": "up", "-1" if "-1" in self._numbers else "0": "down"}
        return words | numbers

    def doubts(self) -> list[str]:
        doubts = [
            f"{place}: {what} is no thumb, so it is ignored ({self._unknown_count:,} such in all); write up or down"
            for what, place in self._unknown.items()
        ]
        if other := self._numbers.get("other"):
            doubts.append(
                f"{other} is on a scale that is not known, so no number is taken as a thumb; write up or down"
            )
        elif {"0", "-1"} <= self._numbers.keys():
            doubts.append(f"{self._numbers['0']}, beside -1, is taken as no rating; if it is a dislike, write -1")
        elif not (self._has_words or self._numbers or doubts):
            doubts.append(
                "no thumbs were found, so every probe is a draft; if there are some, add --column feedback=NAME"
            )
        return doubts


def _mark_in(name: str, value: Any) -> str | None:
    mark = _mark(value)
    if name in _FLAGS and mark:
        return "" if mark in ("down", "0") else _FLAGS[name]
    return mark


def _mark(value: Any) -> str | None:
    """None if it is not understood."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, list):
        value = value[-1] if value else None
    if isinstance(value, dict):
        inner = {folded(key): one for key, one in value.items() if not isinstance(one, dict | list)}
        marks = [_mark_in(key, inner[key]) for key in (*_INNER_KEYS, *_FLAGS) if key in inner]
        return next(filter(None, marks), "" if "" in marks or not value else None)
    return "" if value is None else _spelt(str(value).strip()[:40])


@lru_cache(maxsize=1024)
def _spelt(text: str) -> str | None:
    if number := _NUMBER.fullmatch(text):
        return f"{float(number[1].replace(',', '.').replace('−', '-')) + 0:g}"
    # An emoji may be followed by a skin tone, or by a word.
    return _WORDS.get(text[0] if text[0] in "👍👎" else folded(text) or text) if text else ""
