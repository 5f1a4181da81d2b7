"""Check what goes on behind a conversation: the backend's spans, and the records that it leaves."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from chatproof.channel import Guard, Propagator
from chatproof.loading.config import Suite
from chatproof.model.effect import Effect
from chatproof.model.fields import MARKER
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.model.trace import Diagnosis, Trace
from chatproof.probe import Expectation
from chatproof.runner.admission import why_barred
from chatproof.runner.conventions import new_marker
from chatproof.system.heavy_loading import once
from chatproof.tracing.late_calls import ForbiddenCalls
from chatproof.tracing.spans.correlation import SentTurn, new_conversation_id, spans_of_turn, trace_id_in, traceparent
from chatproof.tracing.spans.store import SpanStore
from chatproof.tracing.spans.waiting import NOT_AWAITED, await_trace, note_secrets_in
from chatproof.validators.checks.dead_links import LiveLinks, recorded_live_links
from chatproof.validators.checks.effects import check_effect
from chatproof.validators.checks.traces import check_trace

if TYPE_CHECKING:
    from chatproof.tracing.effects.watch import RecordSource
    from chatproof.tracing.links.requesting import LinkRequests

Diagnose = Callable[[Sequence[TurnResult], Expectation], Diagnosis]
"""Finds the likely cause from the turns up to the one that failed, and what was expected of that."""


@dataclass(frozen=True)
class BackendChecks:
    """What the checks on the backend need for a whole run."""

    suite: Suite
    spans: SpanStore | None = None
    diagnose: Diagnose | None = None
    prohibitions: list[ForbiddenCalls] = field(default_factory=list)
    """Filled as turns are judged, to be checked again when the run ends."""
    is_played_back: bool = False
    """The replies are recordings, with no backend behind them to be checked."""
    link_requests: Callable[[], "LinkRequests"] = field(init=False)
    """Returns what requests links for the whole run."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "link_requests", once(self._new_link_requests))

    def _new_link_requests(self) -> "LinkRequests":
        from chatproof.tracing.links.requesting import LinkRequests  # most runs do without its libraries

        return LinkRequests(self.suite)


class TurnObserver:
    """Follows one conversation's turns into the backend. Apart from `connect`, `turn` and `close`, its calls block."""

    def __init__(self, checks: BackendChecks, marker: str, *, has_an_effect: bool = False) -> None:
        self.marker = marker
        self._has_an_effect = has_an_effect
        self._guard: Guard | None = None
        self._checks, self._suite, self._spans = checks, checks.suite, checks.spans
        self._traces = checks.suite.settings.chat.traces
        self._propagator: Propagator | None = None
        self._id = new_conversation_id()
        self._turns_begun = 0
        self._turns: list[TurnResult] = []
        self._asked: list[SentTurn] = []

    @property
    def may_have_left_a_record(self) -> bool:
        """Tells whether a question with an effect may have reached the bot, even if no turn came of it."""
        return self._has_an_effect and self._turns_begun > 0

    def connect(self, propagator: Propagator) -> None:
        """Sets up the trace context and the guard on hosts. Call it before the chat is opened."""
        if self._has_an_effect:
            self._guard = propagator.keep_from(partial(why_barred, suite=self._suite), self.marker)
        if self._spans and self._traces and self._traces.propagate != "off":
            self._propagator = propagator
            propagator.of_the_connection(traceparent(trace_id_in(self._id, 0)))

    def turn(self, take: Callable[[], TurnResult]) -> TurnResult:
        if self._guard:
            self._guard.before_question()
        self._turns_begun += 1
        trace_id = trace_id_in(self._id, self._turns_begun)
        if self._spans:
            self._spans.refresh()  # so that what goes wrong with a file from here on is known to be in this turn
        if self._propagator:
            self._propagator.of_the_turn(traceparent(trace_id))
        self._turns.append(turn := take())
        if reason := self._why_stopped(turn):
            turn.reply = turn.reply.model_copy(update={"outcome": "unreadable", "finished_because": reason})
        self._asked.append(SentTurn(turn.reply.sent, trace_id, turn.started_at.timestamp(), time.time()))
        return turn

    def why_unverifiable(self, effects: Sequence[Effect]) -> str | None:
        """Tries the places of the records beforehand, so that none is made that could not be found."""
        from chatproof.tracing.effects.watch import why_unusable

        problems = (why_unusable(self._place_of(effect), new_marker()) for effect in effects)
        return next((f"effect: {problem}. Nothing was sent" for problem in problems if problem), None)

    def check_effect(self, turn: TurnResult, expectation: Expectation) -> list[CheckResult]:
        """Watches for the turn's record. Call it before the next turn, which may leave one of its own."""
        effect = expectation.effect
        if not effect or self._checks.is_played_back or not _is_for_the_checks(turn.reply, expectation):
            return []
        from chatproof.tracing.effects.watch import watch

        turn.effect_hash = effect.fingerprint()
        if turn.reply.outcome == "answered" and (reason := self._why_not_its_own(turn)):
            return [CheckResult(name="effect", verdict="broken", code="unclear", reason=reason)]
        seen = watch(self._place_of(effect), effect, self.marker, new_marker)
        if reason := self._why_stopped(turn):  # a page may send the record itself, after the reply
            return [CheckResult(name="effect", verdict="broken", code="stopped", reason=reason)]
        return [check_effect(seen, effect, turn.reply.text)]

    def check_links(self, turn: TurnResult, expectation: Expectation) -> list[CheckResult]:
        if turn.reply.outcome != "answered" or self._checks.is_played_back:
            return []
        return [self._checks.link_requests().check(turn.reply, LiveLinks(expectation).further_hosts)]

    def check_trace(self, turn: TurnResult, expectation: Expectation) -> list[CheckResult]:
        is_checked = expectation.needs_spans and turn.reply.outcome == "answered" and not self._checks.is_played_back
        before = same_turn_before(turn, self._turns) if is_checked else []
        if is_checked:
            self._await(turn, is_needed=True, must_be_whole=bool(expectation.must_not_call))
        for earlier in before:
            self._await(earlier, is_needed=False)
        if expectation.must_not_call and self._spans and (index := self._index_of(turn)) is not None:
            tied = spans_of_turn(self._spans, self._asked, index)
            self._spans.keep(traces := {self._asked[index].trace_id, *(span.trace_id for span in tied.spans)})
            self._checks.prohibitions.append(ForbiddenCalls(self._asked, index, expectation.must_not_call, traces))
        return list(check_trace(turn.trace, expectation, [one.trace for one in before])) if is_checked else []

    def explain(self, failed: TurnResult, expectation: Expectation) -> Diagnosis | None:
        """Finds the likely cause. Every rule reads spans, so a run that receives none has no cause to name."""
        if not (self._spans and self._checks.diagnose) or (index := self._index_of(failed)) is None:
            return None
        for turn in self._turns[: index + 1]:
            if turn.reply.outcome != "not_sent":
                self._await(turn, is_needed=False)
        return self._checks.diagnose(self._turns[: index + 1], expectation)

    def close(self) -> None:
        """Each turn keeps the id by which its trace can be looked up, and none the texts of its spans."""
        for turn, asked in zip(self._turns, self._asked, strict=True) if self._spans else []:
            trace = turn.trace or Trace(id=asked.trace_id, doubt=NOT_AWAITED)
            turn.trace = Trace.model_validate(trace.model_dump())

    def _await(self, turn: TurnResult, *, is_needed: bool, must_be_whole: bool = False) -> None:
        if not (self._spans and self._traces) or (index := self._index_of(turn)) is None:
            return
        if turn.trace and not must_be_whole:
            return
        delay_s = self._traces.delay / 1000
        turn.trace = await_trace(
            self._spans, self._asked, index, delay_s, is_needed=is_needed, must_be_whole=must_be_whole
        )
        note_secrets_in(turn.trace, self._suite.secrets)

    def _why_stopped(self, turn: TurnResult) -> str | None:
        is_reply_missing = turn.reply.outcome not in ("answered", "not_sent")
        return self._guard.why_stopped(is_reply_missing=is_reply_missing) if self._guard else None

    def _why_not_its_own(self, turn: TurnResult) -> str | None:
        if not any(self.marker in one.question for one in self._asked):
            return f"no question that was sent has {MARKER}, so nothing tells this conversation's record from another"
        if self._index_of(turn) not in (None, len(self._turns) - 1):
            return "a record may be a later question's; check the effect before the next one is asked"
        return None

    def _index_of(self, turn: TurnResult) -> int | None:
        return next((index for index, one in enumerate(self._turns) if one is turn), None)

    def _place_of(self, effect: Effect) -> "RecordSource":
        from chatproof.tracing.effects import watch as sources  # most runs do without their libraries

        if effect.call:
            return sources.FunctionSource(effect)
        return sources.EndpointSource(effect, self._suite.settings, self._suite.storage_state, self._suite.secrets)


def same_turn_before(turn: TurnResult, turns: Sequence[TurnResult]) -> list[TurnResult]:
    """Returns the messages before this one that belong to the same turn of the probe."""
    groups = Attempt(turns=list(turns)).by_probe_turn
    return next((group[:at] for group in groups for at, one in enumerate(group) if one is turn), [])


def checks_on_the_record(
    recorded: TurnResult, expectation: Expectation, conversation: Sequence[TurnResult] = ()
) -> list[CheckResult]:
    """Returns the backend checks of a stored turn. Its trace is checked anew; its links and effect are as then."""
    before = [one.trace for one in same_turn_before(recorded, conversation)]
    checks = list(check_trace(recorded.trace, expectation, before)) if recorded.reply.outcome == "answered" else []
    if (links := LiveLinks(expectation)).is_set and recorded.reply.outcome == "answered":
        checks.insert(0, recorded_live_links(recorded.checks, links.further_hosts))
    if not (expectation.effect and _is_for_the_checks(recorded.reply, expectation)):
        return checks
    is_the_same = recorded.effect_hash == expectation.effect.fingerprint()
    seen = [check for check in recorded.checks if check.name == "effect" and is_the_same]
    reason = "no look for this effect is recorded, and only a run can take one"
    return [*(seen or [CheckResult(name="effect", verdict="broken", code="not_looked", reason=reason)]), *checks]


def _is_for_the_checks(reply: Reply, expectation: Expectation) -> bool:
    """Tells whether the verdict is still open after the outcome."""
    return reply.outcome == "answered" or (reply.outcome == "not_sent" and expectation.expect == "any")
