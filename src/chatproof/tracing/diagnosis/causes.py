"""The rules, from the surest evidence to the least. One that finds the evidence lacking says "unknown"."""

import json
from collections.abc import Sequence

from chatproof.model.diagnosis import NO_SPANS, Diagnosis, unknown
from chatproof.model.placeholders import MARKER_TOKEN
from chatproof.model.result import TurnResult
from chatproof.model.settings import Chat
from chatproof.model.trace import ToolCall, Trace, bare_name
from chatproof.probe import Expectation
from chatproof.text.deeds import admits_a_failure, claimed_deed
from chatproof.text.folding import quote
from chatproof.tracing.diagnosis.case import Case
from chatproof.tracing.diagnosis.documents import what_it_had, what_it_lacked
from chatproof.validators.listing import listed
from chatproof.validators.traces import calls_of, what_retrieval_did

_OF_TIME = {"max_first_text_s", "max_reply_s"}
_NO_RECORD = ("phantom", "nothing_recorded")


def diagnose(turns: Sequence[TurnResult], expectation: Expectation, chat: Chat) -> Diagnosis:
    """`turns` end with the one that failed."""
    if turns[-1].reply.outcome == "not_sent":
        return unknown("the question did not reach the backend")
    trace = turns[-1].trace or Trace(doubt=NO_SPANS)
    if trace.doubt or not trace.model_calls:
        return unknown(trace.doubt)
    case = Case(turns, expectation, chat)
    rules = [_output_cut_short, _not_about_the_reply]
    rules += [_failed_tool, _tool_not_called, _stray_effect] * bool(case.failed("effect", "must_call"))
    rules += [what_it_had, _failed_tool, what_it_lacked, _mended_tool]
    return next(filter(None, (rule(case) for rule in rules)), None) or _prompt(case)


def _output_cut_short(case: Case) -> Diagnosis | None:
    if not (reason := next(filter(None, (call.cut_short_by for call in case.writers)), None)):
        return None
    if not all(call.cut_short_by for call in case.writers):
        return unknown("one of several model calls stopped at a limit; export gen_ai.output.messages to tell which")
    return Diagnosis(
        cause="truncation", evidence=f"the model stopped at a limit, with the finish reason {quote(reason)}"
    )


def _not_about_the_reply(case: Case) -> Diagnosis | None:
    if error := case.writer.error:
        return unknown(f"the call of the model failed: {quote(error)}")
    took = f"the model ended normally, and took {sum(call.duration_s for call in case.trace.model_calls):.0f} s"
    if case.failed("outcome"):
        return unknown(f"no whole reply was read; {took}")
    if {check.name for check in case.turns[-1].checks if check.verdict == "failed"} <= _OF_TIME:
        return unknown(f"only a limit on the time was missed; {took}")
    return None


def _failed_tool(case: Case) -> Diagnosis | None:
    """An effect may be due from an earlier turn."""
    for turn in reversed(case.turns if case.failed("effect") else case.turns[-1:]):
        calls = turn.trace.tool_calls if turn.trace else []
        for call in {bare_name(call.tool): call for call in calls}.values():  # a later try may have succeeded
            if not call.error or _is_forbidden(call, case):
                continue
            failure = f"{call.tool} failed with {quote(call.error)}"
            if admits_a_failure(turn.reply.text):
                return unknown(f"{failure}, and the reply admits a failure")
            said = quote(claimed_deed(turn.reply.text) or turn.reply.text)
            return Diagnosis(cause="hidden_tool_failure", evidence=f"{failure}, and the reply says {said}")
    return None


def _mended_tool(case: Case) -> Diagnosis | None:
    """The later call may have been a corrected one, or one about something else."""
    calls = case.trace.tool_calls
    for call in (call for call in calls if call.error and not _is_forbidden(call, case)):
        if not any(one.arguments == call.arguments and not one.error for one in calls if one.tool == call.tool):
            return unknown(f"{call.tool} failed with {quote(call.error or '')}, and succeeded with other arguments")
    return None


def _is_forbidden(call: ToolCall, case: Case) -> bool:
    return any(call in calls_of(case.trace, wanted) for wanted in case.expectation.must_not_call)


def _tool_not_called(case: Case) -> Diagnosis | None:
    trace = case.trace
    for wanted in case.expectation.must_call if case.failed("must_call") else []:
        if not calls_of(trace, wanted):
            return Diagnosis(cause="tool_not_called", evidence=f"no span is a call of {wanted.name}{_on_offer(case)}")
    if not any(check.code in _NO_RECORD for check in case.failed("effect")) or case.failed("must_call"):
        return None
    traces = case.traces
    if doubt := next((one.doubt for one in traces if one.doubt), None):
        return unknown(f"a tool may have been called in an earlier turn: {doubt}")
    if any(one.asked_in_vain for one in traces):
        return unknown("the model asked for a tool, and no span shows whether it ran; export execute_tool spans")
    calls = [call for one in traces for call in one.tool_calls]
    if ran := [
        call.tool for call in calls if call.arguments is None or MARKER_TOKEN.search(json.dumps(call.arguments))
    ]:
        return unknown(f"{listed(ran)} ran without an error, and there is no record; look at where it is stored")
    seen = f"no tool got the marker; there was only {listed([one.tool for one in calls])}" if calls else ""
    return Diagnosis(cause="tool_not_called", evidence=(seen or "no span is a call of a tool") + _on_offer(case))


def _on_offer(case: Case) -> str:
    offered = case.writer.offered
    return "" if offered is None else f"; the model was offered {listed(offered) or 'none'}"


def _stray_effect(case: Case) -> Diagnosis | None:
    """Such as a duplicate, which is none of the causes. The counts tell the model from the orchestrator."""
    if not case.failed("effect") or case.failed("must_call", "must_not_call"):
        return None
    calls = [call.tool for trace in case.traces for call in trace.tool_calls]
    asked = [tool for trace in case.traces for call in trace.model_calls for tool in call.asked_for]
    did = f"the model asked for {len(asked)} call{'s' * (len(asked) != 1)}, and the spans show {len(calls)}"
    return unknown(did + (f", of {listed(calls)}" if calls else ""))


def _prompt(case: Case) -> Diagnosis:
    trace, reasons = case.trace, case.writer.finish_reasons
    if not reasons:
        return unknown("the spans do not show whether the output was cut; export gen_ai.response.finish_reasons")
    called = listed([call.tool for call in trace.tool_calls]) or "no tool"
    facts = [
        *([what_retrieval_did(trace)] if trace.retrievals else []),
        f"the backend called {called}",
        f"the model finished with {listed(reasons)}",
    ]
    return Diagnosis(cause="prompt", evidence=", ".join(facts))
