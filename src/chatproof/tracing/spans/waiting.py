"""Set up where a run gets the backend's spans, and wait for those of a turn."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.config import Suite
from chatproof.loading.files import read_start, shown
from chatproof.model.result import TurnResult
from chatproof.model.run import Run
from chatproof.model.settings import Settings
from chatproof.model.trace import Trace
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.tracing.spans.correlation import SentTurn, TurnSpans, has_unexplained_time, spans_around, spans_of_turn
from chatproof.tracing.spans.genai import trace_of
from chatproof.tracing.spans.store import ExportFile, SpanStore
from chatproof.web_server import serving

NOT_AWAITED = "the run did not wait for the spans of this turn; run the probe again"
_SPOOL = "spans.jsonl"
_POLL_S = 0.25
# The wait beyond chat.traces.delay for spans that are plainly on their way.
_GRACE_S = 5
_TOO_LATE = "a tool's span of another turn came too late to be checked, and so may this turn's; raise chat.traces.delay"
_NO_END = "nothing shows that all spans have come; export one around the turn, and gen_ai.response.finish_reasons"


def goes_only_to_its_own_server(settings: Settings) -> bool:
    """Tells whether no spans can come: only the run's own webServer learns of a port that is chosen anew."""
    traces = settings.chat.traces
    return traces is not None and traces.port == 0 and not settings.web_server


@contextmanager
def serving_with_spans(suite: Suite, shared: Path | None = None) -> Iterator[SpanStore | None]:
    """Starts the receiver, and then webServer, which is told of it. `shared` is pytest-xdist's common folder."""
    traces, servers = suite.settings.chat.traces, suite.settings.web_server
    if not traces or traces.file or goes_only_to_its_own_server(suite.settings):
        spans = spans_of_a_worker(suite, None)
        with serving(servers, suite.root):
            yield spans
        return
    from chatproof.tracing.spans.receiver import receiving  # only this needs a web server's library

    store = SpanStore()
    with receiving(traces.host, traces.port, store, shared and shared / _SPOOL) as store.source:
        told = {
            "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": store.source,
            "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL": "http/protobuf",
            "OTEL_BSP_SCHEDULE_DELAY": "100",
        }
        with serving([one.model_copy(update={"env": told | one.env}) for one in servers], suite.root):
            yield spans_of_a_worker(suite, shared) or store


def spans_of_a_worker(suite: Suite, shared: Path | None) -> SpanStore | None:
    """Returns a store that follows the configured file, or the one that the receiver writes for the workers."""
    traces = suite.settings.chat.traces
    if traces and traces.file:
        return ExportFile(suite.root / traces.file, traces.file, is_live=True)
    if traces and shared and not goes_only_to_its_own_server(suite.settings):
        return ExportFile(shared / _SPOOL, f"port {traces.port}" if traces.port else "its port", is_live=True)
    return None


def await_trace(
    store: SpanStore,
    turns: Sequence[SentTurn],
    index: int,
    delay_s: float,
    *,
    is_needed: bool,
    must_be_whole: bool = False,
) -> Trace:
    """Returns a turn's trace after the whole delay, as any span may show a call that is forbidden or that failed.

    One that `is_needed` decides a check, and is worth a longer wait even if nothing has come. One that `must_be_whole`
    is to prove that a call was not made.
    """
    deadline = turns[index].ended + delay_s
    time.sleep(max(deadline - time.time(), 0))
    while True:
        store.refresh()
        found = spans_of_turn(store, turns, index)
        trace = _as_trace(store, found, turns[index])
        is_due = (
            found.is_unfinished
            or (not trace.model_calls and (is_needed or found.spans))
            or (is_needed and trace.asked_in_vain)
            or (must_be_whole and has_unexplained_time(found.spans))
        )
        if not is_due or time.time() >= deadline + _GRACE_S:
            break
        time.sleep(_POLL_S)
    store.judged.add(turns[index].trace_id)
    if must_be_whole and store.has_had_a_late_call:
        trace.doubt = trace.doubt or _TOO_LATE
    if must_be_whole and not (spans_around(found.spans) or all(call.finish_reasons for call in trace.model_calls)):
        trace.doubt = trace.doubt or _NO_END
    return trace


def take_exported_spans(run: Run, path: Path, secrets: Secrets) -> None:
    """Gives each recorded turn its trace from the file, if that has one. Raises InputError."""
    read_start(path, 1)
    store = ExportFile(path, shown(path), is_live=False)
    store.refresh()
    if loss := store.loss_since(0) or ("" if store.count else "it has no spans; export OTLP/JSON"):
        raise InputError(f"--spans {shown(path)}: {loss}")
    for attempt in (attempt for result in run.probes for attempt in result.samples):
        asked = list(map(_as_sent_turn, attempt.turns))
        for index, turn in enumerate(attempt.turns):
            trace = _as_trace(store, spans_of_turn(store, asked, index), asked[index])
            note_secrets_in(trace, secrets)
            turn.trace = _joined(turn.trace or Trace(), trace)


def note_secrets_in(trace: Trace, secrets: Secrets) -> None:
    """Notes the secrets in the parts of a trace that are stored, so that they are redacted."""
    secrets.add_seen(credentials.in_remarks(trace.model_dump(exclude={"id", "doubt"})))


def _joined(recorded: Trace, exported: Trace) -> Trace:
    """Joins an exported trace with the recorded one. What the run saw stays, as a file may be of one service alone."""
    if exported.doubt and not recorded.is_empty:
        return recorded
    unmatched = Counter((call.tool, bool(call.error)) for call in recorded.tool_calls)
    unmatched -= Counter((call.tool, bool(call.error)) for call in exported.tool_calls)
    lost = [call for call in recorded.tool_calls if unmatched[call.tool, bool(call.error)]]
    kept = {"tool_calls": [*lost, *exported.tool_calls], "retrievals": exported.retrievals or recorded.retrievals}
    return exported.model_copy(update=kept)


def _as_sent_turn(turn: TurnResult) -> SentTurn:
    began = turn.started_at.timestamp()
    return SentTurn(turn.reply.sent, turn.trace.id if turn.trace else "", began, began + (turn.reply.total_s or 0))


def _as_trace(store: SpanStore, found: TurnSpans, turn: SentTurn) -> Trace:
    trace = trace_of(found.spans)
    # Every turn calls a model, so without that the spans are incomplete.
    doubt = store.loss_since(turn.began) or found.doubt or ("" if trace.model_calls else _why_none(store, found))
    return trace.model_copy(update={"id": turn.trace_id, "doubt": doubt})


def _why_none(store: SpanStore, found: TurnSpans) -> str:
    if found.spans:
        return 'no span of this turn is a model call; export those, with gen_ai.operation.name "chat"'
    if store.count:
        return "spans came, but none of this turn; have the backend pass traceparent on, or raise chat.traces.delay"
    return f"no spans came to {store.source}; have the backend export there, or raise chat.traces.delay"
