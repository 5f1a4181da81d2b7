"""Check must_not_call again when the run ends, as a tool's span may come after its turn was judged."""

from collections.abc import Sequence
from dataclasses import dataclass

from chatproof.model.result import CheckResult, PassRate, Result, TurnResult, worst
from chatproof.model.trace import ToolCall, WantedCall
from chatproof.probe import Expectation
from chatproof.redaction.secrets import Secrets
from chatproof.tracing.spans.correlation import SentTurn, spans_of_turn
from chatproof.tracing.spans.genai import trace_of
from chatproof.tracing.spans.store import SpanStore
from chatproof.validators.checks.traces import check_trace

# The reasons name no arguments: they may hold a secret that only a worker knew, or that has been forgotten by now.
_REASONS = {
    "called": "called {}; its span came after the turn was judged, so raise chat.traces.delay",
    "unclear": "{} may have been called: a tool's span came after the turn was judged; raise chat.traces.delay",
}


@dataclass
class ForbiddenCalls:
    """The calls that one turn must not make. `turns` is the conversation's own list, and grows with it."""

    turns: list[SentTurn]
    index: int
    calls: list[WantedCall]
    traces: set[str]
    """The ids of the traces that belonged to the turn when it was judged."""


def add_late_calls(
    results: Sequence[Result], all_forbidden: Sequence[ForbiddenCalls], store: SpanStore, secrets: Secrets
) -> list[Result]:
    """Adds the forbidden calls in the store that the results lack. Returns the results that changed."""
    for forbidden in all_forbidden:
        store.keep(forbidden.traces)
    store.refresh()
    found: dict[str, list[CheckResult]] = {}
    for one in all_forbidden:
        found.setdefault(one.turns[one.index].trace_id, []).extend(map(secrets.redact_model, _findings(one, store)))
    return [result for result in results if _amend(result, found)]


def _findings(forbidden: ForbiddenCalls, store: SpanStore) -> list[CheckResult]:
    """Returns the must_not_call checks that no longer pass.

    If later spans leave it unclear which are the turn's, a call in its traces is `broken`.
    """
    own = spans_of_turn(store, forbidden.turns, forbidden.index).spans
    spans = own or [span for trace_id in forbidden.traces for span in store.trace(trace_id)]
    # Only calls count here: what else the spans left open was judged with the turn.
    trace = trace_of(spans).model_copy(update={"model_calls": [], "doubt": ""})
    findings = []
    for check in check_trace(trace, Expectation(must_not_call=forbidden.calls)):
        if check.verdict != "passed":
            if not own:
                check.verdict, check.code = "broken", "unclear"
            findings.append(check.model_copy(update={"reason": _REASONS[check.code].format(check.subject)}))
    return findings


def _amend(result: Result, found: dict[str, list[CheckResult]]) -> bool:
    """Adds the findings to a result, and returns whether it changed.

    A forbidden call also counts in an attempt that was retried, or that the other samples outvoted.
    """
    if result.verdict == "skipped":
        return False
    amended = [
        attempt
        for attempt in result.attempts
        for turn in attempt.turns
        if turn.trace and _add_checks(turn, found.get(turn.trace.id, []), only_failures=attempt.retried)
    ]
    if not amended:
        return False
    deciding = next((attempt for attempt in amended if attempt.verdict == "failed"), amended[0])
    if (verdict := worst([result.verdict, deciding.verdict])) != result.verdict:
        result.verdict, result.reason = verdict, deciding.reason
        for attempt in result.attempts:
            attempt.decides = attempt is deciding
    else:
        result.reason = "\n".join(dict.fromkeys([*result.reason.splitlines(), *deciding.reason.splitlines()]))
    if result.pass_rate:
        result.pass_rate = PassRate.of([sample.verdict for sample in result.samples], result.pass_rate.min_pass_rate)
    result.note_failed_checks()
    return True


def _add_checks(turn: TurnResult, findings: Sequence[CheckResult], *, only_failures: bool) -> bool:
    """Replaces a tool's check with each finding that is worse. Returns whether any check changed."""
    before = turn.checks
    for finding in findings:
        same = [check for check in turn.checks if (check.name, check.subject) == (finding.name, finding.subject)]
        if finding.verdict == "failed":
            is_news = all(check.verdict != "failed" for check in same)
        else:
            is_news = not only_failures and any(check.verdict == "passed" for check in same)
        if is_news:
            turn.checks = [*(check for check in turn.checks if check not in same), finding]
            if turn.trace and finding.verdict == "failed":  # so that `chatproof grade` finds it too
                turn.trace.tool_calls.append(ToolCall(tool=finding.subject))
    return turn.checks != before
