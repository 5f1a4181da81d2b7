"""Add probes to a JSON file by editing its text."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import indent

from chatproof.console.probe_file.data import ProbeData
from chatproof.errors import InputError
from chatproof.loading.files import decode, shown
from chatproof.loading.parsers.json_edit import encode_json, margin_at
from chatproof.loading.parsers.json_file import TOKEN, bare
from chatproof.loading.probe_files.json_and_yaml import is_a_probe
from chatproof.reports.safe_text import as_json


class JsonEditor:
    """Edits the text of a JSON probe file, and leaves its comments and layout as they are."""

    def __init__(self, path: Path, content: bytes | None) -> None:
        self._path, self._original = path, content or b"[\n]\n"
        self._text = decode(path, self._original)

    def entries(self) -> dict[str, object]:
        """Return by id all that stands in each probe, comments included."""
        return {name: "".join(self._text[start:end].split()) for name, start, end in self._find_probes()[0]}

    def change(self, replaced: Sequence[ProbeData], added: Sequence[ProbeData]) -> None:
        items, close = self._find_probes()
        text, by_id = self._text, {probe["id"]: probe for probe in replaced}
        margin = margin_at(text, items[-1][1]) if items else "  "
        if added:
            last = items[-1][2] if items else len(text[:close].rstrip())
            between = text[last:close].rstrip()  # comments, and perhaps a trailing comma
            comma = "," * (bool(items) and "," not in bare(between + "\n0"))
            new = ",\n".join(indent(as_json(probe, indent=2), margin) for probe in added)
            text = f"{text[:last]}{comma}{between}\n{new}\n{margin_at(text, close)}{text[close:]}"
        for name, start, end in reversed(items):
            if name in by_id:
                text = text[:start] + indent(as_json(by_id[name], indent=2), margin).lstrip() + text[end:]
        self._text = text

    def content(self) -> bytes:
        return encode_json(self._path, self._original, self._text)

    def _find_probes(self) -> tuple[list[tuple[str, int, int]], int]:
        """Return the id, start and end of each probe, and where their list closes. It may be inside an object."""
        plain, position, empty = bare(self._text), 0, []
        while token := TOKEN.search(plain, position):
            position = token.end()
            if token[0] == "[":
                values, position = json.JSONDecoder().raw_decode(plain, token.start())
                if any(map(is_a_probe, values)):
                    return list(_items(plain, token.end())), position - 1
                empty += [] if values else [position - 1]
        if empty:
            return [], empty[0]
        raise InputError(f"{shown(self._path)}: has no list to add probes to; put its probe in [ ]")


def _items(plain: str, position: int) -> Iterator[tuple[str, int, int]]:
    while (token := TOKEN.search(plain, position)) and token[0] != "]":
        position = token.end()
        if token[0] == "{":
            value, position = json.JSONDecoder().raw_decode(plain, token.start())
            yield str(value.get("id")), token.start(), position
