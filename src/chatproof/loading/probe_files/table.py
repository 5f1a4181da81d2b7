"""Find the probes in a table: a row is a probe, rows with one id are a conversation, and a cell may hold a list."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import groupby, pairwise
from typing import Any
from unicodedata import normalize

from chatproof.errors import InputError
from chatproof.loading.descriptions import with_description_as_a_check
from chatproof.loading.details import as_details
from chatproof.loading.parsers.csv_file import FIRST_ROWS
from chatproof.loading.parsers.json_file import parse_value
from chatproof.loading.parsers.sheet import Sheet, SheetRow, error_in_cell
from chatproof.loading.parsers.tree import KeyPath
from chatproof.loading.probe_files import table_layout as layout
from chatproof.loading.probe_files.table_layout import (
    COLUMNS,
    QUESTION_KEYS,
    QUESTION_MARKS,
    TURN_NUMBER,
    column_key,
    key_under,
)
from chatproof.loading.spelling import EVERYDAY_KEYS, folded, nearest, sounds_like_a_question
from chatproof.loading.validation import ACTION_KEYS, DETAIL_KEYS, ModelKey, ProbeEntry, may_be_several, probe_keys
from chatproof.model.fields import Holds, as_list
from chatproof.model.gate import is_a_link, name_and_link, says_no
from chatproof.model.spelled import NOT_APPLICABLE, as_flag, says_nothing
from chatproof.probe import Probe, Turn

_CONVERSATION_KEYS = [key for key in COLUMNS if key.partition(".")[0] in Probe.model_fields.keys() - Turn.model_fields]
_TELLING_KEYS = set(Turn.model_fields) - {"expect", "source", *EVERYDAY_KEYS}
_NUMBERS = {name for name, key in COLUMNS.items() if key.takes_only(int, float)}
_FLAGS = {key.name for key in probe_keys().values() if bool in key.types}
_JSON_OBJECT = re.compile(r"\{\s*[\"'“}]")
_JSON_LIST = re.compile(r"\[\s*(?:[\"'\[{]|\]$|[0-9.]+\s*,)")
_QUOTED = r'"((?:[^"\n]|"")*+)"|[“„]([^“”\n]*+)[”“]' r"|['‘]([^'‘’\n]*+)['’]"
_BULLET = re.compile(r"^[ \t]*[-*•][ \t]+", re.MULTILINE)
_NUMBERING = re.compile(r"^[ \t]*[0-9]{1,2}[.)][ \t]+", re.MULTILINE)
_BRACKETS = re.compile(r"\[([^\[\];|]*[;|][^\[\]]*)\]")
_ERRORS = {"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!"}
_NO_QUESTION = (
    "there is no question; keep a question's checks in its own row, or for blank input fill in expect, as with not_sent"
)
_KNOWN_FAILURE = "known_failure"
_REASONS = ("skip", _KNOWN_FAILURE, "known_failure.reason")
# These check nothing, so a dash or n/a in them can only mean an empty cell.
_MAY_SAY_NOTHING = ("category", "ticket", "known_failure.link", "known_failure.until")


@dataclass
class _ReadRow:
    row: SheetRow
    values: dict[str, Any]


def holds_probes(sheet: Sheet) -> bool:
    """Tells whether a sheet surely is a table of probes. One that explains the keys has them one below the other."""
    if any(layout.heads_tests(row.cells) for row in sheet.rows[:-1]):
        return True
    keys = set(filter(None, map(key_under, _headings(sheet)))) - EVERYDAY_KEYS
    if keys.isdisjoint(QUESTION_KEYS):
        return False
    named = ({*map(key_under, row.cells), layout.key_meant_by(row.cell(0))} for row in sheet.rows)
    rows_with_keys = sum(any(keys - EVERYDAY_KEYS) for keys in named)
    return len(keys) > 1 or rows_with_keys == 1 < len(sheet.rows)


def has_only_own_names(sheet: Sheet) -> bool:
    """Tells whether a sheet has a column "question", and fills none that has only a tester's name for a key."""
    if (position := _header_position(sheet)) is None:
        return False
    headings, rows = sheet.rows[position].cells, sheet.rows[position + 1 :]
    others = [column for column, cell in enumerate(headings) if key_under(cell) != layout.key_meant_by(cell)]
    has_others = any(row.cell(column).strip() for column in others for row in rows)
    return not has_others and not set(map(key_under, headings)).isdisjoint(QUESTION_KEYS)


def has_a_testers_header(sheet: Sheet) -> bool:
    return layout.is_a_testers_header(_headings(sheet))


def may_hold_probes(sheet: Sheet) -> bool:
    """Tells whether a sheet looks enough like tests that passing over it might drop some in silence."""
    headings = _headings(sheet)
    keys = set(filter(None, map(key_under, headings)))
    has_a_check = len(headings) > 1 and not keys.isdisjoint(_TELLING_KEYS)
    if has_a_check or not keys.isdisjoint(QUESTION_KEYS):
        return True
    names_questions = any(nearest(cell, ["question"]) for row in sheet.rows[:1] for cell in row.cells)
    # The header of another tool's table is the first row that has several cells.
    first = next((row.cells for row in sheet.rows[:-1] if sum(map(bool, row.cells)) > 1), [])
    is_a_test = any(map(sounds_like_a_question, first)) or (
        any(map(layout.names_a_check, first)) and any(len(cell.split()) > 2 for cell in sheet.rows[-1].cells)
    )
    asks = any(cell.rstrip().endswith(QUESTION_MARKS) for row in sheet.rows for cell in row.cells)
    return names_questions or is_a_test or asks or holds_probes(sheet)


def entries_in(sheet: Sheet, problems: list[str]) -> Iterator[ProbeEntry]:
    """Yields the probes of a table. Raises InputError if it has no header, or no column of questions."""
    if (position := _header_position(sheet)) is None:
        cause = "no row names the columns" if sheet.rows else "the file is empty"
        raise InputError(f"{sheet.place}: {cause}; start with a row such as: id, question, must_have")
    header = sheet.rows[position]
    rows = list(layout.without_headers(header, sheet.rows[position + 1 :], problems))
    columns = layout.find_columns(header, rows, problems)
    if not ("question" in columns or _takes_the_questions_place(columns)):
        raise InputError(f'{header.place_of(None)}: no column is headed "question"; rename the one that holds them')
    rows = [row for row in rows if not layout.is_a_title(row, columns)]
    problems += layout.misplaced_cells(header, sheet.rows[:position], rows, columns)
    lines = list(filter(None, (_read_row(row, before, columns, problems) for before, row in pairwise([header, *rows]))))
    if "expected_answer" in columns and not key_under(header.cell(columns["expected_answer"])):
        # In a tester's sheet, such a row is rather an unfinished test than one of blank input.
        blank = (line for line in lines if not (line.values.get("question", "?").strip() or "expect" in line.values))
        problems += (f"{line.row.place_of(columns.get('question'))}: {_NO_QUESTION}" for line in blank)
        lines = [_ReadRow(line.row, with_description_as_a_check(line.values)) for line in lines]
    for above, line in pairwise(lines):  # a typing slip would split a conversation
        ids = {one.values.get("id", "") for one in (above, line)}
        if len(ids) > len({normalize("NFKC", one).casefold().rstrip(".") for one in ids}):
            fix = "for one conversation, spell them alike, or else make them differ more"
            problems.append(f"{line.row.place_of(columns['id'])}: id: is nearly that of the row above; {fix}")
    for _, together in groupby(lines, key=lambda line: line.values.get("id") or line.row.number):
        yield _entry(list(together), columns, problems)


def value_of(key: ModelKey, cell: str) -> Any:
    """Returns what a cell that is not blank says for this key. Raises ValueError if it can be read in two ways."""
    if cell in _ERRORS:
        raise error_in_cell(cell)
    if key.name == "question":
        return cell
    cell = cell.strip()
    is_split = key.has_items and key.name != "turns"  # a question may hold any separator
    if cell.casefold() in NOT_APPLICABLE and key.name not in ("id", "fixed", "choose"):
        or_quote_it = f", or write {json.dumps(cell)}" if is_split else ""
        raise ValueError(f"leave the cell empty for nothing{or_quote_it}")
    if key.takes_an_object and _JSON_OBJECT.match(cell):
        return _data(cell)
    if key.name.startswith("knows.") and cell in ("TRUE", "FALSE"):  # a box that is ticked, or not
        return cell == "TRUE"
    if key.name in DETAIL_KEYS and not _JSON_LIST.match(cell):
        return as_details(cell)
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
    takes_alternatives = key.generics.count(list) > 1
    return groups if takes_alternatives else [item for group in groups for item in group]


def _header_position(sheet: Sheet) -> int | None:
    return layout.header_in([row.cells for row in sheet.rows[:FIRST_ROWS]])


def _headings(sheet: Sheet) -> list[str]:
    position = _header_position(sheet)
    return [] if position is None else [cell for cell in sheet.rows[position].cells if cell.strip()]


def _read_row(row: SheetRow, above: SheetRow, columns: dict[str, int], problems: list[str]) -> _ReadRow | None:
    """Returns the row's values by key, or None if it holds no question."""
    values: dict[str, Any] = {}
    filled = _filled_keys(row, columns)
    for key in filled:
        column = columns[key]
        try:
            if key in _NUMBERS and column in row.numbers:
                values[key] = row.numbers[column]
            elif date in column_key(key).types and column in row.days:
                values[key] = row.days[column]
            elif column in row.faults:
                raise ValueError(row.faults[column])
            elif key in ("ticket", _KNOWN_FAILURE, "known_failure.link") and (linked := _linked(key, row, column)):
                values[key] = linked
            else:
                values[key] = value_of(column_key(key), row.cell(column))
        except ValueError as error:
            problems.append(f"{row.place_of(column)}: {key}: {error}")
    question = row.cell(columns.get("question"))
    if not question and all(key in _FLAGS and as_flag(row.cell(columns[key])) is False for key in filled):
        return None  # a note, or boxes that are not ticked
    has_an_action = _takes_the_questions_place(filled)
    if not (question and filled) and not (has_an_action or "question" in filled or "expect" in filled):
        # A heading, a row of totals, or more terms for the row above.
        has_its_own_id = row.cell(columns.get("id")).strip() not in ("", above.cell(columns.get("id")).strip())
        if not has_its_own_id or set(filled) <= {*_CONVERSATION_KEYS, *_NUMBERS, TURN_NUMBER}:
            problems.append(f"{row.place_of(columns.get('question'))}: {_NO_QUESTION}")
            return None
    if not has_an_action:
        values["question"] = question
    return _ReadRow(row, values)


def _takes_the_questions_place(keys: Iterable[str]) -> bool:
    return any(key.partition(".")[0] in ("turns", *ACTION_KEYS) for key in keys)


def _filled_keys(row: SheetRow, columns: dict[str, int]) -> list[str]:
    """Returns the keys whose cells say something. A no to a known failure also holds for its link and its date."""
    cells = {key: cell for key, column in columns.items() if (cell := row.cell(column).strip())}
    empty = {key for key in _REASONS if key in cells and says_no(cells[key])}
    empty |= {key for key in _MAY_SAY_NOTHING if key in cells and says_nothing(cells[key])}
    empty |= {"severity"} if cells.get("severity", "").casefold() in NOT_APPLICABLE else set()
    return [key for key in cells if key not in empty and key.partition(".")[0] not in empty]


def _linked(key: str, row: SheetRow, column: int) -> object:
    """Returns the value of a cell that is one ticket with its address, or None for any other cell."""
    text = " ".join(row.cell(column).split())
    name, address = name_and_link(text)
    if not address and is_a_link(row.links.get(column, "")):
        address = row.links[column]
    if not address or not name or key == "known_failure.link":
        return address
    # A cell has only one link, which may be that of one among several tickets.
    names = value_of(COLUMNS[key], name) if key == "ticket" else []
    if own := next((one for one in names if re.search(rf"\b{re.escape(one)}\b", address)), None):
        return [f"[{one}]({address})" if one == own else one for one in names]
    return f"[{name}]({address})" if key == "ticket" else {"reason": name, "link": address}


def _with_objects(values: dict[str, Any], place: Callable[[KeyPath], str], problems: list[str]) -> dict[str, Any]:
    """Joins the parts of each object, such as effect.get and effect.count. A known failure's text is its reason."""
    joined = {key: value for key, value in values.items() if "." not in key}
    for dotted in [key for key in values if "." in key]:
        key, part = dotted.split(".", 1)
        whole = joined.get(key, {})
        whole = {"reason": whole} if key == _KNOWN_FAILURE and isinstance(whole, str) else whole
        if (
            not isinstance(whole, dict)
            or part in whole
            or (key in values and key not in (_KNOWN_FAILURE, *DETAIL_KEYS))
        ):
            problems.append(f"{place((key,))}: {key} is also given in its parts; keep one of them")
        else:
            joined[key] = whole | {part: values[dotted]}
    return joined


def _entry(lines: list[_ReadRow], columns: dict[str, int], problems: list[str]) -> ProbeEntry:
    """Joins the rows that have one id into one probe."""
    for number, line in enumerate(lines, start=1):
        if (given := line.values.pop(TURN_NUMBER, None)) and folded(given).removeprefix("turn") != str(number):
            problems.append(
                f"{line.row.place_of(columns[TURN_NUMBER])}: turn: by its place, this is turn {number}; give the "
                "rows of a conversation one id, and keep them together and in order"
            )
    place = partial(_place, lines, columns)
    if len(lines) == 1 and "wait_s" in lines[0].values and lines[0].values.keys() <= {"id", *_NUMBERS}:  # as totals do
        problems.append(f"{place(('wait_s',))}: this row only waits; give it a check, or the id of its conversation")
    if len(lines) == 1 and not any(key.partition(".")[0] in ("choose", "fill") for key in lines[0].values):
        return ProbeEntry(_with_objects(lines[0].values, place, problems), place)
    probe: dict[str, Any] = {}
    turns = []
    for line in lines:
        own = {key: value for key, value in line.values.items() if key not in _CONVERSATION_KEYS}
        turns.append(_with_objects(own, partial(_place, [line], columns), problems))
        for key in (key for key in _CONVERSATION_KEYS if key in line.values):
            value, place_of_it = line.values[key], line.row.place_of(columns[key])
            if key in ("tags", "ticket"):
                probe[key] = [*probe.get(key, []), *(one for one in as_list(value) if one not in probe.get(key, []))]
            elif key == "turns":
                problems.append(f"{place_of_it}: turns: the rows with this id are its turns; give this one its own id")
            elif str(probe.setdefault(key, value)).casefold() != str(value).casefold():
                problems.append(f"{place_of_it}: {key}: differs from an earlier turn's; a conversation has only one")
    return ProbeEntry(_with_objects(probe, place, problems) | {"turns": turns}, place)


def _place(lines: Sequence[_ReadRow], columns: dict[str, int], keys: KeyPath) -> str:
    """Names the cell that holds a key of the probe."""
    if len(keys) > 1 and keys[0] == "turns" and "turns" not in lines[0].values:
        lines, keys = [lines[int(keys[1])]], keys[2:]
    names = [".".join(map(str, keys[:length])) for length in (2, 1)]
    cells = ((line, name) for name in names for line in lines if name in line.values)
    line, name = next(cells, (lines[0], next((name for name in names if name in columns), "")))
    return line.row.place_of(columns.get(name))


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
