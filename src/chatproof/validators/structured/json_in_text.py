"""Finds the JSON values in a reply, among its prose, fences, labels and citations."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import regex

from chatproof.text.folding import Span, quote
from chatproof.text.sentences import CITATION

_BRACKET = regex.compile(r"[\[\]{}]")
_SCALAR = r'"(?:[^"\\\n]|\\.)*+"|-?\d[\d.eE+-]*+|true|false|null'
_LABELS = r"(?i:(?:json|copy(?: code)?|copied!?)\s*+)"
# A value that has the reply or a fence to itself. No other scalar, or [1], can be told from prose.
_ALONE = regex.compile(
    rf"\A\s*+{_LABELS}*+`?(?P<value>{_SCALAR}|\[(?:\d+| )\])`?\s*+{_LABELS}*+\Z"
    rf"|```(?i:json) *+\r?\n\s*+(?P<value>{_SCALAR}|\[(?:\d+| )\])\s*+```"
    r"|(?im:^(?:json\s++copy(?: code)?|json)\s++(?P<value>\[\d+\])$)"
)
_PROSE = regex.compile(
    r"\[[^\[\]{}\n]{0,300}\]\((?=[^\s)]+[\s)])"  # a Markdown link
    r"|\[\[\d{1,3}\]\](?=\()|\[ \]"
    rf"""|(?<=[a-zA-Z\d_)\]])(?<!{_LABELS})\[(?:"\w+"|'\w+')?\]"""  # data["status"], string[]
    r"|\[-?[\d.]+, ?[\d.]+\)"  # an interval
    r"|\[\d++(?:[-–:†.]\d*+)*+(?:[ ,]*+\p{L}[^\[\]{}\"\n]{0,300})?(?<!\[[\d.]+(?:[eE][+-]?\d+)?|true|false|null)\]"
    r"|(?<=(?:^|\s)[:;]-?)\](?=\s|$)"  # a smiley
)
_MEANT_AS_JSON = regex.compile(
    r"""\{\s*+(?:["'“‘}]|/[/*]|\\"|[\w$-]++\s*+:|\Z)|\[\s*+(?:["'“‘{\]]|-?\d|(?:true|false|null|NaN|-?Infinity)\b|\Z)"""
    r"""|\[(?=\s*+\[(?!\p{L}))"""
)
_KEY = r'"[^"\n]{0,200}"\s*+:'
_AFTER_A_KEY = regex.compile(r'(?<=(?:^|,) {0,80}"[^"\n]{0,200}" ?: ?)', regex.MULTILINE)
_GOES_ON = regex.compile(rf"\s*+,\s*+(?:{_KEY}|```|\Z)")
_CITATION = regex.compile(CITATION, regex.VERBOSE)
_STARTS_LINE = regex.compile(r"(?<=^[ \t`]*(?i:json|copy(?: code)?| )*)", regex.MULTILINE)
_ENDS_LINE = regex.compile(rf"[ \t`\r]*+{_LABELS}?$", regex.MULTILINE)
# Some highlighters indent with no-break spaces.
_INDENT = regex.compile(r"^[ \u00a0]+", regex.MULTILINE)


class MalformedError(Exception):
    """The reply has something that is meant as JSON, and is not."""


@dataclass(frozen=True)
class FoundJson:
    """A value and its place. An aside is a flat list or {} within a sentence; one like [2, 3] may be a citation."""

    value: Any
    source: str
    span: Span
    is_aside: bool = False
    may_be_citation: bool = False


def json_in(text: str) -> list[FoundJson]:
    """Returns the values that may be the answer. Raises RecursionError or OverflowError for an unreadable one."""
    text = _INDENT.sub(lambda indent: " " * len(indent[0]), text)
    found = list(_values(text))
    answers = [one for one in found if not one.is_aside] or [one for one in found if not one.may_be_citation]
    # [9, 10] in a sentence is no citation if the answer, too, is a list of numbers.
    kinds = {_kind(one.value) for one in answers}
    spans = {one.span for one in answers}
    return [
        one
        for one in found
        if not answers or one.span in spans or (_kind(one.value) in kinds and len(one.value) > one.may_be_citation)
    ]


def _kind(value: object) -> tuple[type, ...]:
    return (list, *map(type, value[:1])) if isinstance(value, list) else (type(value),)


def _values(text: str) -> Iterator[FoundJson]:
    position = 0
    for alone in _ALONE.finditer(text):
        yield from _bracketed(text, position, alone.start())
        found = _decode(text, alone.start("value"))
        if found.span != alone.span("value"):
            raise _malformed(text, alone.start("value"), "this is no number")
        yield found
        position = alone.end()
    yield from _bracketed(text, position, len(text))


def _bracketed(text: str, position: int, end: int) -> Iterator[FoundJson]:
    open_in_prose: list[int] = []
    has_value = False
    while bracket := _BRACKET.search(text, position, end):
        start, position = bracket.span()
        if prose := _PROSE.match(text, start):
            position = prose.end()
        elif bracket[0] in "]}":
            if open_in_prose:
                open_in_prose.pop()
            elif has_value:
                raise _malformed(text, start, f"{bracket[0]} closes nothing")
        elif not _MEANT_AS_JSON.match(text, start):
            open_in_prose.append(start)
        else:
            found = _in_context(text, _decode(text, start))
            position = found.span[1]
            if open_in_prose and not found.may_be_citation:
                raise _malformed(text, open_in_prose[-1], "only a part of what this bracket opens is JSON")
            if _AFTER_A_KEY.match(text, start) or (not found.is_aside and _GOES_ON.match(text, position)):
                raise _malformed(text, start, "this is only a part of a larger value")
            has_value = has_value or not found.may_be_citation
            yield found


def _in_context(text: str, found: FoundJson) -> FoundJson:
    start, end = found.span
    # Some bots count their sources from 0. Here, a citation that is taken for JSON could fail a right reply.
    is_citation = bool(_CITATION.fullmatch(found.source.replace("0", "1")))
    is_flat = found.value == {} or (
        isinstance(found.value, list) and not any(isinstance(item, list | dict) for item in found.value)
    )
    has_own_lines = "\n" in found.source or (_STARTS_LINE.match(text, start) and _ENDS_LINE.match(text, end))
    if (is_citation and "," not in found.source) or (is_flat and not has_own_lines):
        return replace(found, is_aside=True, may_be_citation=is_citation)
    return found


def _decode(text: str, start: int) -> FoundJson:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        if not text[error.pos :].strip("` \r\n") or error.msg.startswith("Unterminated"):
            raise MalformedError(f"the JSON breaks off before its end: {quote(text[start:].rstrip()[-60:])}") from None
        raise _malformed(text, error.pos, error.msg[0].lower() + error.msg[1:].removesuffix(" at")) from None
    except ValueError:  # Python's limit on digits
        raise OverflowError from None
    return FoundJson(value, text[start:end], (start, end))


def _malformed(text: str, position: int, cause: str) -> MalformedError:
    line = text.count("\n", 0, position) + 1
    near = quote(text[max(position - 30, 0) : position + 30])
    return MalformedError(f"the JSON is malformed in line {line} of the reply, near {near}: {cause}")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise MalformedError(f"the JSON has the key {json.dumps(key[:60])} twice, so readers may take either value")
        members[key] = value
    return members


def _constant(name: str) -> NoReturn:
    raise MalformedError(f"the JSON is malformed: {name} is no JSON value")


def _float(digits: str) -> float:
    if math.isinf(number := float(digits)):
        raise OverflowError
    return number


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_constant=_constant, parse_float=_float)
