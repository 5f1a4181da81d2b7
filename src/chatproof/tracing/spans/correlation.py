"""Tell which spans belong to a turn: by its traceparent, by that of its connection, or else by its question."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from chatproof.tracing.spans.genai import ancestors_of, kind_of, questions_in
from chatproof.tracing.spans.otlp import Span
from chatproof.tracing.spans.store import SpanStore

# How our ids begin, so that no turn takes another's trace for want of its own.
_OURS = "c4a79f00"
_CLOCK_SLACK_S = 1
_DISTINCT_LENGTH = 12
# Of a turn's time, what its own code may take between its steps.
_OVERHEAD_S = 0.1
_ALIKE = (
    "several traces of that time have this question, and none has its traceparent; have the backend pass that on, or "
    "put {marker} into the question"
)
_RUNNING = "a span's parent has not come, so the turn may not be over; export it, or raise chat.traces.delay"
_ALONE = "the span with the question has no parent, so the turn's others cannot be found; put one span around them all"
_IN_A_BATCH = "a trace that links to this turn's links to others too, so whose calls it has is not known"
_UNSPLIT = (
    "the turns share a trace, and their times do not fit its spans; set the backend's clock, or have it take each "
    "message's own traceparent"
)


def new_conversation_id() -> str:
    return _OURS + secrets.token_hex(12)


def trace_id_in(conversation: str, turn: int) -> str:
    """Turn 0 is the connection. The id of any turn can stand for its conversation."""
    return f"{conversation[:8]}{turn % 0x10000:04x}{conversation[12:]}"


def traceparent(trace_id: str) -> str:
    """It asks for the trace to be sampled."""
    return f"00-{trace_id}-{trace_id[-16:]}-01"


@dataclass(frozen=True)
class Asked:
    """Times are Unix times."""

    question: str
    trace_id: str
    began: float
    ended: float


@dataclass(frozen=True)
class Tie:
    """If it `is_unfinished`, the spans that would lift the doubt may be on their way."""

    spans: Sequence[Span] = ()
    doubt: str = ""
    is_unfinished: bool = False


def tie(store: SpanStore, turns: Sequence[Asked], index: int) -> Tie:
    trace_id = turns[index].trace_id
    connection_id = trace_id_in(trace_id, 0)
    if any(map(kind_of, (own := _with_linked(store, trace_id, connection_id)).spans)):
        # A span is exported when it ends, so its parent comes after it. A gateway's may go elsewhere for good.
        known = {"", trace_id[-16:], *(span.id for span in own.spans)}
        is_running = any(kind_of(span) and span.parent_id not in known for span in own.spans)
        return Tie(own.spans, _RUNNING, is_unfinished=True) if is_running else own
    if any(map(kind_of, (shared := _with_linked(store, connection_id)).spans)):
        return _share_of(shared, turns, index)
    asking = [_traces_asking(store, turn) for turn in turns]
    if len(asking[index]) != 1:
        return Tie(doubt=_ALIKE) if asking[index] else own
    found = _with_linked(store, min(asking[index]))
    if any(kind_of(span) and not span.parent_id for span in found.spans):
        return Tie(found.spans, _ALONE)
    sharers = [turn for turn, traces in zip(turns, asking, strict=True) if traces >= asking[index]]
    return _share_of(found, sharers, sharers.index(turns[index]))


def spans_around(spans: Sequence[Span]) -> list[Span]:
    """Returns the outermost spans around the models' calls. Each is exported after the steps within it."""
    by_id = {span.id: span for span in spans}
    return [outer for span in spans if kind_of(span) == "model" for outer in [*ancestors_of(span, by_id)][-1:]]


def has_room_for_more(spans: Sequence[Span]) -> bool:
    """Time in a turn that no step explains may be a call whose span another service has yet to export."""
    steps = sorted((span.start, span.end) for span in spans if kind_of(span))

    def unexplained_s(outer: Span) -> float:
        reached, gaps = outer.start, 0.0
        for start, end in [*steps, (outer.end, outer.end)]:
            gaps += max(min(start, outer.end) - reached, 0)
            reached = max(reached, end)
        return gaps

    return max(map(unexplained_s, spans_around(spans)), default=inf) > _OVERHEAD_S


def _with_linked(store: SpanStore, trace_id: str, connection_id: str = "") -> Tie:
    """A queue's worker, or a hub's method, starts a trace of its own and links it to the one that it came from."""
    family, doubt = [trace_id], ""
    for member in family:  # which grows
        for other in sorted(one for one in store.linking_to(member) if not (one in family or one.startswith(_OURS))):
            spans = store.trace(other)
            if not {linked for span in spans for linked in span.linked_traces} - {*family, other, connection_id}:
                family.append(other)
            elif any(map(kind_of, spans)):
                doubt = _IN_A_BATCH
    return Tie([span for one in family for span in store.trace(one)], doubt)


def _traces_asking(store: SpanStore, turn: Asked) -> set[str]:
    question = " ".join(turn.question.split())
    if not question:
        return set()

    def asks(span: Span) -> bool:
        texts = [" ".join(text.split()) for text in questions_in(span)]
        return question in texts or (len(question) >= _DISTINCT_LENGTH and any(question in text for text in texts))

    spans = store.spans_between(turn.began - _CLOCK_SLACK_S, turn.ended + _CLOCK_SLACK_S)
    traces = {span.trace_id for span in spans if not span.trace_id.startswith(_OURS) and asks(span)}
    return {one for one in traces if not _is_linked_to_ours(store.trace(one))}


def _is_linked_to_ours(spans: Sequence[Span]) -> bool:
    return any(linked.startswith(_OURS) for span in spans for linked in span.linked_traces)


def _share_of(shared: Tie, turns: Sequence[Asked], index: int) -> Tie:
    """By time. A span goes with the outermost one around it, so that clocks a little apart do not split a turn."""
    spans = shared.spans
    by_id = {span.id: span for span in spans}

    def turn_of(span: Span) -> int:
        around = [one for one in ancestors_of(span, by_id) if one.start <= span.start and span.end <= one.end]
        whole = [span, *(one for one in around if sum(one.start < turn.ended < one.end for turn in turns) < 2)][-1]
        return max(sum(turn.began <= (whole.start + whole.end) / 2 for turn in turns) - 1, 0)

    numbers = {span.id: turn_of(span) for span in spans}
    with_a_model = {numbers[span.id] for span in spans if kind_of(span) == "model"}
    if len(turns) > 1 and len(with_a_model) < sum(bool(turn.question) for turn in turns):
        return Tie(doubt=_UNSPLIT)
    return Tie([span for span in spans if numbers[span.id] == index], shared.doubt)
