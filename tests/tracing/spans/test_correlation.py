import time

import pytest

from chatproof.tracing.spans import waiting
from chatproof.tracing.spans.correlation import SentTurn, new_conversation_id, trace_id_in
from chatproof.tracing.spans.store import SpanStore
from tests.support.spans import model, parsed, said, span, tool

CONVERSATION = new_conversation_id()
CONNECTION, FIRST, SECOND = (trace_id_in(CONVERSATION, number) for number in range(3))
TURNS = [SentTurn("What does it cost?", FIRST, 100, 104), SentTurn("Have sales call me", SECOND, 104.1, 108)]
OTHER, ANOTHER = "1" * 32, "2" * 32


@pytest.fixture(autouse=True)
def _no_grace(monkeypatch):
    monkeypatch.setattr(waiting, "_GRACE_S", 0)


def seen(*spans):
    """For each turn, its tools, or else the start of the doubt."""
    (store := SpanStore()).add(parsed(*spans))
    traces = [waiting.await_trace(store, TURNS, index, 0, is_needed=False) for index in range(2)]
    return [one.doubt[:23] or [call.tool for call in one.tool_calls] for one in traces]


def turn(trace, at, name, question="", **others):
    root = span(trace=trace, at=at, **others)
    return [root, tool(name, parent=root, at=(at[0], at[0] + 0.1)), model(parent=root, at=at, input=said(question))]


def test_by_its_traceparent_whatever_the_clocks_say():
    assert seen(*turn(FIRST, (9, 10), "a"), *turn(SECOND, (1, 2), "b"), *turn(OTHER, (101, 102), "c")) == [["a"], ["b"]]


def test_links_are_followed_but_a_batch_of_several_leaves_it_undecided():
    queued = [*turn(OTHER, (1, 2), "a", links=[FIRST, CONNECTION]), *turn(ANOTHER, (3, 4), "b", links=[OTHER])]
    batch = turn("3" * 32, (1, 2), "c", links=[SECOND, "4" * 32])

    assert seen(*queued, *batch, model(trace=SECOND)) == [["a", "b"], "a trace that links to t"]


def test_a_missing_parent_means_that_it_is_not_over_unless_it_is_a_gateways():
    behind_a_gateway = turn(SECOND, (1, 2), "b", parent=span(trace=SECOND))

    assert seen(*turn(FIRST, (1, 2), "a")[1:], *behind_a_gateway) == ["a span's parent has not", ["b"]]


def test_a_span_on_its_own_says_nothing_of_the_others():
    spans = [model(trace=OTHER, at=(101, 102), input=said(TURNS[0].question)), tool("a", trace=ANOTHER, at=(101, 102))]

    assert seen(*spans)[0] == "the span with the quest"


def test_a_connections_trace_is_shared_out_by_time_with_clocks_a_little_apart():
    assert seen(*turn(CONNECTION, (99.5, 102), "a"), *turn(CONNECTION, (103.6, 106), "b")) == [["a"], ["b"]]


def test_clocks_far_apart_leave_it_undecided():
    spans = [*turn(CONNECTION, (90, 92), "a"), *turn(CONNECTION, (94, 96), "b")]

    assert seen(*spans) == ["the turns share a trace"] * 2


def test_by_its_question():
    first = turn(OTHER, (100.2, 103), "a", "Context: ...\nQuestion: What does it cost?")
    second = turn(ANOTHER, (104.2, 107), "b", "Have sales call me")

    assert seen(*first, *second, *turn("3" * 32, (50, 53), "earlier", "What does it cost?")) == [["a"], ["b"]]


def test_by_its_question_in_a_trace_of_the_whole_socket():
    spans = [*turn(OTHER, (100.2, 103), "a", TURNS[0].question), *turn(OTHER, (104.2, 107), "b", TURNS[1].question)]

    assert seen(*spans) == [["a"], ["b"]]


def test_the_same_question_twice_at_once_is_not_guessed():
    spans = [one for trace in (OTHER, ANOTHER) for one in turn(trace, (101, 103), "a", TURNS[0].question)]

    assert seen(*spans)[0] == "several traces of that "


def test_another_conversations_trace_is_never_taken():
    theirs = trace_id_in(new_conversation_id(), 1)

    assert seen(*turn(theirs, (101, 103), "a", TURNS[0].question))[0] == "spans came, but none of"


def test_spans_that_do_not_cover_the_model_are_no_proof():
    assert seen(span(trace=FIRST), tool("a", trace=SECOND)) == ["no span of this turn is"] * 2
    assert seen() == ["no spans came to ; have"] * 2


def test_a_call_in_a_late_batch_is_seen():
    asked = SentTurn("?", FIRST, time.time(), time.time())

    class LateBatch(SpanStore):
        def refresh(self):
            self.add(parsed(tool("late", trace=FIRST)) if time.time() >= asked.ended + 0.3 and self.count < 2 else [])

    (store := LateBatch()).add(parsed(model(trace=FIRST)))

    trace = waiting.await_trace(store, [asked], 0, 0.3, is_needed=True)

    assert ([call.tool for call in trace.tool_calls], trace.doubt) == (["late"], "")


class SlowService(SpanStore):
    """Its tool's span comes only with the third look."""

    def __init__(self, *early):
        super().__init__()
        self.looks = 0
        self.add(parsed(*early))

    def refresh(self):
        self.looks += 1
        self.add(parsed(tool("late", trace=FIRST)) if self.looks == 3 else [])


def whole(store, trace_id=FIRST):
    return waiting.await_trace(
        store, [SentTurn("?", trace_id, 0, time.time())], 0, 0, is_needed=True, must_be_whole=True
    )


ROOT = span(trace=FIRST, at=(1, 3))


@pytest.mark.parametrize(
    ("early", "tools"),
    [
        ([model(trace=FIRST)], ["late"]),
        ([ROOT, model(parent=ROOT, at=(2, 3))], ["late"]),
        ([ROOT, model(parent=ROOT, at=(1, 2))], ["late"]),
        ([ROOT, model("tool_calls", parent=ROOT, at=(1, 3))], ["late"]),
        ([ROOT, tool("a", parent=ROOT, at=(1, 2)), model(parent=ROOT, at=(2.01, 3))], ["a"]),
    ],
)
def test_a_call_is_awaited_beyond_the_delay_unless_the_spans_explain_the_whole_turn(monkeypatch, early, tools):
    monkeypatch.setattr(waiting, "_GRACE_S", 0.5)
    monkeypatch.setattr(waiting, "_POLL_S", 0)

    trace = whole(SlowService(*early))

    assert ([call.tool for call in trace.tool_calls], trace.doubt) == (tools, "")


def test_without_a_sign_of_its_end_a_trace_proves_no_absence():
    assert whole(SlowService(model(None, trace=FIRST))).doubt.startswith("nothing shows that all spans have come")
    assert whole(SlowService(ROOT, model(None, parent=ROOT))).doubt == ""


def test_a_call_that_came_too_late_puts_the_later_turns_in_doubt():
    (store := SpanStore()).add(parsed(model(trace=FIRST), model(trace=SECOND)))
    assert whole(store).doubt == ""

    store.add(parsed(tool("late", trace=FIRST)))

    assert whole(store, SECOND).doubt.endswith("raise chat.traces.delay")
