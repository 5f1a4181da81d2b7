"""Notice where YAML would read a text without quotes otherwise than it was meant, and say nothing."""

import re

from chatproof.loading.coercion import TERM_KEYS
from chatproof.loading.spelling import folded

_TERMS = set(map(folded, TERM_KEYS))
_KEYWORDS = ("id", "expect", "severity", "tags", "fuzzy", "allowadditions", "repeat")
# "Where is order #12?", "What # of seats?" and "Press # to go on", but not "Tell a joke # off topic".
_HASH = re.compile(r"[ \t]+#[0-9]| #[^\s#]")
_HASH_AS_A_WORD = re.compile(r" # (?:[0-9]|(?:of|to|key|sign|and|or|is)\b|[^\n]*\?[ \t]*$)", re.MULTILINE)
_SENTENCES = ("question", "turns", "choose", "expectedanswer", "source", "neverclaims", "judge")
_THOUSANDS = re.compile(r",[0-9]{3}(?![0-9])")
_REST_OF_A_VALUE = re.compile(r",[0-9]|(?<=[a-z] [0-9]), [0-9]{4}\b|(?<=[a-z] [0-9]{2}), [0-9]{4}\b")
_LETTERS = re.compile(r"\^?(?:\w-\w)+")
# A program that writes YAML breaks only longer lines.
_SHORT_LINE = 60


def slip_in(value: str, key: str, text: str, span: tuple[int, int], *, is_in_brackets: bool) -> str | None:
    """`key` is the nearest one above the value, folded, and `span` is the value's place in the file's `text`."""
    start, end = span
    is_text = key not in _KEYWORDS and not key.startswith(("max", "min"))
    goes_on = key in _SENTENCES and not value.endswith(("?", ".", "!")) and _HASH_AS_A_WORD.match(text, end)
    if is_text and (goes_on or _HASH.match(text, end)):
        return "YAML would cut the text at #; put the text in quotes, and any comment after them"
    rest = _REST_OF_A_VALUE if key in _TERMS else _THOUSANDS
    if is_in_brackets and value[-1:].isdigit() and rest.match(text, end):
        return "YAML would split this at its comma; put each item of the list in quotes"
    if key.endswith("patterns") and is_in_brackets and _LETTERS.fullmatch(value):
        return "YAML would take these brackets for a list; put the pattern in single quotes"
    if key not in _TERMS:
        return None
    if value.startswith(("“", "„", "‘")):
        return "to YAML, typographic quotes are a part of the term; use straight ones"
    if is_in_brackets and re.search(r"; | \| ", value):
        return "may be one term or several; put commas between terms, or the one term in quotes"
    if (line_end := text.find("\n", start, end)) >= 0 and line_end - text.rfind("\n", 0, start) < _SHORT_LINE:
        return 'YAML would join these lines into one term; start each with "- ", one below the other'
    return None
