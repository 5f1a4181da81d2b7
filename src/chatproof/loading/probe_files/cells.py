"""Read a table's cell: how lists, synonyms and objects are spelt in one."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from chatproof.loading.coercion import TERM_KEYS, may_be_several
from chatproof.loading.json_file import parse_value

_GROUPED = {"must_have", "must_retrieve"}
_PATTERNS = {"patterns", "bad_patterns"}
_WORDS = {"tags", "link_hosts", "checks"}
_LISTS = {*TERM_KEYS, *_PATTERNS, *_WORDS, "synonyms", "never_claims", "source_file", "judge"}
_ONLY_JSON = {"turns", "json_schema", "effect", "synonyms", "judge", "must_call", "must_not_call"}
_JSON_OBJECT = re.compile(r"\{\s*[\"'“}]")
_JSON_LIST = re.compile(r"\[\s*(?:[\"'\[{]|\]$|[0-9.]+\s*,)")
_QUOTED = r'"((?:[^"\n]|"")*+)"|[“„]([^“”\n]*+)[”“]' r"|['‘]([^'‘’\n]*+)['’]"
_BULLET = re.compile(r"^[ \t]*[-*•][ \t]+", re.MULTILINE)
_NUMBERING = re.compile(r"^[ \t]*[0-9]{1,2}[.)][ \t]+", re.MULTILINE)
_BRACKETS = re.compile(r"\[([^\[\];|]*[;|][^\[\]]*)\]")
_ERRORS = {"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!"}
_NOT_APPLICABLE = {"-", "–", "—", "--", "n/a", "n.a."}


def value_of(key: str, cell: str) -> Any:
    """Of a cell that is not blank. Raises ValueError if it can be read in two ways."""
    if cell in _ERRORS:
        raise shows_an_error(cell)
    if key == "question":
        return cell
    cell = cell.strip()
    if cell.casefold() in _NOT_APPLICABLE and key not in ("id", "fixed", "choose"):
        raise ValueError(f"leave the cell empty for nothing{f', or write {json.dumps(cell)}' * (key in _LISTS)}")
    if key in _ONLY_JSON and _JSON_OBJECT.match(cell):
        return _data(cell)
    if (key in _LISTS or key == "turns") and _JSON_LIST.match(cell):
        with suppress(*[ValueError] * (key in _PATTERNS)):  # ["'] is a pattern
            return _data(cell)
    if key not in _LISTS:
        return normalize("NFC", cell) if key == "id" else cell
    groups = _groups(key, cell)
    if key == "synonyms":
        return _synonyms(groups)
    return groups if key in _GROUPED else [item for group in groups for item in group]


def shows_an_error(error: str) -> ValueError:
    return ValueError(f"shows {error}; correct the formula, or for text, format the cell as Text and retype it")


def _groups(key: str, cell: str) -> list[list[str]]:
    between_items, between_synonyms = ";；\n" + "," * (key in _WORDS), "" if key in _PATTERNS else "|"
    ends = between_items + between_synonyms
    item = re.compile(rf"[^\S\n]*+(?:(?:{_QUOTED})[^\S\n]*+|([^{ends}]*+))([{ends}]|\Z)")
    if key in _PATTERNS and re.search(r";(?![^\S\n])", re.sub(_QUOTED, "", cell)):
        raise ValueError("a ; may end a pattern or belong to it; put a space after it, or the pattern in double quotes")
    groups: list[list[str]] = [[]]
    for straight, curly, single, bare, end in item.findall(cell if key in _PATTERNS else _without_list_marks(cell)):
        if key in TERM_KEYS and may_be_several(bare.strip()):
            raise ValueError(
                f'"{bare.strip()[:80]}" may be one term or several; put ; between terms and | between synonyms, '
                "or the one term in double quotes"
            )
        groups[-1] += filter(None, [straight.replace('""', '"') or curly or single or bare.strip()])
        groups += [[]] * (end in between_items)
    if not any(groups):
        raise ValueError("holds only separators; empty the cell, or put them in double quotes")
    return [group for group in groups if group]


def _without_list_marks(cell: str) -> str:
    if inside := _BRACKETS.fullmatch(cell):
        return inside[1]
    is_numbered = cell.startswith(("1.", "1)")) and "\n" in cell
    return (_NUMBERING if is_numbered else _BULLET).sub("", cell)


def _synonyms(groups: list[list[str]]) -> dict[str, list[str]]:
    synonyms: dict[str, list[str]] = {}
    for term, *others in groups:
        if not others or re.search(r": |=", term):
            raise ValueError("write a term, then its other wordings, as in: free | at no charge; quick | fast")
        synonyms.setdefault(term, []).extend(others)
    return synonyms


def _data(cell: str) -> Any:
    try:
        return parse_value(cell)
    except ValueError:
        # pandas writes a list as Python does.
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if "'" in cell[:20] and len(cell) < 100_000:
                return parse_value(json.dumps(ast.literal_eval(cell)))
        raise
