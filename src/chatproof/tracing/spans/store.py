"""The spans that have come so far."""

import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Iterable

from chatproof.tracing.spans.genai import kind_of
from chatproof.tracing.spans.otlp import Span

# About as many bytes. A busy backend sends its visitors' spans too.
_MOST_KEPT = 256 * 2**20
_SPAN_SIZE = 600


class SpanStore:
    """Filled from one thread and read from others. When it is full, the oldest traces go."""

    def __init__(self) -> None:
        self.source = ""
        """Where they come from, in words."""
        self.count = 0
        self.has_had_a_late_call = False
        """A tool's span came after its turn had been judged."""
        self._judged: set[str] = set()
        self._kept: set[str] = set()
        self._traces: OrderedDict[str, dict[str, Span]] = OrderedDict()
        self._linking: dict[str, set[str]] = defaultdict(set)
        self._size = 0
        self._trouble: tuple[float, str] = (0, "")
        self._lock = threading.Lock()

    def add(self, spans: Iterable[Span]) -> None:
        with self._lock:
            for span in spans:
                trace = self._traces.setdefault(span.trace_id, {})
                if span.id not in trace:  # an exporter sends a batch again if it missed the answer
                    trace[span.id] = span
                    if not self._judged.isdisjoint([span.trace_id, *span.linked_traces]) and kind_of(span) == "tool":
                        self.has_had_a_late_call = True
                    self._size, self.count = self._size + _size_of(span), self.count + 1
                    for linked in span.linked_traces:
                        self._linking[linked].add(span.trace_id)
                        if linked in self._kept:
                            self._kept.add(span.trace_id)
            while self._size > _MOST_KEPT and (trace_id := self._oldest_unneeded()):
                trace = self._traces.pop(trace_id)
                self._size -= sum(map(_size_of, trace.values()))
                for linked in {linked for span in trace.values() for linked in span.linked_traces}:
                    self._linking[linked].discard(trace_id)
                    if not self._linking[linked]:
                        del self._linking[linked]

    def keep(self, trace_ids: Iterable[str]) -> None:
        """These traces stay when it is full, and so do those that link to them from now on."""
        with self._lock:
            self._kept.update(trace_ids)

    def note_judged(self, trace_id: str) -> None:
        with self._lock:
            self._judged.add(trace_id)

    def note_trouble(self, trouble: str) -> None:
        """Some spans were lost."""
        self._trouble = time.time(), trouble

    def trouble_since(self, moment: float) -> str:
        at, trouble = self._trouble
        return trouble if at >= moment else ""

    def trace(self, trace_id: str) -> list[Span]:
        with self._lock:
            return list(self._traces.get(trace_id, {}).values())

    def linking_to(self, trace_id: str) -> set[str]:
        with self._lock:
            return self._linking.get(trace_id, set()) - {trace_id}

    def spans_between(self, start: float, end: float) -> list[Span]:
        """Those that began then."""
        with self._lock:
            return [span for trace in self._traces.values() for span in trace.values() if start <= span.start <= end]

    def refresh(self) -> None:
        """For a store that has to fetch its spans."""

    def _oldest_unneeded(self) -> str | None:
        return next((trace_id for trace_id in self._traces if trace_id not in self._kept), None)


def _size_of(span: Span) -> int:
    return _SPAN_SIZE + len(str(span.attributes))
