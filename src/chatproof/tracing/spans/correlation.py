"""Tell which spans belong to a turn: by its traceparent, by that of its connection, or else by its question."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from chatproof.tracing.spans.genai import ancestors_of, kind_of, questions_in
from chatproof.tracing.spans.otlp import Span
from chatproof.tracing.spans.store import SpanStore

# How our ids begin, so that no turn takes another's trace for want of its own.
_OUR_PREFIX = "c4a79f00"
_CLOCK_SLACK_S = 1
# A shorter question may stand within another's prompt by chance.
_DISTINCT_LENGTH = 12
# The time that the backend's own code may take between a turn's steps.
_OVERHEAD_S = 0.1
_SAME_QUESTION = (
    "several traces of that time have this question, and none has its traceparent; have the backend pass that on, or "
    "put {marker} into the question"
)
_PARENT_MISSING = "a span's parent has not come, so the turn may not be over; export it, or raise chat.traces.delay"
_NO_PARENT = (
    "the span with the question has no parent, so the turn's others cannot be found; put one span around them all"
)
_IN_A_BATCH = "a trace that links to this turn's links to others too, so whose calls it has is not known"
_TIMES_DO_NOT_FIT = (
    "the turns share a trace, and their times do not fit its spans; set the backend's clock, or have it take each "
    "message's own traceparent"
)


def new_conversation_id() -> str:
    return _OUR_PREFIX + secrets.token_hex(12)


def trace_id_in(conversation: str, turn: int) -> str:
    """Returns the trace id of a conversation's turn, given that of any of its turns. Turn 0 is the connection."""
    return f"{conversation[:8]}{turn % 0x10000:04x}{conversation[12:]}"


def traceparent(trace_id: str) -> str:
    """Returns the W3C header for a trace id, with the flag that asks the backend to sample it."""
    return f"00-{trace_id}-{trace_id[-16:]}-01"


@dataclass(frozen=True)
class SentTurn:
    """A question that was sent, with its trace id and its Unix times."""

    question: str
    trace_id: str
    began: float
    ended: float


@dataclass(frozen=True)
class TurnSpans:
    """The spans of one turn, and any doubt that they are all. If it `is_unfinished`, the rest may be on their way."""

    spans: Sequence[Span] = ()
    doubt: str = ""
    is_unfinished: bool = False


def spans_of_turn(store: SpanStore, turns: Sequence[SentTurn], index: int) -> TurnSpans:
    """Finds the spans of one of a conversation's turns, by the first of the three ways that gives GenAI spans."""
    trace_id = turns[index].trace_id
    connection_id = trace_id_in(trace_id, 0)
    if any(map(kind_of, (own := _with_linked(store, trace_id, connection_id)).spans)):
        # A span is exported when it ends, so its parent comes after it. A gateway's may go elsewhere for good.
        known = {"", trace_id[-16:], *(span.id for span in own.spans)}
        is_running = any(kind_of(span) and span.parent_id not in known for span in own.spans)
        return TurnSpans(own.spans, _PARENT_MISSING, is_unfinished=True) if is_running else own
    if any(map(kind_of, (shared := _with_linked(store, connection_id)).spans)):
        return _split_by_time(shared, turns, index)
    asking = [_traces_asking(store, turn) for turn in turns]
    if len(asking[index]) != 1:
        return TurnSpans(doubt=_SAME_QUESTION) if asking[index] else own
    found = _with_linked(store, min(asking[index]))
    if any(kind_of(span) and not span.parent_id for span in found.spans):
        return TurnSpans(found.spans, _NO_PARENT)
    sharers = [turn for turn, traces in zip(turns, asking, strict=True) if traces >= asking[index]]
    return _split_by_time(found, sharers, sharers.index(turns[index]))


def spans_around(spans: Sequence[Span]) -> list[Span]:
    """Returns the outermost spans around the models' calls. Each is exported after the steps within it."""
    by_id = {span.id: span for span in spans}
    return [outer for span in spans if kind_of(span) == "model" for outer in [*ancestors_of(span, by_id)][-1:]]


def has_unexplained_time(spans: Sequence[Span]) -> bool:
    """Tells whether a turn has time that no step explains, which may be a call whose span is yet to be exported."""
    steps = sorted((span.start, span.end) for span in spans if kind_of(span))

    def unexplained_s(outer: Span) -> float:
        reached, gaps = outer.start, 0.0
        for start, end in [*steps, (outer.end, outer.end)]:
            gaps += max(min(start, outer.end) - reached, 0)
            reached = max(reached, end)
        return gaps

    return max(map(unexplained_s, spans_around(spans)), default=inf) > _OVERHEAD_S


def _with_linked(store: SpanStore, trace_id: str, connection_id: str = "") -> TurnSpans:
    """Returns a trace with those that link to it: a queue's worker or a hub's method starts a trace of its own."""
    family, doubt = [trace_id], ""
    for member in family:  # which grows
        others = store.linking_to(member).difference(family)
        for other in sorted(one for one in others if not one.startswith(_OUR_PREFIX)):
            spans = store.trace(other)
            if not {linked for span in spans for linked in span.linked_traces} - {*family, other, connection_id}:
                family.append(other)
            elif any(map(kind_of, spans)):
                doubt = _IN_A_BATCH
    return TurnSpans([span for one in family for span in store.trace(one)], doubt)


def _traces_asking(store: SpanStore, turn: SentTurn) -> set[str]:
    """Returns the ids of the traces of that time which have the turn's question, and no traceparent of ours."""
    question = " ".join(turn.question.split())
    if not question:
        return set()

    def asks(span: Span) -> bool:
        texts = [" ".join(text.split()) for text in questions_in(span)]
        return question in texts or (len(question) >= _DISTINCT_LENGTH and any(question in text for text in texts))

    spans = store.spans_between(turn.began - _CLOCK_SLACK_S, turn.ended + _CLOCK_SLACK_S)
    traces = {span.trace_id for span in spans if not span.trace_id.startswith(_OUR_PREFIX) and asks(span)}
    links = [(one, linked) for one in traces for span in store.trace(one) for linked in span.linked_traces]
    return traces - {one for one, linked in links if linked.startswith(_OUR_PREFIX)}


def _split_by_time(shared: TurnSpans, turns: Sequence[SentTurn], index: int) -> TurnSpans:
    """Returns one turn's share of a trace that several turns share.

    A span goes with the outermost one around it, so that clocks a little apart do not split a turn.
    """
    spans = shared.spans
    by_id = {span.id: span for span in spans}

    def turn_of(span: Span) -> int:
        around = [one for one in ancestors_of(span, by_id) if one.start <= span.start and span.end <= one.end]
        whole = [span, *(one for one in around if sum(one.start < turn.ended < one.end for turn in turns) < 2)][-1]
        return max(sum(turn.began <= (whole.start + whole.end) / 2 for turn in turns) - 1, 0)

    numbers = {span.id: turn_of(span) for span in spans}
    with_a_model = {numbers[span.id] for span in spans if kind_of(span) == "model"}
    if len(turns) > 1 and len(with_a_model) < sum(bool(turn.question) for turn in turns):
        return TurnSpans(doubt=_TIMES_DO_NOT_FIT)
    return TurnSpans([span for span in spans if numbers[span.id] == index], shared.doubt)
