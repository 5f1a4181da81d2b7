"""Keep the spans that have come so far, from the receiver or from a file of OTLP/JSON."""

import codecs
import json
import re
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from chatproof.tracing.spans.genai import kind_of
from chatproof.tracing.spans.otlp import Span, spans_in

# In bytes, roughly. A busy backend sends its visitors' spans too.
_MOST_KEPT = 256 * 2**20
_SPAN_SIZE = 600
# The key under which the receiver reports a lost batch, in the file that it writes for pytest-xdist's workers.
LOSS_KEY = "chatproofTrouble"
MOST_BYTES = 64 * 2**20
_CHUNK = 8 * 2**20
# So many of the last bytes read are kept, to notice a file that was written anew.
_BOOKMARK = 256
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff\0]*")
_NEXT_REQUEST = re.compile(r'\n\ufeff?(?=\{\s*"(?:resource|chatproof))')


class SpanStore:
    """Holds spans by their trace, for several threads. When it is full, the oldest traces go."""

    def __init__(self) -> None:
        self.source = ""
        """Where the spans come from, for messages."""
        self.count = 0
        self.has_had_a_late_call = False
        """Whether a tool's span came after its turn had been judged, which shows that the delay is too short."""
        self.judged: set[str] = set()
        """The trace ids of the turns that have been judged."""
        self._kept: set[str] = set()
        self._traces: OrderedDict[str, dict[str, Span]] = OrderedDict()
        self._linking: dict[str, set[str]] = defaultdict(set)
        self._size = 0
        self._last_loss: tuple[float, str] = (0, "")
        self._lock = threading.Lock()

    def add(self, spans: Iterable[Span]) -> None:
        with self._lock:
            for span in spans:
                trace = self._traces.setdefault(span.trace_id, {})
                if span.id not in trace:  # an exporter sends a batch again if it missed the answer
                    trace[span.id] = span
                    if not self.judged.isdisjoint([span.trace_id, *span.linked_traces]) and kind_of(span) == "tool":
                        self.has_had_a_late_call = True
                    self._size, self.count = self._size + _size_of(span), self.count + 1
                    for linked in span.linked_traces:
                        self._linking[linked].add(span.trace_id)
                        if linked in self._kept:
                            self._kept.add(span.trace_id)
            while self._size > _MOST_KEPT:
                if not (trace_id := next((one for one in self._traces if one not in self._kept), None)):
                    break
                trace = self._traces.pop(trace_id)
                self._size -= sum(map(_size_of, trace.values()))
                for linked in {linked for span in trace.values() for linked in span.linked_traces}:
                    self._linking[linked].discard(trace_id)
                    if not self._linking[linked]:
                        del self._linking[linked]

    def keep(self, trace_ids: Iterable[str]) -> None:
        """Keeps these traces when the store is full, and those that link to them from now on."""
        with self._lock:
            self._kept.update(trace_ids)

    def note_loss(self, loss: str) -> None:
        """Notes why some spans were lost, so that no turn of that time is taken as complete."""
        self._last_loss = time.time(), loss

    def loss_since(self, moment: float) -> str:
        """Returns why spans were lost since that Unix time, or "" if none were."""
        at, loss = self._last_loss
        return loss if at >= moment else ""

    def trace(self, trace_id: str) -> list[Span]:
        with self._lock:
            return list(self._traces.get(trace_id, {}).values())

    def linking_to(self, trace_id: str) -> set[str]:
        with self._lock:
            return self._linking.get(trace_id, set()) - {trace_id}

    def spans_between(self, start: float, end: float) -> list[Span]:
        """Returns the spans that began between these times."""
        with self._lock:
            return [span for trace in self._traces.values() for span in trace.values() if start <= span.start <= end]

    def refresh(self) -> None:
        """Fetches new spans, in a subclass that has to fetch them."""


class ExportFile(SpanStore):
    """Follows a file of OTLP/JSON, such as a collector's file exporter writes.

    With `is_live`, what the file has so far is passed over, and its last value may be half written.
    """

    def __init__(self, path: Path, source: str, *, is_live: bool) -> None:
        super().__init__()
        self.source = source
        self._path, self._is_live = path, is_live
        self._reading = threading.Lock()
        self._start_over()
        if is_live:
            with suppress(OSError), path.open("rb") as file:
                file.seek(max(file.seek(0, 2) - _BOOKMARK, 0))
                if (end := file.read()).endswith(b"}\n"):  # or else it is in the midst of a line
                    self._offset, self._bookmark = file.tell(), end

    def refresh(self) -> None:
        try:
            with self._reading, suppress(FileNotFoundError), self._path.open("rb") as file:  # it may be yet to come
                self._read(file)
        except OSError as error:
            self.note_loss(f"{self._path.name} cannot be read: {error.strerror}")

    def _start_over(self) -> None:
        self._offset, self._bookmark, self._rest = 0, b"", ""
        self._decoder: codecs.IncrementalDecoder | None = None

    def _read(self, file: BinaryIO) -> None:
        file.seek(self._offset - len(self._bookmark))
        if file.read(len(self._bookmark)) != self._bookmark:
            self.note_loss(f"{self._path.name} was rotated or written anew during the turn, so spans may be lost")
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
        """Stores the spans of each whole JSON value, and returns the text that is not whole yet."""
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
            try:
                if isinstance(value, dict) and LOSS_KEY in value:
                    self.note_loss(str(value[LOSS_KEY]))
                else:
                    self.add(spans_in(value))
            except ValueError as error:
                self._note(str(error))
        return text[at:]

    def _note(self, cause: str) -> None:
        self.note_loss(f"some of {self._path.name} cannot be read: {cause}; export OTLP/JSON")


def _size_of(span: Span) -> int:
    return _SPAN_SIZE + len(str(span.attributes))
