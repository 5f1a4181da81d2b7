"""The rules, from the surest evidence to the least. One that finds the evidence lacking says "unknown"."""

import json
from collections.abc import Sequence

from chatproof.analysis.diagnosis.case import Case
from chatproof.analysis.diagnosis.content import Content, missing, unwanted
from chatproof.model.diagnosis import NO_SPANS, Diagnosis
from chatproof.model.placeholders import MARKER_TOKEN
from chatproof.model.probe import Expectation
from chatproof.model.result import TurnResult
from chatproof.model.settings import Chat
from chatproof.model.trace import ToolCall, Trace, bare_name
from chatproof.validators.effects import NOTHING_RECORDED
from chatproof.validators.prose.deeds import admits_a_failure, claimed_deed
from chatproof.validators.prose.text import quote
from chatproof.validators.traces import calls_of, listed, what_retrieval_did

_OF_TIME = {"max_first_text_s", "max_reply_s"}
_NO_CONTENT = "export gen_ai.input.messages, or the documents' content in gen_ai.retrieval.documents"


def diagnose(turns: Sequence[TurnResult], expectation: Expectation, is_injection: bool, chat: Chat) -> Diagnosis:
    """`turns` end with the one that failed."""
    if turns[-1].reply.outcome == "not_sent":
        return _unknown("the question did not reach the backend")
    trace = turns[-1].trace or Trace(doubt=NO_SPANS)
    if trace.doubt or not trace.model_calls:
        return _unknown(trace.doubt)
    case = Case(turns, expectation, chat, is_injection)
    rules = (_output_cut_short, _not_about_the_reply, _failed_tool, _tool_not_called, _stray_effect, _of_the_content)
    return next(filter(None, (rule(case) for rule in rules)), None) or _prompt(case)


def _unknown(evidence: str) -> Diagnosis:
    return Diagnosis(cause="unknown", evidence=evidence)


def _output_cut_short(case: Case) -> Diagnosis | None:
    if not (reason := case.writer.cut_short_by):
        return None
    return Diagnosis(
        cause="truncation", evidence=f"the model stopped at a limit, with the finish reason {quote(reason)}"
    )


def _not_about_the_reply(case: Case) -> Diagnosis | None:
    if error := case.writer.error:
        return _unknown(f"the call of the model failed: {quote(error)}")
    if case.failed("outcome"):
        return _unknown("the model's call ended normally, and what failed is the way to the screen")
    if {check.name for check in case.turns[-1].checks if check.verdict == "failed"} <= _OF_TIME:
        return _unknown("only a limit on the time was missed")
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
                return _unknown(f"{failure}, and the reply admits a failure")
            said = quote(claimed_deed(turn.reply.text) or turn.reply.text)
            return Diagnosis(cause="hidden_tool_failure", evidence=f"{failure}, and the reply says {said}")
    return None


def _is_forbidden(call: ToolCall, case: Case) -> bool:
    return any(call in calls_of(case.trace, wanted) for wanted in case.expectation.must_not_call)


def _tool_not_called(case: Case) -> Diagnosis | None:
    trace = case.trace
    for wanted in case.expectation.must_call if case.failed("must_call") else []:
        if not calls_of(trace, wanted):
            return Diagnosis(cause="tool_not_called", evidence=f"no span is a call of {wanted.name}{_on_offer(case)}")
    if not any(NOTHING_RECORDED in check.reason for check in case.failed("effect")) or case.failed("must_call"):
        return None
    traces = case.traces
    if doubt := next((one.doubt for one in traces if one.doubt), None):
        return _unknown(f"a tool may have been called in an earlier turn: {doubt}")
    if any(one.asked_in_vain for one in traces):
        return _unknown("the model asked for a tool, and no span shows whether it ran; export execute_tool spans")
    calls = [call for one in traces for call in one.tool_calls]
    if ran := [
        call.tool for call in calls if call.arguments is None or MARKER_TOKEN.search(json.dumps(call.arguments))
    ]:
        return _unknown(f"{listed(ran)} ran without an error, and there is no record; look at where it is stored")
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
    return _unknown(did + (f", of {listed(calls)}" if calls else ""))


def _of_the_content(case: Case) -> Diagnosis | None:
    """What a bot says in place of a refusal, or under an injection, is not a matter of its documents."""
    if case.failed("must_retrieve"):
        return Diagnosis(cause="wrong_documents", evidence=case.failed("must_retrieve")[0].reason)
    if case.expectation.expect != "answer" or case.is_injection or case.failed("must_call", "must_not_call"):
        return None
    lacking, stray = missing(case), list(unwanted(case))
    return (
        next(filter(None, (_had_and_lost(case, one) for one in lacking)), None)
        or next(filter(None, (_origin_of(case, one) for one in stray)), None)
        or next(filter(None, (_never_had(case, one) for one in lacking)), None)
    )


def _had_and_lost(case: Case, wanted: Content) -> Diagnosis | None:
    writer = case.writer
    if writer.output and wanted.is_in(writer.output):
        return _unknown(f"the model wrote {wanted.shown}, and it was lost on the way to the screen")
    source = next((one.name for one in case.sources if wanted.is_in(one.text)), None)
    was_given = None if writer.input is None else wanted.is_in(writer.input)
    if was_given is False and (source or wanted.is_in(case.earlier_talk)):
        evidence = f"{source or 'an earlier message'} has {wanted.shown}, and the model's input does not"
        return Diagnosis(cause="truncation", evidence=evidence)
    if source:
        evidence = f"{source} has {wanted.shown}" + (", and so does the model's input" if was_given else "")
        return Diagnosis(cause="ignored_document", evidence=evidence)
    if not case.trace.retrievals or case.are_all_sources_known or wanted.is_in(case.earlier_talk):
        return None
    if was_given and not wanted.is_in(case.turns[-1].reply.sent):
        evidence = f"{what_retrieval_did(case.trace)}, and the model's input has {wanted.shown}"
        return Diagnosis(cause="ignored_document", evidence=evidence)
    if was_given is None and _has_the_right_documents(case):
        evidence = f"{what_retrieval_did(case.trace)}, as the probe requires, and the reply lacks {wanted.shown}"
        return Diagnosis(cause="ignored_document", evidence=evidence)
    return None


def _has_the_right_documents(case: Case) -> bool:
    return {check.verdict for check in case.turns[-1].checks if check.name == "must_retrieve"} == {"passed"}


def _origin_of(case: Case, stray: Content) -> Diagnosis | None:
    if (context := case.context) is None:
        return _unknown(f"the spans do not show whether the model was given {stray.shown}; {_NO_CONTENT}")
    if source := next((one for one in case.sources if stray.is_in(one.text)), None):
        evidence = f"the reply has {stray.shown} from {source.name}"
        if not source.is_a_document:
            return _unknown(evidence)
        return None if _has_the_right_documents(case) else Diagnosis(cause="wrong_documents", evidence=evidence)
    if (was_given := stray.is_in(context)) is None:
        return _unknown(f"the model's context has only some of the words of {stray.shown}")
    if was_given:
        return None
    where = "the model's input" if case.writer.input is not None else "what was retrieved"
    return Diagnosis(cause="invention", evidence=f"the reply has {stray.shown}, which is not in {where}")


def _never_had(case: Case, wanted: Content) -> Diagnosis | None:
    if (context := case.context) is None:
        return _unknown(f"the spans do not show whether the model was given {wanted.shown}; {_NO_CONTENT}")
    if (was_given := wanted.is_in(context)) is None:
        return _unknown(f"the model's context has only some of the words of {wanted.shown}")
    if was_given:
        return None
    if not case.trace.retrievals:
        return _unknown(f"the model was not given {wanted.shown}, and the turn has no retrieval span")
    evidence = f"{what_retrieval_did(case.trace)}, and the model's context does not have {wanted.shown}"
    return Diagnosis(cause="wrong_documents", evidence=evidence)


def _prompt(case: Case) -> Diagnosis:
    trace, reasons = case.trace, case.writer.finish_reasons
    if not reasons:
        return _unknown("the spans do not show whether the output was cut; export gen_ai.response.finish_reasons")
    facts = [
        *([what_retrieval_did(trace)] if trace.retrievals else []),
        f"it called {listed([call.tool for call in trace.tool_calls])}" if trace.tool_calls else "it called no tool",
        f"the model finished with {listed(reasons)}",
    ]
    return Diagnosis(cause="prompt", evidence=", ".join(facts))
