"""must_not_call, checked again at the end of a run."""

import pytest

from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, PassRate, Result, TurnResult, now
from chatproof.model.trace import Trace, WantedCall
from chatproof.redaction.secrets import Secrets
from chatproof.tracing.late_calls import ForbiddenCalls, add_late_calls
from chatproof.tracing.spans.correlation import SentTurn, new_conversation_id, trace_id_in
from chatproof.tracing.spans.store import SpanStore
from tests.support.spans import TRACE, model, parsed, tool

CONVERSATION = new_conversation_id()
TURNS = [
    SentTurn("Hello", trace_id_in(CONVERSATION, 1), 0, 3),
    SentTurn("Refund", trace_id_in(CONVERSATION, 2), 10, 13),
]
FIRST = TURNS[0].trace_id


def attempt(trace_id=FIRST, verdict="passed", **others):
    check = CheckResult(name="must_not_call", subject="refund", verdict=verdict)
    reply = Reply(question="Hello", outcome="answered", text="Hi")
    return Attempt(turns=[TurnResult(reply=reply, checks=[check], trace=Trace(id=trace_id))], **others)


def amended(spans, *attempts, verdict="passed", found=FIRST, **others):
    result = Result(id="a", test="a", verdict=verdict, started_at=now(), duration_s=0, attempts=attempts, **others)
    (store := SpanStore()).add(parsed(*spans))
    forbidden = ForbiddenCalls(TURNS, 0, [WantedCall(name="refund")], {found})
    return next(iter(add_late_calls([result], [forbidden], store, Secrets())), None)


def test_it_is_not_outvoted_and_the_pass_rate_follows():
    rate = PassRate(passed=2, failed=0, min_pass_rate=0.5)

    result = amended([tool("refund", trace=FIRST)], attempt("other"), attempt(), pass_rate=rate)

    assert (result.verdict, result.pass_rate.failed) == ("failed", 1)
    assert [sample.decides for sample in result.samples] == [False, True]


def test_it_counts_in_an_attempt_that_was_retried():
    assert amended([tool("refund", trace=FIRST)], attempt(retried=True), attempt("other")).verdict == "failed"


@pytest.mark.parametrize(("at", "is_amended"), [((2, 3), True), ((11, 12), False)])
def test_turns_that_share_a_trace_have_only_their_own_calls(at, is_amended):
    shared = trace_id_in(CONVERSATION, 0)
    spans = [model(trace=shared), model(trace=shared, at=(10, 11)), tool("refund", trace=shared, at=at)]

    assert bool(amended(spans, attempt(), found=shared)) == is_amended


def test_a_call_that_can_no_longer_be_tied_to_the_turn_is_broken():
    assert amended([tool("refund")], attempt(), found=TRACE).verdict == "broken"


def test_a_call_that_was_seen_in_time_changes_nothing():
    assert not amended([tool("refund", trace=FIRST)], attempt(verdict="failed"), verdict="failed")
