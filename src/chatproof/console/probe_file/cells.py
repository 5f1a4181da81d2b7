"""Spell a probe as the rows of a table. A list is written plainly if the loader reads it back so, and else as JSON."""

import re
from collections.abc import Iterable
from contextlib import suppress
from types import NoneType

from chatproof.console.probe_file.data import ProbeData, turns_of
from chatproof.loading.probe_files.table import value_of
from chatproof.loading.probe_files.table_layout import COLUMNS, key_under
from chatproof.loading.validation import DETAIL_KEYS, ModelKey
from chatproof.model.fields import Holds, as_list
from chatproof.reports.safe_text import as_json, for_spreadsheet

Row = dict[str, str]
"""The cells that are not empty, by their headings."""

_FIRST = ("id", "question", "choose", "fill", "upload", "wait_s", "goal", "turns", "phrasings")


def as_rows(probe: ProbeData) -> list[Row]:
    """Return a row for each turn. What is about the whole probe stands beside the last."""
    turns = turns_of(probe)
    if len(turns) == 1:  # a conversation of one turn goes into one cell, or it would be read as a lone question
        return [_as_row(probe)]
    last = {key: value for key, value in probe.items() if key not in ("turns", "synonyms", "fuzzy")}
    notes = "\n".join(_as_text(one["notes"]) for one in (turns[-1], probe) if one.get("notes"))
    last |= turns[-1] | {"notes": notes} | ({"attack": True} if probe.get("attack") else {})
    return [_as_row({"id": probe["id"]} | _with_shared_keys(turn, probe)) for turn in [*turns[:-1], last]]


def headings_for(probes: Iterable[ProbeData]) -> list[str]:
    """Return the columns that a new table of these probes needs: the question, its checks, and then the rest."""
    used = dict.fromkeys(["id", "question", *(key for probe in probes for row in as_rows(probe) for key in row)])
    order = [*_FIRST, *COLUMNS]
    return sorted(used, key=lambda key: order.index(key) if key in order else len(order))


def with_line_feeds(text: str) -> str:
    """Return the text with the only line ending that a cell can have."""
    return re.sub(r"\r\n?", "\n", text)


def _with_shared_keys(turn: ProbeData, probe: ProbeData) -> ProbeData:
    """Add the keys that hold for every turn, as a row's checks are only its own."""
    synonyms = (probe.get("synonyms") or {}) | (turn.get("synonyms") or {})
    return ({"fuzzy": True} if probe.get("fuzzy") else {}) | turn | {"synonyms": synonyms}


def _as_row(keys: ProbeData) -> Row:
    row = {
        key or name: _as_cell(COLUMNS[key], value) if key else _as_text(value)
        for name, value in keys.items()
        for key in [key_under(name)]
        if value is not None
    }
    if not row.get("question", "?").strip():  # without `expect`, it would be taken for a row that was left unfinished
        row.setdefault("expect", "answer")
    return {key: cell for key, cell in row.items() if cell}


def _as_cell(key: ModelKey, value: object) -> str:
    if bool in key.types and (isinstance(value, bool) or value == []):
        return _as_text(value is not False)
    if value in ([], {}) and (key.is_list or NoneType not in key.types):
        return ""
    if not key.has_items or (key.name in DETAIL_KEYS and isinstance(value, str)):
        return _as_text(value)
    with suppress(ValueError, TypeError):
        plain = _as_plain_list(key, value)
        if plain and for_spreadsheet(plain) == plain and _in_groups(value_of(key, plain)) == _in_groups(value):
            return plain
    return _as_text(value if isinstance(value, dict) else as_list(value))


def _as_plain_list(key: ModelKey, value: object) -> str:
    """Raises TypeError if an item is not text."""
    if key.name in DETAIL_KEYS and isinstance(value, dict):
        return "\n".join(f"{name}: {detail}" for name, detail in value.items())
    groups = [[term, *as_list(others)] for term, others in value.items()] if isinstance(value, dict) else value
    between = "\n" if Holds.SENTENCES in key.holds else "; "
    return between.join(" | ".join(group) for group in _in_groups(groups))  # type: ignore[arg-type]


def _in_groups(value: object) -> list[list[object]]:
    """Bring the short and the long ways to write a list into one form."""
    if isinstance(value, dict):
        return [[name, as_list(part)] for name, part in value.items()]
    return [as_list(item) for item in as_list(value)]


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return with_line_feeds(value)
    text = as_json(value)
    # A spreadsheet may start a formula after a semicolon. In JSON, one can only be inside a text, where it has a code.
    return text if for_spreadsheet(text) == text else text.replace(";", r"\u003b")
