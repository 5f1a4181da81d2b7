"""Add probes to a YAML file by editing its text."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from chatproof.console.probe_file.data import ProbeData
from chatproof.loading.files import decode, encode_like
from chatproof.loading.parsers.json_edit import margin_at
from chatproof.loading.probe_files.json_and_yaml import is_a_probe
from chatproof.loading.spelling import folded, is_note
from chatproof.reports.safe_text import visible

# Any other text gets quotes: without them, a comma or a # may be read in two ways.
_NEEDS_NO_QUOTES = re.compile(r"[^\W\d_][\w .?!/-]*")


@dataclass
class _Node:
    """A value, and where its text starts and ends. The parts of an object are its keys and values in turn."""

    event: Any
    start: int
    end: int
    parts: list["_Node"] = field(default_factory=list)

    @property
    def by_key(self) -> dict[str, "_Node"]:
        is_an_object = isinstance(self.event, yaml.MappingStartEvent)
        pairs = zip(self.parts[::2], self.parts[1::2], strict=True) if is_an_object else ()
        return {key.text: value for key, value in pairs}

    @property
    def text(self) -> str:
        return str(getattr(self.event, "value", ""))


class YamlEditor:
    """Edits the text of a YAML probe file, and leaves its comments and layout as they are."""

    def __init__(self, path: Path, content: bytes | None) -> None:
        self._path, self._original = path, content or b""
        self._text = decode(path, content).removesuffix("\n") + "\n" if content else ""

    def entries(self) -> dict[str, object]:
        """Return by id all that stands in each probe, comments included."""
        return {_id_of(one): "".join(self._text[one.start : self._end_of(one)].split()) for one, _ in self._probes()}

    def change(self, replaced: Sequence[ProbeData], added: Sequence[ProbeData]) -> None:
        by_id = {probe["id"]: probe for probe in replaced}
        for old, _ in reversed(self._probes()):
            if probe := by_id.get(_id_of(old)):
                new = _dumped(probe, self._column(old.start), in_brackets=old.event.flow_style).strip(" \n")
                self._text = self._text[: old.start] + new + self._text[self._end_of(old) :]
        if added:
            self._append(added)

    def content(self) -> bytes:
        text = self._text.replace("\n", "\r\n") if b"\r" in self._original else self._text
        return encode_like(self._path, self._original, text) if self._original else text.encode()

    def _append(self, added: Sequence[ProbeData]) -> None:
        lists = [holder for _, holder in self._probes() if holder and not holder.event.flow_style]
        if lists:
            margin = len(margin_at(self._text, self._text.rindex("-", 0, lists[-1].parts[0].start)))
            # A comment that is indented within the last probe stays with it.
            rest = re.compile(rf".*\n(?:\n* {{{margin + 1},}}#.*\n)*").match(self._text, lists[-1].end)
            assert rest, "the text ends with a line feed"
            before, after = self._text[: rest.end()], self._text[rest.end() :]
        else:
            # What is there is an empty list, which gives way, or has no list to go on with, and so another follows it.
            margin, before, after = 0, re.sub(r"(?m)^\[\s*\][ \t]*\n?", "", self._text), ""
            before += "---\n" * bool(re.search(r"(?m)^\s*[^\s#]", before))
        self._text = (before + "".join(f"\n{_dumped([probe], margin)}" for probe in added) + after).lstrip("\n")

    def _probes(self) -> list[tuple[_Node, _Node | None]]:
        """Return each probe, with the list that it is in."""
        events = yaml.parse(self._text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        documents = [self._node(event, events) for event in events if isinstance(event, yaml.NodeEvent)]
        return [found for root in documents for found in _probes_in(root)]

    def _node(self, event: Any, events: Iterator[Any]) -> _Node:
        node = _Node(event, event.start_mark.index, event.end_mark.index)
        if isinstance(event, yaml.CollectionStartEvent):
            while not isinstance(inner := next(events), yaml.CollectionEndEvent):
                node.parts.append(self._node(inner, events))
            # To the parser, a block goes on until the next one, over the comments between them.
            closing: Any = inner
            node.end = closing.end_mark.index if event.flow_style else node.parts[-1].end
        else:
            node.end = node.start + len(self._text[node.start : node.end].rstrip(" \n"))
        return node

    def _end_of(self, probe: _Node) -> int:
        return probe.end if probe.event.flow_style else self._text.index("\n", probe.end)

    def _column(self, position: int) -> int:
        return position - self._text.rfind("\n", 0, position) - 1


def _probes_in(node: _Node) -> Iterator[tuple[_Node, _Node | None]]:
    if isinstance(node.event, yaml.SequenceStartEvent):
        yield from ((item, node) for item in node.parts if is_a_probe(item.by_key))
    elif is_a_probe(node.by_key):
        yield node, None
    else:
        for key, part in node.by_key.items():
            yield from () if is_note(key) or is_a_probe(part.by_key) else _probes_in(part)


def _id_of(probe: _Node) -> str:
    return next((value.text for key, value in probe.by_key.items() if folded(key) == "id"), "")


class _Dumper(yaml.SafeDumper):
    """Writes as a person would: a list is indented under its key, and a text of several lines is a block."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True


def _text_node(dumper: _Dumper, text: str) -> yaml.Node:
    if visible(text) != text or ("\n" in text and text != text.strip()):
        style: str | None = '"'
    elif "\n" in text:
        style = "|"
    else:
        style = None if _NEEDS_NO_QUOTES.fullmatch(text) else '"' if "'" in text and "\\" not in text else "'"
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _list_node(dumper: _Dumper, items: list[object]) -> yaml.Node:
    is_short = all(isinstance(item, str) for item in items) and len(str(items)) < 60
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=is_short)


_Dumper.add_representer(str, _text_node)
_Dumper.add_representer(list, _list_node)


def _dumped(data: object, margin: int, *, in_brackets: bool = False) -> str:
    text = yaml.dump(
        data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize, default_flow_style=in_brackets
    )
    return re.sub(r"(?m)^(?=.)", " " * margin, text)
