"""Parse YAML, and notice where it would silently read an unquoted text otherwise than it was meant.

The parser's events are read here, as a loader would turn `no` into false and 1.10 into 1.1, and follow any alias.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

import yaml

from chatproof.errors import InputError
from chatproof.loading.files import shown
from chatproof.loading.parsers.tree import MAX_DEPTH, TOO_DEEP, KeyPath, Tree, Unquoted
from chatproof.loading.spelling import folded, is_note
from chatproof.loading.validation import DETAIL_KEYS, ModelKey, probe_keys
from chatproof.model.fields import MARKER, TODO, Holds

_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STANDARD_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map")}
_QUOTE_IT = "put the whole text in single quotes"
_CAUSES = {
    "mapping values": f'a ": " inside a text, or a key that is indented too far; {_QUOTE_IT}, or align the key',
    "escape": "a backslash inside double quotes; use single quotes, in which it is only a backslash",
    "end of stream": "the file ends too early; close every quote",
    "cannot start any token": f"a tab, or a text that starts with @, % or `; indent with spaces, or {_QUOTE_IT}",
    "nesting depth": TOO_DEEP,
    "tab character": "a tab; indent with spaces",
}
# "Where is order #12?", "What # of seats?" and "Press # to go on", but not "Tell a joke # off topic".
_HASH = re.compile(r"[ \t]+#[0-9]| #[^\s#]")
_HASH_AS_A_WORD = re.compile(r" # (?:[0-9]|(?:of|to|key|sign|and|or|is)\b|[^\n]*\?[ \t]*$)", re.MULTILINE)
_THOUSANDS = re.compile(r",[0-9]{3}(?![0-9])")
_REST_OF_A_VALUE = re.compile(r",[0-9]|(?<=[a-z] [0-9]), [0-9]{4}\b|(?<=[a-z] [0-9]{2}), [0-9]{4}\b")
_CHARACTER_RANGES = re.compile(r"\^?(?:\w-\w)+")
# A program that writes YAML breaks only longer lines.
_SHORT_LINE = 60


def parse_yaml(path: Path, text: str, problems: list[str]) -> Iterator[Tree]:
    """Yields each document of the file. A mistake after which reading can go on is added to `problems`."""
    try:
        roots = list(_EventReader(path, text, problems).documents())
    except yaml.MarkedYAMLError as error:
        raise InputError(_explain(path, text, error)) from None
    except yaml.reader.ReaderError:
        line = text.count("\n", 0, min(found.start() for found in yaml.reader.Reader.NON_PRINTABLE.finditer(text))) + 1
        fix = r'write it as an escape in double quotes, such as "\x1b"'
        raise InputError(f"{shown(path)}:{line}: not valid YAML: a control character; {fix}") from None
    for root in roots:
        reused = frozenset(key for key, part in root.parts.items() if part.holds_reused)
        yield Tree(path, root.data, partial(_key_lines, root), root.line, reused)


@dataclass
class _Node:
    """A value with its line, and with its parts and their lines by key or position."""

    data: Any
    line: int
    parts: dict[Any, "_Node"] = field(default_factory=dict)
    lines: dict[Any, int] = field(default_factory=dict)
    is_reused: bool = False

    @property
    def holds_reused(self) -> bool:
        return self.is_reused or (bool(self.parts) and all(part.is_reused for part in self.parts.values()))


class _EventReader:
    def __init__(self, path: Path, text: str, problems: list[str]) -> None:
        self._path, self._text, self._problems = path, text, problems
        self._events: Iterator[Any] = yaml.parse(text, _PARSER)
        self._anchors: dict[str, _Node] = {}
        self._key = ""
        self._details: Any = None

    def documents(self) -> Iterator[_Node]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (root := self._node(event, 0, is_in_brackets=False)).data != "":
                yield root
        for name, node in self._anchors.items():
            if isinstance(node.data, Unquoted) and not node.is_reused:
                self._problems.append(f"{shown(self._path)}:{node.line}: YAML would drop &{name}; {_QUOTE_IT}")

    def _node(self, event: Any, depth: int, *, is_in_brackets: bool) -> _Node:
        if isinstance(event, yaml.AliasEvent):
            if not (node := self._anchors.get(name := str(event.anchor))):
                raise InputError(f"{self._place(event)}: no &{name} ends before this; if it is text, {_QUOTE_IT}")
            node.is_reused = True
            return node
        if event.tag and event.tag not in _STANDARD_TAGS:
            tag = event.tag.replace("tag:yaml.org,2002:", "!!")
            self._add_problem(event, f"{tag} is a YAML tag; remove it, or {_QUOTE_IT}")
        node = _Node(None, event.start_mark.line + 1)
        if not isinstance(event, yaml.ScalarEvent):
            self._fill_collection(node, event, depth + 1)
        elif event.style or (event.tag or "").endswith(":str"):
            node.data = event.value
        else:
            node.data = Unquoted(event.value)
            if misreading := _misreading(event, self._key, self._text, is_in_brackets=is_in_brackets):
                self._add_problem(event, misreading)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _fill_collection(self, node: _Node, start: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"{self._place(start)}: {TOO_DEEP}")
        members: list[tuple[Any, _Node]] = []
        are_details = start is self._details  # their names are no keys, and "comment" among them is no note
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            if isinstance(start, yaml.MappingStartEvent) and len(members) % 2 and not are_details:
                self._key = key if isinstance(key := members[-1][1].data, str) else ""
                self._details = event if folded(self._key) in DETAIL_KEYS else None
            members.append((event, self._node(event, depth, is_in_brackets=bool(start.flow_style))))
        if isinstance(start, yaml.SequenceStartEvent):
            node.parts = {index: part for index, (_, part) in enumerate(members)}
            node.lines = {index: event.start_mark.line + 1 for index, (event, _) in enumerate(members)}
            node.data = [part.data for _, part in members]
        else:
            self._fill_mapping(node, members)

    def _fill_mapping(self, node: _Node, members: list[tuple[Any, _Node]]) -> None:
        inherited: dict[str, _Node] = {}
        for (event, key), (_, value) in zip(members[::2], members[1::2], strict=True):
            if not isinstance(key.data, str):
                self._add_problem(event, f"a list or an object cannot be a key; {_QUOTE_IT}")
            elif key.data == "<<" and isinstance(key.data, Unquoted):
                bases = list(value.parts.values()) if isinstance(value.data, list) else [value]
                if not all(isinstance(base.data, dict) for base in bases):
                    self._add_problem(event, "<< takes the alias of an object, as in `<<: *name`")
                    continue
                for base in bases:
                    inherited = base.parts | inherited
            elif key.data in node.parts:
                self._add_problem(event, f'"{key.data}" is given twice; keep one, or start the next probe with "- "')
            else:
                node.parts[str(key.data)], node.lines[str(key.data)] = value, event.start_mark.line + 1
        node.parts = inherited | node.parts
        node.data = {key: part.data for key, part in node.parts.items()}
        if node.data in ({MARKER[1:-1]: ""}, {TODO[1:-1]: ""}):  # to YAML, a bare {marker} is an object
            node.data, node.parts = f"{{{next(iter(node.data))}}}", {}

    def _add_problem(self, event: Any, problem: str) -> None:
        self._problems.append(f"{self._place(event)}: {problem}")

    def _place(self, event: Any) -> str:
        return f"{shown(self._path)}:{event.start_mark.line + 1}"


def _key_lines(root: _Node) -> Iterator[tuple[KeyPath, int]]:
    """Yields the line of every key and list item, counted from the document's first line."""
    waiting: list[tuple[KeyPath, _Node]] = [((), root)]
    for keys, node in waiting:
        for key, part in node.parts.items():
            yield (*keys, key), node.lines.get(key, part.line) - root.line + 1
            waiting.append(((*keys, key), part))


def _explain(path: Path, text: str, error: yaml.MarkedYAMLError) -> str:
    problem = error.problem or ""
    is_unclosed = "end of stream" in problem or "simple key" in (error.context or "")
    mark = error.context_mark if is_unclosed else error.problem_mark
    fix = f"align it with the lines around it; if a text starts with a quote or one of {{[*&!|>, {_QUOTE_IT}"
    cause = next((cause for sign, cause in _CAUSES.items() if sign in problem), f"{problem}; {fix}")
    if mark and (sign := re.search(r"^```|^\s*\xa0|:\xa0", "".join(text.split("\n")[mark.line :][:1]))):
        cause = "a Markdown code fence; remove that line" if "`" in sign[0] else "a no-break space; type a plain one"
    return f"{shown(path)}:{f'{mark.line + 1}:{mark.column + 1}' if mark else 1}: not valid YAML: {cause}"


def _misreading(event: Any, key_above: str, text: str, *, is_in_brackets: bool) -> str | None:
    """Returns how YAML would misread this unquoted value in the file's text, or None."""
    if is_note(key_above):
        return None
    value, name, start, end = event.value, folded(key_above), event.start_mark.index, event.end_mark.index
    key = probe_keys().get(name) or ModelKey(name)
    is_free = Literal not in key.generics and not key.takes_only(bool, int, float)
    # The prefixes also cover a JSON Schema's own keys, such as maxLength.
    is_text = is_free and name not in ("id", "tags") and not name.startswith(("max", "min"))
    goes_on = Holds.SENTENCES in key.holds and not value.endswith(("?", ".", "!")) and _HASH_AS_A_WORD.match(text, end)
    if is_text and (goes_on or _HASH.match(text, end)):
        return "YAML would cut the text at #; put the text in quotes, and any comment after them"
    rest = _REST_OF_A_VALUE if Holds.TERMS in key.holds else _THOUSANDS
    if is_in_brackets and value[-1:].isdigit() and rest.match(text, end):
        return "YAML would split this at its comma; put each item of the list in quotes"
    if name.endswith("patterns") and is_in_brackets and _CHARACTER_RANGES.fullmatch(value):
        return "YAML would take these brackets for a list; put the pattern in single quotes"
    if Holds.TERMS not in key.holds:
        return None
    if value.startswith(("“", "„", "‘")):
        return "to YAML, typographic quotes are a part of the term; use straight ones"
    if is_in_brackets and re.search(r"; | \| ", value):
        return "may be one term or several; put commas between terms, or the one term in quotes"
    if (line_end := text.find("\n", start, end)) >= 0 and line_end - text.rfind("\n", 0, start) < _SHORT_LINE:
        return 'YAML would join these lines into one term; start each with "- ", one below the other'
    return None
