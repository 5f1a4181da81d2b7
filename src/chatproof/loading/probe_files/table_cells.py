"""Read a table's cell: how lists, synonyms and objects are spelt in one."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from chatproof.loading.keys import ModelKey
from chatproof.loading.parsers.json_file import parse_value
from chatproof.loading.parsers.sheet import error_in_cell
from chatproof.loading.validation import may_be_several
from chatproof.model.holds import Holds

_JSON_OBJECT = re.compile(r"\{\s*[\"'“}]")
_JSON_LIST = re.compile(r"\[\s*(?:[\"'\[{]|\]$|[0-9.]+\s*,)")
_QUOTED = r'"((?:[^"\n]|"")*+)"|[“„]([^“”\n]*+)[”“]' r"|['‘]([^'‘’\n]*+)['’]"
_BULLET = re.compile(r"^[ \t]*[-*•][ \t]+", re.MULTILINE)
_NUMBERING = re.compile(r"^[ \t]*[0-9]{1,2}[.)][ \t]+", re.MULTILINE)
_BRACKETS = re.compile(r"\[([^\[\];|]*[;|][^\[\]]*)\]")
_ERRORS = {"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!"}
_NOT_APPLICABLE = {"-", "–", "—", "--", "n/a", "n.a."}


def value_of(key: ModelKey, cell: str) -> Any:
    """Returns what a cell that is not blank says for this key. Raises ValueError if it can be read in two ways."""
    if cell in _ERRORS:
        raise error_in_cell(cell)
    if key.name == "question":
        return cell
    cell = cell.strip()
    is_split = key.has_items and key.name != "turns"  # a question may hold any separator
    if cell.casefold() in _NOT_APPLICABLE and key.name not in ("id", "fixed", "choose"):
        or_quote_it = f", or write {json.dumps(cell)}" if is_split else ""
        raise ValueError(f"leave the cell empty for nothing{or_quote_it}")
    if key.takes_an_object and _JSON_OBJECT.match(cell):
        return _data(cell)
    if key.has_items and _JSON_LIST.match(cell):
        try:
            return _data(cell)
        except ValueError:
            if Holds.PATTERNS not in key.holds:  # ["'] is a pattern
                raise
    if not is_split:
        return normalize("NFC", cell) if key.name == "id" else cell
    groups = _groups(key.holds, cell)
    if key.name == "synonyms":
        return _synonyms(groups)
    return groups if key.has_groups else [item for group in groups for item in group]


def _groups(holds: Holds, cell: str) -> list[list[str]]:
    """Splits a cell into its items, and each item into its synonyms."""
    are_patterns = Holds.PATTERNS in holds
    between_items, between_synonyms = ";；\n" + "," * (Holds.NAMES in holds), "" if are_patterns else "|"
    ends = between_items + between_synonyms
    item = re.compile(rf"[^\S\n]*+(?:(?:{_QUOTED})[^\S\n]*+|([^{ends}]*+))([{ends}]|\Z)")
    if are_patterns and re.search(r";(?![^\S\n])", re.sub(_QUOTED, "", cell)):
        raise ValueError("a ; may end a pattern or belong to it; put a space after it, or the pattern in double quotes")
    groups: list[list[str]] = [[]]
    for straight, curly, single, bare, end in item.findall(cell if are_patterns else _without_list_marks(cell)):
        if Holds.TERMS in holds and may_be_several(bare.strip()):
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
    """Removes the bullets, the numbering or the brackets of a list."""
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
    """Parses a cell of JSON."""
    try:
        return parse_value(cell)
    except ValueError:
        # pandas writes a list as Python does.
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if "'" in cell[:20] and len(cell) < 100_000:
                return parse_value(json.dumps(ast.literal_eval(cell)))
        raise
