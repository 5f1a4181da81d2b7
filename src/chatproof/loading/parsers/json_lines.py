"""Read a file of JSON values that follow one another, usually one to a line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.files import shown
from chatproof.loading.parsers.json_file import bare, parse_json
from chatproof.loading.parsers.tree import Tree

# Joining files with `cat` leaves byte-order marks between the lines, and taking an array apart leaves commas.
_VALUE_START = re.compile(r"[^\s,\ufeff]")
_OBJECT_ON_A_NEW_LINE = re.compile(r"^\ufeff?([ \t]*)\{", re.MULTILINE)
_MOST_FAULTS = 1000


def parse_values(path: Path, text: str, problems: list[str]) -> Iterator[Tree]:
    """Yields each value. A faulty one is added to `problems`, and reading goes on at the next."""
    text = bare(text)
    if text.lstrip().startswith("[") or not text.strip():
        yield parse_json(path, text)
        return
    with suppress(InputError):
        yield parse_json(path, text)
        return
    line, counted = 1, 0
    for start, end in _spans(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            yield parse_json(path, text[start:end].rstrip(), line)
        except InputError as error:
            problems += error.args
            if len(problems) > _MOST_FAULTS:
                raise InputError(f"{shown(path)}:{line}: too many faulty lines to read on; is it JSON Lines?") from None


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Yields where each value starts and ends."""
    for offset, stretch in _stretches(text):
        end = 0
        while start := _VALUE_START.search(stretch, end):
            try:
                _, end = json.JSONDecoder().raw_decode(stretch, start.start())
            except (ValueError, RecursionError):
                end = len(stretch)
            yield offset + start.start(), offset + end


def _stretches(text: str) -> Iterator[tuple[int, str]]:
    """Cuts before each object that is not indented under another, so that a line cut short spoils no other."""
    start, margin = 0, None
    for match in _OBJECT_ON_A_NEW_LINE.finditer(text):
        if margin is None or len(match[1]) <= margin:
            yield start, text[start : match.start()]
            start, margin = match.start(), len(match[1])
    yield start, text[start:]
