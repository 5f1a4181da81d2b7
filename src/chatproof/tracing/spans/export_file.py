"""Follow a file of OTLP/JSON, such as a collector's file exporter writes."""

import codecs
import json
import re
import threading
from pathlib import Path
from typing import BinaryIO

from chatproof.tracing.spans.otlp import spans_in
from chatproof.tracing.spans.store import SpanStore

# For the file that the receiver writes for the workers of pytest-xdist.
TROUBLE = "chatproofTrouble"
MOST_BYTES = 64 * 2**20
_CHUNK = 8 * 2**20
_BOOKMARK = 256
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff\0]*")
_NEXT_REQUEST = re.compile(r'\n\ufeff?(?=\{\s*"(?:resource|chatproof))')


class ExportFile(SpanStore):
    """With `is_live`, what the file has so far is passed over, and its last value may be half written."""

    def __init__(self, path: Path, source: str, *, is_live: bool) -> None:
        super().__init__()
        self.source = source
        self._path, self._is_live = path, is_live
        self._reading = threading.Lock()
        self._start_over()
        if is_live:
            self._skip_what_is_there()

    def refresh(self) -> None:
        with self._reading:
            try:
                with self._path.open("rb") as file:
                    self._read(file)
            except FileNotFoundError:  # the collector has yet to write it
                pass
            except OSError as error:
                self.note_trouble(f"{self._path.name} cannot be read: {error.strerror}")

    def _start_over(self) -> None:
        self._offset, self._bookmark, self._rest = 0, b"", ""
        self._decoder: codecs.IncrementalDecoder | None = None

    def _skip_what_is_there(self) -> None:
        try:
            with self._path.open("rb") as file:
                file.seek(max(file.seek(0, 2) - _BOOKMARK, 0))
                if (end := file.read()).endswith(b"}\n"):  # or else it is in the midst of a line
                    self._offset, self._bookmark = file.tell(), end
        except OSError:
            return

    def _read(self, file: BinaryIO) -> None:
        file.seek(self._offset - len(self._bookmark))
        if file.read(len(self._bookmark)) != self._bookmark:
            self.note_trouble(f"{self._path.name} was rotated or written anew during the turn, so spans may be lost")
            self._start_over()
            file.seek(0)
        while chunk := file.read(_CHUNK):
            self._decoder = self._decoder or codecs.getincrementaldecoder(json.detect_encoding(chunk))("replace")
            self._offset, self._bookmark = file.tell(), (self._bookmark + chunk)[-_BOOKMARK:]
            self._rest = self._take_values(self._rest + self._decoder.decode(chunk))
            if len(self._rest) > MOST_BYTES:
                self._rest = ""
                self._note(f"it is no JSON, or a value is larger than {MOST_BYTES // 2**20} MB")
        if self._rest and not (self._is_live and self._rest.startswith("{")):
            self._rest = ""
            self._note("it is no JSON, or it breaks off")

    def _take_values(self, text: str) -> str:
        """Returns what is not whole yet."""
        at = 0
        while (gap := _BETWEEN_VALUES.match(text, at)) and (at := gap.end()) < len(text):
            try:
                value, at = json.JSONDecoder().raw_decode(text, at)
            except (ValueError, RecursionError):
                if not (following := _NEXT_REQUEST.search(text, at)):
                    break
                at = following.end()
                self._note("a line is no JSON")
                continue
            self._take(value)
        return text[at:]

    def _take(self, value: object) -> None:
        if isinstance(value, dict) and TROUBLE in value:
            return self.note_trouble(str(value[TROUBLE]))
        try:
            self.add(spans_in(value))
        except ValueError as error:
            self._note(str(error))

    def _note(self, cause: str) -> None:
        self.note_trouble(f"some of {self._path.name} cannot be read: {cause}; export OTLP/JSON")
