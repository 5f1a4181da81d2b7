"""Find the probe files in a folder, and read each by its format. Begin with the table `_FORMATS`, at the end.

A new format is a function here, a line in that table, and its ending in the error of `_entries_of`. If it parses into
a Tree or a Sheet, the `entries_in` for that shape finds the probes in it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.files import HTML_SUFFIXES, read_start, read_text, shown
from chatproof.loading.parsers.csv_file import read_delimited
from chatproof.loading.parsers.json_file import bare, parse_json
from chatproof.loading.parsers.json_lines import parse_values
from chatproof.loading.parsers.sheet import Sheet
from chatproof.loading.probe_files import json_and_yaml, python_module, table
from chatproof.loading.probe_files.other_tools import advice_for
from chatproof.loading.probe_files.table_layout import is_heading, key_under
from chatproof.loading.spelling import folded, is_note
from chatproof.loading.validation import ProbeEntry, probe_keys

MAX_PROBES = 100_000
_BACKUPS = (".bak", ".orig", "~")
_NOTE_SUFFIXES = {".md", ".markdown", ".txt", ".rst", *HTML_SUFFIXES}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "readme"}
_OTHER_SPREADSHEETS = {".xls", ".xlsb", ".ods", ".numbers"}
_JSON_LINES = (".jsonl", ".ndjson")
_SHEETS_FOR_PEOPLE = {
    *("readme", "instructions", "help", "legend", "about", "cover", "summary", "testsummary", "dashboard"),
    *("defects", "defectlog", "bugs", "buglog", "revisionhistory", "changelog"),
}
_OBJECT_ON_EACH_LINE = re.compile(r"\s*\{.*\},?[ \t]*\n\s*\{")


def is_a_data_file(name: str) -> bool:
    """Tells by its ending whether a file can only be one of probes. A .py file may be a test instead."""
    return name.lower().endswith((*_FORMATS.keys() - {".py"}, *_OTHER_SPREADSHEETS))


def files_in(path: Path, left_out: list[Path]) -> Iterator[Path]:
    """Yields the files to read as probes, and adds the notes and backups, but for a README, to `left_out`."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        name = child.name.lower()
        if (name.startswith(("_", ".", "~")) and name != "__tests__") or name in _SYSTEM_FILES:
            continue
        is_for_people = child.suffix.lower() in _NOTE_SUFFIXES and not (child.is_dir() or _is_a_text_table(child))
        if not (name.endswith(_BACKUPS) or is_for_people):
            yield from files_in(child, left_out)
        elif name.partition(".")[0] != "readme":
            left_out.append(child)


def left_out_warnings(paths: Iterable[Path]) -> list[str]:
    """Returns the warnings for the files that `files_in` left out."""
    advice = {path: advice_for(path) for path in paths}
    warnings = list({path.parent: text for path, text in reversed(advice.items()) if text}.values())  # one to a folder
    if names := ", ".join(shown(path) for path in advice if not advice[path]):
        fix = "write tests in a .csv, .json or .yaml file; to silence this for another file, start its name with _"
        warnings.append(f"no probe is read from {names}: {fix}")
    return warnings


def _is_a_text_table(path: Path) -> bool:
    """Tells whether it is a table that Excel saved as "Unicode Text" or "Text (Tab delimited)"."""
    lines: list[str] = []
    if path.suffix.lower() == ".txt":
        with suppress(InputError):  # it is then named among the files that were left out
            lines = read_text(path).split("\n", 50)[:50]
    return any("\t" in line and "question" in map(key_under, line[:2000].split("\t")) for line in lines)


def read_entries(path: Path, problems: list[str]) -> list[ProbeEntry]:
    """Returns a file's probes. Raises InputError if reading cannot go on, and adds lesser problems to `problems`."""
    if not path.exists():
        raise InputError(f"{shown(path)}: no such file or folder")
    # Only a file that cannot load is taken for another tool's, as a tester's sheet may have the same headings.
    try:
        entries = _entries_of(path, problems)
    except InputError:
        _refuse_if_another_tools(path, problems)
        raise
    if problems or any(map(_has_an_unknown_key, entries)):
        _refuse_if_another_tools(path, problems)
    return entries


def _refuse_if_another_tools(path: Path, problems: list[str]) -> None:
    if advice := advice_for(path):
        problems.clear()
        raise InputError(advice) from None


def _has_an_unknown_key(entry: ProbeEntry) -> bool:
    names = entry.value if isinstance(entry.value, dict) else ()
    return any(folded(name) not in probe_keys() and not is_note(name) for name in map(str, names))


def _entries_of(path: Path, problems: list[str]) -> list[ProbeEntry]:
    if path.suffix.lower() in _OTHER_SPREADSHEETS:
        raise InputError(f"{shown(path)}: this kind of spreadsheet is not read; save it as .xlsx or as CSV")
    if not (read := _FORMATS.get(path.suffix.lower())):
        raise InputError(
            f"{shown(path)}: probe files are .json, .jsonl, .yaml, .csv, .tsv, .xlsx or .py; "
            "if this is not one, start its name with _"
        )
    if len(entries := list(islice(read(path, problems), MAX_PROBES + 1))) > MAX_PROBES:
        problems.clear()
        raise InputError(f"{shown(path)}: has more than the limit of {MAX_PROBES:,} questions; split it")
    return entries


def sheets_of_probes(sheets: dict[str, Sheet]) -> dict[str, Sheet]:
    """Returns those of a workbook's sheets that are to be read as probes, by their names."""
    for_people = {name for name in sheets if is_note(name) or folded(name) in _SHEETS_FOR_PEOPLE}
    read = {
        name
        for name, sheet in sheets.items()
        if (table.holds_probes if name in for_people else table.may_hold_probes)(sheet)
    }
    # Beside probes that were written for chatproof, a sheet with only "User Query" and "Topic" is rather a log.
    if not any(table.has_only_own_names(sheets[name]) for name in read):
        read |= {name for name in sheets.keys() - for_people if table.has_a_testers_header(sheets[name])}
    return {name: sheet for name, sheet in sheets.items() if name in read}


def _from_json(path: Path, problems: list[str]) -> Iterator[ProbeEntry]:
    text = read_text(path)
    is_lines = path.suffix.lower() in _JSON_LINES or _OBJECT_ON_EACH_LINE.match(text)
    for tree in parse_values(path, text, problems) if is_lines else [parse_json(path, bare(text))]:
        yield from json_and_yaml.entries_in(tree, problems)


def _from_yaml(path: Path, problems: list[str]) -> Iterator[ProbeEntry]:
    from chatproof.loading.parsers.yaml_file import parse_yaml  # here, as PyYAML is slow to import

    if not (documents := list(parse_yaml(path, read_text(path), problems))):
        fix = 'write a probe into it, as in "- question: ...", or remove it'
        raise InputError(f"{shown(path)}: the file is empty; {fix}")
    for tree in documents:
        yield from json_and_yaml.entries_in(tree, problems)


def _from_delimited(path: Path, problems: list[str]) -> Iterator[ProbeEntry]:
    if read_start(path, 4) == b"PK\x03\x04":
        raise InputError(f"{shown(path)}: is a workbook under another name; name it .xlsx")
    return table.entries_in(read_delimited(path, is_heading), problems)


def _from_workbook(path: Path, problems: list[str]) -> Iterator[ProbeEntry]:
    from chatproof.loading.parsers.workbook import read_workbook  # here, as openpyxl is slow to import

    if not (sheets := sheets_of_probes(read_workbook(path)).values()):
        raise InputError(f"{shown(path)}: no sheet has a row that names the columns, such as: id, question, must_have")
    for sheet in sheets:
        try:
            yield from table.entries_in(sheet, problems)
        except InputError as error:
            problems += (f"{text}. If the sheet holds no probes, start its name with _" for text in error.args)


# The reader of each format, by the ending of the file. It yields the probes, and adds to the list of problems.
_FORMATS: dict[str, Callable[[Path, list[str]], Iterator[ProbeEntry]]] = {
    **dict.fromkeys((".json", ".jsonc", *_JSON_LINES), _from_json),
    **dict.fromkeys((".yaml", ".yml"), _from_yaml),
    **dict.fromkeys((".csv", ".tsv", ".txt"), _from_delimited),
    **dict.fromkeys((".xlsx", ".xlsm"), _from_workbook),
    ".py": python_module.entries_in,
}
