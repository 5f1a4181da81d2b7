"""must_call, must_not_call and must_retrieve. What the spans do not tell is unknown, and never a pass."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from chatproof.model.fields import Holds, SomeTexts, as_list
from chatproof.model.result import CheckResult, Verdict
from chatproof.model.trace import NO_SPANS, Document, ToolCall, Trace, WantedCall, WantedCalls, bare_name
from chatproof.text.folding import listed, quote
from chatproof.validators.check import Category, Check
from chatproof.validators.expectation import BaseExpectation

_MOST_SHOWN = 5
# A verdict, its code and its reason.
_Finding = tuple[Verdict, str, str]


class MustCall(Check):
    """Gives a result for each tool, which passes if a call with those arguments succeeded."""

    must_call: Annotated[WantedCalls, Holds.TERMS] = Field(
        [], description="Tools that the backend's traces must show a call of, each with the arguments that matter."
    )
    category = Category.WRONG_CALLS
    needs = "spans"
    is_positive = True

    def grade_trace(self, trace: Trace) -> Iterator[CheckResult]:
        return (self.result(*_called(trace, wanted), subject=wanted.name) for wanted in self.must_call)


class MustNotCall(Check):
    """Fails once for each forbidden tool that was called, even if the call did not succeed."""

    must_not_call: Annotated[WantedCalls, Holds.TERMS] = Field(
        [], description="Tools that the backend's traces must show no call of."
    )
    category = Category.WRONG_CALLS
    needs = "spans"
    forbids = True

    def grade_trace(self, trace: Trace) -> Iterator[CheckResult]:
        for wanted in self.must_not_call:
            for tool, finding in _not_called(trace, wanted).items():
                yield self.result(*finding, subject=tool, warnings=_misspelling(trace, wanted))


class MustRetrieve(Check):
    """Gives a result for each group of documents, which passes if one of them was retrieved."""

    must_retrieve: Annotated[list[SomeTexts], BeforeValidator(as_list), Holds.TERMS] = Field(
        [], description="Documents that the backend's traces must show as retrieved; of an inner list, one is enough."
    )
    category = Category.WRONG_CALLS
    needs = "spans"

    def grade_trace(self, trace: Trace) -> Iterator[CheckResult]:
        return (self.result(*_retrieved(trace, group), subject=group[0]) for group in self.must_retrieve)


def check_trace(
    trace: Trace | None, expectation: BaseExpectation, before: Sequence[Trace | None] = ()
) -> Iterator[CheckResult]:
    """Yields the results of all the expectation's checks that need spans.

    `before` are the traces of the earlier messages of the same turn, where a wanted call may have been made as well.
    Those have had their own check for forbidden calls.
    """
    traces = [one or Trace(doubt=NO_SPANS) for one in (*before, trace)]
    for check in expectation.set_checks():
        if check.needs == "spans":
            yield from check.grade_trace(traces[-1] if check.forbids else Trace.joined(traces))


def calls_of(trace: Trace, wanted: WantedCall) -> list[ToolCall]:
    """Returns the calls of this tool, whatever their arguments."""
    return [call for call in trace.tool_calls if any(_is_named(name, wanted) for name in (call.tool, *call.aliases))]


def what_retrieval_did(trace: Trace) -> str:
    """Says in words what retrieval brought, or why it brought nothing."""
    if trace.documents:
        return f"retrieval brought {listed(trace.documents)}"
    if error := next((one.error for one in trace.retrievals if one.error), None):
        return f"retrieval failed: {quote(error)}"
    return "retrieval brought nothing" if trace.retrievals else "the turn has no retrieval span"


def _called(trace: Trace, wanted: WantedCall) -> _Finding:
    calls = calls_of(trace, wanted)
    fitting = [call for call in calls if _has_its_arguments(call, wanted)]
    if call := next((call for call in fitting if not call.error), None):
        return "passed", "called", f"called {_shown(call.tool, call.arguments)}"
    if doubt := _doubt(trace, wanted):
        return "broken", "unclear", doubt
    if fitting:
        return "failed", "call_failed", f"{fitting[-1].tool} was called, and failed: {quote(fitting[-1].error or '')}"
    if calls:
        made = ", ".join(_shown(call.tool, call.arguments) for call in calls[:_MOST_SHOWN])
        return "failed", "other_arguments", f"{_shown(wanted.name, wanted.arguments)} was not called; there was {made}"
    others = f"only {listed([call.tool for call in trace.tool_calls])}" if trace.tool_calls else "nor any other tool"
    return "failed", "not_called", f"{wanted.name} was not called, {others}"


def _not_called(trace: Trace, wanted: WantedCall) -> dict[str, _Finding]:
    """Returns a finding for each tool, as a name with * may forbid several."""
    found: dict[str, _Finding] = {}
    for call in calls_of(trace, wanted):
        if _has_its_arguments(call, wanted, in_part=True):
            found.setdefault(call.tool, ("failed", "called", f"called {_shown(call.tool, call.arguments)}"))
    if found:
        return found
    if doubt := _doubt(trace, wanted):
        return {wanted.name: ("broken", "unclear", doubt)}
    return {wanted.name: ("passed", "not_called", f"no call of {_shown(wanted.name, wanted.arguments)}")}


def _doubt(trace: Trace, wanted: WantedCall) -> str:
    """Returns why a call that the spans do not show may have been made all the same."""
    if wanted.arguments and any(not isinstance(call.arguments, dict) for call in calls_of(trace, wanted)):
        return f"{wanted.name} was called, but its span has no arguments to read; export gen_ai.tool.call.arguments"
    if doubt := _redacted(_as_text([[call.tool, wanted.arguments and call.arguments] for call in trace.tool_calls])):
        return doubt
    if any(not call.tool for call in trace.tool_calls):
        return "a tool was called, but its span does not say which; export gen_ai.tool.name"
    if asked := [tool for tool in trace.asked_in_vain if not tool or _is_named(tool, wanted)]:
        tool = asked[0] or "a tool"
        return f"the model asked for {tool}, and no span shows whether it ran; export execute_tool spans"
    return trace.doubt


def _redacted(text: str) -> str:
    """Returns why a recorded trace cannot be checked, if a secret was taken out of this part of it."""
    from chatproof.redaction.secrets import REDACTED

    reason = f"the recorded trace holds {REDACTED}, so the check cannot see all of it; run the probe again"
    return reason if REDACTED in text else ""


def _misspelling(trace: Trace, wanted: WantedCall) -> list[str]:
    """Returns a warning if the name looks misspelt, as a tool that does not exist would always pass."""
    known = [tool for call in trace.model_calls for tool in call.offered or []]
    known += [name for call in trace.tool_calls for name in (call.tool, *call.aliases)]
    near = get_close_matches(bare_name(wanted.name), map(bare_name, known), 1, 0.85)
    if not near or any(_is_named(tool, wanted) for tool in known):
        return []
    return [f"must_not_call: the backend has no tool {wanted.name}; did you mean {near[0]}?"]


def _retrieved(trace: Trace, group: Sequence[str]) -> _Finding:
    if found := next((one for one in trace.documents for name in group if _is_called(one, name)), None):
        return "passed", "retrieved", f"retrieved {quote(str(found))}"
    is_untold = any(one.documents is None and not one.error for one in trace.retrievals)
    if is_untold or any(not document.names for document in trace.documents):
        fix = "export their ids in gen_ai.retrieval.documents"
        return "broken", "unclear", f"a retrieval span does not name its documents; {fix}"
    if doubt := _redacted(str([one.names for one in trace.documents])) or trace.doubt:
        return "broken", "unclear", doubt
    if not trace.retrievals:
        causes = "either nothing was searched for, or that is not exported"
        return "broken", "unclear", f"the turn has no retrieval span; {causes}"
    missing = f"{quote(group[0])} was not retrieved" if len(group) == 1 else f"none of {listed(group)} was retrieved"
    return "failed", "not_retrieved", f"{missing}; {what_retrieval_did(trace)}"


def _is_called(document: Document, wanted: str) -> bool:
    """Whether the document has this name, or its file has, as "pricing.md" for "docs/pricing.md#3"."""
    whole = [name for one in document.names for name in (one, one.partition("#")[0])]
    return any(_fits_text(wanted, name) for one in whole for name in (one, one.replace("\\", "/").rpartition("/")[2]))


def _is_named(tool: str, wanted: WantedCall) -> bool:
    """Whether it is the wanted tool. Either name may have a server's prefix that the other lacks."""
    is_its_end = bare_name(wanted.name) == tool.casefold()
    return is_its_end or _fits_text(wanted.name, tool) or _fits_text(wanted.name, bare_name(tool))


def _has_its_arguments(call: ToolCall, wanted: WantedCall, *, in_part: bool = False) -> bool:
    return not wanted.arguments or _fits(wanted.arguments, call.arguments, in_part)


def _fits(wanted: Any, given: Any, in_part: bool) -> bool:
    """Compares arguments. `in_part` lets a list have further items, as a forbidden recipient may be one of many."""
    if in_part and wanted and (isinstance(wanted, list) or isinstance(given, list)):
        return all(any(_fits(one, other, in_part) for other in as_list(given)) for one in as_list(wanted))
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(_fits(value, given.get(key), in_part) for key, value in wanted.items())
    if isinstance(wanted, list):
        if not isinstance(given, list) or len(given) != len(wanted):
            return False
        table = [[_fits(one, other, in_part) for other in given] for one in wanted]
        return all(map(any, table)) and all(map(any, zip(*table, strict=True)))
    if wanted is None or given is None:
        return wanted is given
    if not (isinstance(wanted, str) and isinstance(given, str)):  # a model may put a number in quotes
        with suppress(InvalidOperation):
            return Decimal(_as_text(wanted)) == Decimal(_as_text(given))
    return _fits_text(_as_text(wanted), _as_text(given))


def _fits_text(wanted: str, given: str) -> bool:
    """Compares without case and spacing. Only * is a wildcard."""
    pattern, text = (" ".join(one.casefold().split()) for one in (wanted, given))
    return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _shown(tool: str, arguments: Any) -> str:
    return f"{tool}({quote(_as_text(arguments), 300)[1:-1]})" if arguments else tool
