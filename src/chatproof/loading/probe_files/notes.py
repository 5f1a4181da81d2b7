"""Tell the notes and pages among the probe files from tests that were saved under such a name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.files import HTML_SUFFIXES, read_text, shown
from chatproof.loading.html_text import visible_text
from chatproof.loading.probe_files.columns import heads_tests, key_under, names_a_check
from chatproof.loading.probe_files.rows import QUESTION_MARKS
from chatproof.loading.spelling import sounds_like_a_question

_SUFFIXES = {".md", ".markdown", ".txt", ".rst", *HTML_SUFFIXES}
_MOST_LINES = 2000
# Code that a page shows is an example.
_EXAMPLE = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|::\n(?:\n|[ \t][^\n]*\n)+|<pre\b.*?</pre>", re.M | re.S)
_KEY = re.compile(r"""(?:^[\s>*+-]*(?:\d+[.)]\s+)?|[{,]\s*(?=["']))["'*]*(\w[\w -]{0,30}?)["'*]*\s*[:=]""")
_SCRIPTS = {
    "a Botium conversation": re.compile(r"^#me\b.*\n(?:.*\n)*?#bot\b", re.MULTILINE),
    "a Gherkin scenario": re.compile(r"^\s*Scenario(?: Outline)?:.*\n(?:.*\n){0,20}?\s*Then ", re.MULTILINE),
    "a Rasa story": re.compile(r"^\* \S.*\n\s+- (?:utter|action)_", re.MULTILINE),
}


def is_only_a_note(path: Path) -> bool:
    """Tells whether a file in a folder of probes is for people, and can be left alone."""
    if path.suffix.lower() not in _SUFFIXES or path.is_dir():
        return False
    return path.stem.lower() == "readme" or not (_is_a_table(path) or tests_in(path))


def tests_in(path: Path) -> str | None:
    """Returns the problem with a note or a page that holds tests, which would not be played."""
    if path.suffix.lower() not in _SUFFIXES or _is_a_table(path):
        return None
    for line, what in _signs(path, _lines(path)):
        place = shown(path) if path.suffix.lower() in HTML_SUFFIXES else f"{shown(path)}:{line}"
        return (
            f"{place}: this looks like {what}, and no test is read from such a file; write the tests as probes in a "
            ".csv, .json or .yaml file, or if this is a note, start its name with _"
        )
    return None


def _is_a_table(path: Path) -> bool:
    """Excel saves a table as .txt, under the names "Unicode Text" and "Text (Tab delimited)"."""
    lines = _lines(path) if path.suffix.lower() == ".txt" else []
    return any("\t" in line and "question" in map(key_under, line.split("\t")) for line in lines[:50])


def _lines(path: Path) -> list[str]:
    with suppress(InputError):  # what is too large to read, or is no text, holds no tests that we could show
        text = _EXAMPLE.sub(lambda example: "\n" * example[0].count("\n"), read_text(path))
        text = visible_text(text) if path.suffix.lower() in HTML_SUFFIXES else text
        return [line[:2000] for line in text.split("\n", _MOST_LINES)[:_MOST_LINES]]
    return []


def _signs(path: Path, lines: list[str]) -> Iterator[tuple[int, str]]:
    asked_in = 0
    for number, (line, below) in enumerate(pairwise([*lines, ""]), start=1):
        for delimiter in ",;\t|":
            cells = [cell.strip() for cell in line.split(delimiter)]
            is_a_header = heads_tests(cells) and all(len(cell.split()) <= 4 for cell in cells)
            if is_a_header and delimiter in below and not cells[-1].endswith(".") and ": " not in cells[0]:
                yield number, "a table of tests"
        keys = _KEY.findall(line)
        asked_in = number if any(key == "Q" or sounds_like_a_question(key) for key in keys) else asked_in
        if asked_in and number - asked_in <= 5 and any(map(names_a_check, keys)):
            yield asked_in, "a question with its check"
    text = "\n".join(lines)
    for what, pattern in _SCRIPTS.items():
        if found := pattern.search(text):
            yield text.count("\n", 0, found.start()) + 1, what
    filled = list(filter(None, map(str.strip, lines)))
    if path.suffix.lower() == ".txt" and len(filled) > 1 and all(line.endswith(QUESTION_MARKS) for line in filled):
        yield 1, "a list of questions"
