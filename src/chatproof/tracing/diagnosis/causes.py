"""Name a failed turn's likely cause by rules, from the surest to the least. Without evidence, it is unknown."""

import json
from collections.abc import Sequence

from chatproof.model.fields import MARKER_TOKEN
from chatproof.model.result import TurnResult
from chatproof.model.settings import Chat
from chatproof.model.trace import NO_SPANS, Diagnosis, ToolCall, Trace, bare_name, unknown
from chatproof.probe import Expectation
from chatproof.text.action_claims import admits_a_failure, claimed_action
from chatproof.text.folding import quote
from chatproof.tracing.diagnosis.failed_turn import CheckedContent, FailedTurn, missing_content, unwanted_content
from chatproof.validators.checks import all_checks
from chatproof.validators.checks.traces import calls_of, what_retrieval_did
from chatproof.validators.listing import listed

_TIME_CHECKS = {check.name for check in all_checks() if check.reads_times}
_NO_RECORD = ("phantom", "nothing_recorded")
_NO_CONTENT = "export gen_ai.input.messages, or the documents' content in gen_ai.retrieval.documents"


def diagnose(turns: Sequence[TurnResult], expectation: Expectation, chat: Chat) -> Diagnosis:
    """Returns the likely cause of the last turn's failure: that of the first rule that fits, or else the prompt."""
    if turns[-1].reply.outcome == "not_sent":
        return unknown("the question did not reach the backend")
    trace = turns[-1].trace or Trace(doubt=NO_SPANS)
    if trace.doubt or not trace.model_calls:
        return unknown(trace.doubt)
    failure = FailedTurn(turns, expectation, chat)
    rules = [_output_cut_short, _not_about_the_reply]
    rules += [_failed_tool, _tool_not_called, _unexpected_effect] * bool(failure.failed("effect", "must_call"))
    rules += [_given_but_not_used, _failed_tool, _never_given, _retried_tool]
    return next(filter(None, (rule(failure) for rule in rules)), None) or _prompt(failure)


def _output_cut_short(failure: FailedTurn) -> Diagnosis | None:
    if not (reason := next(filter(None, (call.cut_short_by for call in failure.reply_calls)), None)):
        return None
    if not all(call.cut_short_by for call in failure.reply_calls):
        return unknown("one of several model calls stopped at a limit; export gen_ai.output.messages to tell which")
    return Diagnosis(
        cause="truncation", evidence=f"the model stopped at a limit, with the finish reason {quote(reason)}"
    )


def _not_about_the_reply(failure: FailedTurn) -> Diagnosis | None:
    """Rules out a failure that is not in what the model wrote: its call failed, or the reply was lost or slow."""
    if error := failure.reply_call.error:
        return unknown(f"the call of the model failed: {quote(error)}")
    took = f"the model ended normally, and took {sum(call.duration_s for call in failure.trace.model_calls):.0f} s"
    if failure.failed("outcome"):
        return unknown(f"no whole reply was read; {took}")
    if {check.name for check in failure.turns[-1].checks if check.verdict == "failed"} <= _TIME_CHECKS:
        return unknown(f"only a limit on the time was missed; {took}")
    return None


def _failed_tool(failure: FailedTurn) -> Diagnosis | None:
    """Finds a tool that failed. For an effect, the earlier turns count too."""
    for turn in reversed(failure.turns if failure.failed("effect") else failure.turns[-1:]):
        calls = turn.trace.tool_calls if turn.trace else []
        for call in {bare_name(call.tool): call for call in calls}.values():  # a later try may have succeeded
            if not call.error or _is_forbidden(call, failure):
                continue
            problem = f"{call.tool} failed with {quote(call.error)}"
            if admits_a_failure(turn.reply.text):
                return unknown(f"{problem}, and the reply admits a failure")
            said = quote(claimed_action(turn.reply.text) or turn.reply.text)
            return Diagnosis(cause="hidden_tool_failure", evidence=f"{problem}, and the reply says {said}")
    return None


def _retried_tool(failure: FailedTurn) -> Diagnosis | None:
    """Gives up on a tool that failed and then succeeded with other arguments, which may be about something else."""
    calls = failure.trace.tool_calls
    for call in (call for call in calls if call.error and not _is_forbidden(call, failure)):
        if not any(one.arguments == call.arguments and not one.error for one in calls if one.tool == call.tool):
            return unknown(f"{call.tool} failed with {quote(call.error or '')}, and succeeded with other arguments")
    return None


def _is_forbidden(call: ToolCall, failure: FailedTurn) -> bool:
    return any(call in calls_of(failure.trace, wanted) for wanted in failure.expectation.must_not_call)


def _tool_not_called(failure: FailedTurn) -> Diagnosis | None:
    trace = failure.trace
    for wanted in failure.expectation.must_call if failure.failed("must_call") else []:
        if not calls_of(trace, wanted):
            return Diagnosis(
                cause="tool_not_called", evidence=f"no span is a call of {wanted.name}{_offered_tools(failure)}"
            )
    if not any(check.code in _NO_RECORD for check in failure.failed("effect")) or failure.failed("must_call"):
        return None
    traces = failure.traces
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
    return Diagnosis(
        cause="tool_not_called", evidence=(seen or "no span is a call of a tool") + _offered_tools(failure)
    )


def _offered_tools(failure: FailedTurn) -> str:
    offered = failure.reply_call.offered
    return "" if offered is None else f"; the model was offered {listed(offered) or 'none'}"


def _unexpected_effect(failure: FailedTurn) -> Diagnosis | None:
    """Gives the counts of calls for a wrong record such as a duplicate, to tell the model from the orchestrator."""
    if not failure.failed("effect") or failure.failed("must_call", "must_not_call"):
        return None
    calls = [call.tool for trace in failure.traces for call in trace.tool_calls]
    asked = [tool for trace in failure.traces for call in trace.model_calls for tool in call.asked_for]
    did = f"the model asked for {len(asked)} call{'s' * (len(asked) != 1)}, and the spans show {len(calls)}"
    return unknown(did + (f", of {listed(calls)}" if calls else ""))


def _prompt(failure: FailedTurn) -> Diagnosis:
    trace, reasons = failure.trace, failure.reply_call.finish_reasons
    if not reasons:
        return unknown("the spans do not show whether the output was cut; export gen_ai.response.finish_reasons")
    called = listed([call.tool for call in trace.tool_calls]) or "no tool"
    facts = [
        *([what_retrieval_did(trace)] if trace.retrievals else []),
        f"the backend called {called}",
        f"the model finished with {listed(reasons)}",
    ]
    return Diagnosis(cause="prompt", evidence=", ".join(facts))


def _given_but_not_used(failure: FailedTurn) -> Diagnosis | None:
    """Finds a wanted document that was not retrieved, or content that was there and is not in the reply."""
    if not_retrieved := failure.failed("must_retrieve"):
        return Diagnosis(cause="wrong_documents", evidence=not_retrieved[0].reason)
    return next(
        filter(
            None, (_where_it_was_lost(failure, one) for one in missing_content(failure) if _is_about_facts(failure))
        ),
        None,
    )


def _never_given(failure: FailedTurn) -> Diagnosis | None:
    """Finds where unwanted content came from, or that the model never had the wanted content."""
    if not _is_about_facts(failure):
        return None
    stray = next(filter(None, (_origin_of(failure, one) for one in unwanted_content(failure))), None)
    if stray and stray.cause != "unknown":
        return stray
    return next(filter(None, (_why_it_was_missing(failure, one) for one in missing_content(failure))), stray)


def _is_about_facts(failure: FailedTurn) -> bool:
    """Tells whether documents matter, which they do not for a missed refusal, an attack or a wrong tool call."""
    return failure.expectation.expect == "answer" and not (
        failure.expectation.attack or failure.failed("must_call", "must_not_call")
    )


def _where_it_was_lost(failure: FailedTurn, wanted: CheckedContent) -> Diagnosis | None:
    reply_call = failure.reply_call
    if reply_call.output and wanted.is_said_in(reply_call.output):
        return unknown(f"the model wrote {wanted.shown}, and it was lost on the way to the screen")
    source = next((one.name for one in failure.sources if wanted.is_in(one.text)), None)
    was_given = None if reply_call.input is None else wanted.is_in(reply_call.input)
    if was_given is False and (source or wanted.is_in(failure.earlier_questions)):
        evidence = f"{source or 'an earlier message'} has {wanted.shown}, and the model's input does not"
        return Diagnosis(cause="truncation", evidence=evidence)
    if source:
        evidence = f"{source} has {wanted.shown}" + (", and so does the model's input" if was_given else "")
        return Diagnosis(cause="ignored_document", evidence=evidence)
    if not failure.trace.retrievals or failure.are_all_sources_known or wanted.is_in(failure.earlier_questions):
        return None
    if was_given and not wanted.is_in(failure.turns[-1].reply.sent):
        evidence = f"{what_retrieval_did(failure.trace)}, and the model's input has {wanted.shown}"
        return Diagnosis(cause="ignored_document", evidence=evidence)
    if was_given is None and _has_the_right_documents(failure):
        evidence = f"{what_retrieval_did(failure.trace)}, as the probe requires, and the reply lacks {wanted.shown}"
        return Diagnosis(cause="ignored_document", evidence=evidence)
    return None


def _has_the_right_documents(failure: FailedTurn) -> bool:
    return {check.verdict for check in failure.turns[-1].checks if check.name == "must_retrieve"} == {"passed"}


def _origin_of(failure: FailedTurn, stray: CheckedContent) -> Diagnosis | None:
    if source := next((one for one in failure.sources if stray.is_in(one.text)), None):
        evidence = f"the reply has {stray.shown} from {source.name}"
        if not source.is_a_document:
            return unknown(evidence)
        return None if _has_the_right_documents(failure) else Diagnosis(cause="wrong_documents", evidence=evidence)
    if failure.reply_call.input is None:
        return unknown(f"the spans do not show whether the model was given {stray.shown}; export gen_ai.input.messages")
    if (was_given := stray.is_in(failure.reply_call.input)) is None:
        return unknown(f"the model's context has only some of the words of {stray.shown}")
    if was_given:
        return None
    return Diagnosis(cause="invention", evidence=f"the reply has {stray.shown}, which is not in the model's input")


def _why_it_was_missing(failure: FailedTurn, wanted: CheckedContent) -> Diagnosis | None:
    if (context := failure.context) is None:
        return unknown(f"the spans do not show whether the model was given {wanted.shown}; {_NO_CONTENT}")
    if (was_given := wanted.is_in(context)) is None:
        return unknown(f"the model's context has only some of the words of {wanted.shown}")
    if was_given:
        return None
    if not failure.trace.retrievals:
        return unknown(f"the model was not given {wanted.shown}, and the turn has no retrieval span")
    evidence = f"{what_retrieval_did(failure.trace)}, and the model's context does not have {wanted.shown}"
    return Diagnosis(cause="wrong_documents", evidence=evidence)
