"""Read JSON as people save it: any common encoding, with comments and trailing commas."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from chatproof.errors import InputError
from chatproof.loading.files import read_text, shown
from chatproof.loading.parsers.tree import TOO_DEEP, KeyPath, SpelledFloat, Tree, past_a_limit

# A string that is not closed ends with its line, or each quote in it would start another search.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_COMMENT_KEYS = ("//", "_")
_TWICE = "is given twice; keep one, or merge them"
TOKEN = re.compile(rf"{_STRING}|[\[\]{{}},:]|[^\s\[\]{{}},:]+")


class _RepeatedKeyError(Exception):
    """An object has one key twice. `_first_repeat` finds where."""


def read_json(path: Path) -> Tree:
    """Reads a file that holds one JSON value."""
    return parse_json(path, bare(read_text(path)))


def parse_value(text: str) -> Any:
    """Parses JSON that is only a part of its file, such as a cell. Raises ValueError with the cause."""
    try:
        data = _parse(bare(text))
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {_explain(error, 'cell')}") from None
    except _RepeatedKeyError:
        raise ValueError(f'"{_first_repeat(bare(text))[0][-1]}" {_TWICE}') from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    if cause := past_a_limit(data):
        raise ValueError(cause)
    return data


def parse_json(path: Path, text: str, first_line: int | None = None) -> Tree:
    """Parses text that has been through `bare`: a whole file, or with `first_line` one of its values."""
    above, place = (first_line - 1, f"{shown(path)}:{first_line}") if first_line else (0, shown(path))
    if not text.strip():
        raise InputError(f"{shown(path)}: the file is empty; write JSON into it or remove it")
    try:
        data = _parse(text)
    except json.JSONDecodeError as error:
        cause = _explain(error, "line" if first_line and "\n" not in text else "object" if first_line else "file")
        raise InputError(f"{shown(path)}:{above + error.lineno}:{error.colno}: not valid JSON: {cause}") from None
    except _RepeatedKeyError:
        keys, line = _first_repeat(text)
        raise InputError(f'{shown(path)}:{above + line}: "{keys[-1]}" {_TWICE}') from None
    except RecursionError:
        raise InputError(f"{place}: {TOO_DEEP}") from None
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise InputError(f"{place}: {half} is half of a character; complete or remove it") from None
    except ValueError as error:
        raise InputError(f"{place}: not valid JSON: {error}") from None
    return Tree(path, data, partial(_key_lines, text), above + 1)


def bare(text: str) -> str:
    """Returns the text with spaces for its comments and trailing commas, so that all else keeps its place."""
    text = _blank_out(_COMMENT, text) if "//" in text or "/*" in text else text
    return _blank_out(_TRAILING_COMMA, text) if re.search(r",\s*[\]}]", text) else text


def _parse(text: str) -> Any:
    data = json.loads(text, object_pairs_hook=_without_repeats, parse_float=SpelledFloat)
    json.dumps(data, ensure_ascii=False).encode()  # raises on half a surrogate pair, which no report could hold
    return data


def _blank_out(pattern: re.Pattern[str], text: str) -> str:
    """Replaces the pattern's first group with spaces, so that lines and columns stay where they were."""
    return pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0], text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        names = [name for name, _ in pairs if not name.startswith(_COMMENT_KEYS)]
        if len(set(names)) < len(names):
            raise _RepeatedKeyError
    return mapping


def _first_repeat(text: str) -> tuple[KeyPath, int]:
    seen: set[KeyPath] = set()
    for keys, line in _key_lines(text):
        if keys in seen and not str(keys[-1]).startswith(_COMMENT_KEYS):
            return keys, line
        seen.add(keys)
    raise AssertionError("no key is repeated")


def _key_lines(text: str) -> Iterator[tuple[KeyPath, int]]:
    """Yields the line of every key and list item."""
    keys: list[str | int] = []
    previous, line, counted = "", 1, 0
    for match in TOKEN.finditer(text):
        token = match[0]
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        if token in ("]", "}"):
            keys.pop()
        elif previous in ("[", "{", ","):
            keys[-1] = keys[-1] + 1 if isinstance(keys[-1], int) else json.loads(token)
            yield tuple(keys), line
        if token in ("[", "{"):
            keys.append(-1 if token == "[" else "")
        previous = token


def _explain(error: json.JSONDecodeError, whole: str) -> str:
    found = error.doc[error.pos : error.pos + 1]
    if not error.doc[error.pos :].strip() or error.msg.startswith("Unterminated"):
        return f"the {whole} ends too early; close every bracket and quote"
    if found in "'“”‘’„":
        return f'{found} cannot start a string; use straight double quotes (")'
    if error.doc.startswith("```", error.pos):
        return "a Markdown code fence; remove that line"
    if "escape" in error.msg:
        return r"a lone backslash; write \\ for each one, as in \\d"
    if "control character" in error.msg:
        return r"a line break or tab inside a string; close the quote, or write \n or \t"
    if "',' delimiter" in error.msg:
        return r"a comma is missing before this, or a quote inside a string needs a backslash (\")"
    if error.msg == "Extra data":
        return "more follows the first value; a file holds one list or object"
    return f"{error.msg[0].lower()}{error.msg[1:]}, found {found!r}"
