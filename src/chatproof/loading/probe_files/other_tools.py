"""Read a file of another tool's tests, and tell whose it is. `chatproof import` converts what is recognised here."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from chatproof.errors import InputError
from chatproof.loading.files import read_text, shown
from chatproof.loading.parsers.csv_file import find_header, read_delimited
from chatproof.loading.parsers.json_lines import parse_values
from chatproof.loading.parsers.tree import KeyPath, Tree
from chatproof.loading.probe_files.table_layout import is_heading
from chatproof.loading.spelling import EVERYDAY_KEYS, folded
from chatproof.loading.validation import as_data
from chatproof.probe import Expectation

Tool = Literal["promptfoo", "Botium", "DeepEval", "Ragas"]

BOTIUM_TEXTS = (".convo.txt", ".pconvo.txt", ".utterances.txt", ".scriptingmemory.txt")
TABLES = (".csv", ".tsv")
DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".yaml", ".yml", *TABLES)
# A file of samples has one of the first names, and one of the second. They are folded.
_SAMPLES: list[tuple[Tool, str, str]] = [
    ("DeepEval", "input", "expectedoutput actualoutput context retrievalcontext expectedtools expectations"),
    ("DeepEval", "scenario", "expectedoutcome userdescription turns"),
    ("Ragas", "userinput", "reference response retrievedcontexts referencecontexts referencetoolcalls rubrics"),
    ("Ragas", "question", "groundtruth groundtruths contexts"),
    ("Botium", "conversationid", "sender"),
]
_SAMPLE_NAMES = {name for _, asking, others in _SAMPLES for name in (asking, *others.split())}
_OWN_CHECKS = set(map(folded, Expectation.model_fields.keys() - {"source", "source_file", *EVERYDAY_KEYS}))
_PROMPTFOO_COLUMNS = ("__expected", "__prefix", "__suffix", "__threshold", "__config:")
_PROMPTFOO_KEYS = {"prompts", "providers", "targets", "tests", "scenarios", "redteam"}
_WRAPPERS = ("goldens", "conversationalGoldens", "samples", "test_cases", "testCases", "data")


@dataclass(frozen=True)
class Document:
    """What a file holds, as plain data. A table is a list of objects, one for each row."""

    path: Path
    data: Any
    place: Callable[[KeyPath], str]
    problems: list[str]
    """The mistakes after which reading went on. The data lacks a part if there is one."""


def read_document(path: Path) -> Document:
    """Reads a JSON, JSON Lines, YAML, CSV or TSV file."""
    if path.suffix.lower() in TABLES:
        return _read_table(path)
    problems: list[str] = []
    if path.suffix.lower() in (".yaml", ".yml"):
        from chatproof.loading.parsers.yaml_file import parse_yaml  # here, as PyYAML is slow to import

        trees = list(parse_yaml(path, read_text(path), problems))
    else:
        trees = list(parse_values(path, read_text(path), problems))
    for tree in trees:
        tree.check_limits()
    if len(trees) == 1:
        return Document(path, as_data(trees[0].data), trees[0].place, problems)
    return _joined(path, trees, problems)


def tool_of(document: Document) -> Tool | None:
    """Returns the tool whose tests the document holds, or None."""
    data, names = document.data, _names(document.data)
    if document.path.name.lower().endswith((".convo.csv", ".pconvo.csv")):
        return "Botium"
    if not _OWN_CHECKS.isdisjoint(map(folded, names)):
        return None
    if isinstance(data, dict):
        if names & {"convos", "partialConvos", "scriptingMemory", "botium"} or isinstance(data.get("utterances"), dict):
            return "Botium"
        tests = _names(data.get("tests"))
        if "question" not in tests and ("defaultTest" in names or len(names & _PROMPTFOO_KEYS) > 1):
            return "promptfoo"
        names |= tests & {"vars", "assert"}
    if any(name.startswith(_PROMPTFOO_COLUMNS) for name in names):
        return "promptfoo" if document.path.suffix.lower() in TABLES else None
    if names & {"vars", "assert"} and "question" not in names and document.path.suffix.lower() not in TABLES:
        return "promptfoo"
    return _tool_with(_names(data[key] if (key := wrapper_key(data)) else data))


def wrapper_key(data: object) -> str | None:
    """Returns the key under which an object keeps its list of samples, or None."""
    return next((key for key in _WRAPPERS if isinstance(data, dict) and isinstance(data.get(key), list)), None)


def is_botium_text(path: Path) -> bool:
    return path.name.lower().endswith(BOTIUM_TEXTS)


def advice_for(path: Path) -> str | None:
    """Returns what to do with a file that does not load as probes, if it is another tool's."""
    if is_botium_text(path):
        return _advice(path, "Botium", path.parent)  # its conversations need the files beside them
    if path.suffix.lower() in DATA_SUFFIXES:
        with suppress(InputError):  # the loader has its own message for that
            tool = tool_of(document := read_document(path))
            # A tester's sheet may have the headings Input and Expected Output, and some other mistake.
            theirs = (name for name in _names(document.data) if _is_theirs(name))
            if tool and not (path.suffix.lower() in TABLES and tool != "Botium" and all(map(is_heading, theirs))):
                return _advice(path, tool, path)
    return None


def _advice(path: Path, tool: Tool, argument: Path) -> str:
    name = shown(argument)
    command = f'chatproof import "{name}"' if re.search(r"[^\w./\\:-]", name) else f"chatproof import {name}"
    return (
        f"{shown(path)}: holds tests for {tool}; convert them with `{command}`, "
        "and keep the originals outside the folder of probes"
    )


def _names(data: object) -> set[str]:
    """Returns the keys of an object, or of the objects in a list."""
    return {name for one in (data if isinstance(data, list) else [data]) if isinstance(one, dict) for name in one}


def _tool_with(names: Iterable[str]) -> Tool | None:
    found = set(map(folded, names))
    return next((tool for tool, asking, others in _SAMPLES if asking in found and found & set(others.split())), None)


def _is_theirs(name: str) -> bool:
    return folded(name) in _SAMPLE_NAMES or _name_of(name).startswith(_PROMPTFOO_COLUMNS)


def _name_of(heading: str) -> str:
    """Spells "__Expected" as promptfoo does, or its check would be lost."""
    return heading.strip().lower() if heading.lstrip().startswith("__") else heading.strip()


def _joined(path: Path, trees: list[Tree], problems: list[str]) -> Document:
    def place(keys: KeyPath) -> str:
        return trees[int(keys[0])].place(keys[1:]) if keys else shown(path)

    return Document(path, [as_data(tree.data) for tree in trees], place, problems)


def _read_table(path: Path) -> Document:
    # promptfoo's columns may have any name, so a single word hints at the delimiter too.
    sheet = read_delimited(path, lambda cell: 100 * _is_theirs(cell) or bool(re.fullmatch(r" ?\w+", cell)))
    if not sheet.rows:
        raise InputError(f"{sheet.place}: the file is empty; name one that holds tests")
    position = find_header([row.cells for row in sheet.rows], _is_theirs) or 0
    names = list(map(_name_of, sheet.rows[position].cells))
    is_known = _tool_with(names) or any(name.startswith(_PROMPTFOO_COLUMNS) for name in names)
    header, *rows = sheet.rows[position if is_known else 0 :]
    names = list(map(_name_of, header.cells))
    rows = [row for row in rows if row.cells != header.cells]  # tables that were joined repeat it
    problems = [
        f"{header.place_of(column)}: {name}: there are two such columns; rename one"
        for column, name in enumerate(names)
        if name and name in names[:column]
    ]
    problems += (
        f"{row.place_of(column)}: its column has no heading; put a cell that holds the delimiter in double quotes"
        for row in rows
        for column, cell in enumerate(row.cells)
        if column and cell.strip() and not header.cell(column).strip()  # pandas leaves the first one unnamed
    )
    data = [{name: row.cell(column) for column, name in enumerate(names) if name} for row in rows]
    return Document(path, data, lambda keys: rows[int(keys[0])].place if keys else sheet.place, problems)
