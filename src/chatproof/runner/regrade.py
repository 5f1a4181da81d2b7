"""Grade recorded replies again: pair each with the checks that it must pass today, or say why there are none."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from chatproof.errors import describe_crash
from chatproof.loading.recorded import RecordedProbe
from chatproof.loading.weak_probes import cut_questions, weaknesses
from chatproof.model.fields import MARKER, MARKER_TOKEN
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, Result, TurnResult, Verdict
from chatproof.model.run import Run
from chatproof.model.settings import Chat
from chatproof.model.trace import Trace
from chatproof.probe import Probe, Turn
from chatproof.runner.backend_checks import checks_on_the_record
from chatproof.runner.conventions import ended_turns, follow_up_in, marker_in, needs_follow_up, new_marker, visitor_hash
from chatproof.runner.voting import vote
from chatproof.text.error_texts import error_reason, is_error_text
from chatproof.text.service_notices import with_notice_as_error
from chatproof.validators.grader import Case, Grader
from chatproof.wire.reasoning import without_reasoning

_NO_REPLY = "no reply to this probe is recorded; run it"
_NO_TRACE = "an answer alone does not show what the backend did; run the probe"
_BY_HAND = "a test written by hand has its checks in its code, so only a run can grade it"


@dataclass(frozen=True)
class RegradedProbe:
    """A probe with replies that were recorded earlier, and what grading them now gives.

    `place` tells apart those with one id. `was` is the verdict in the recorded run, if there is one. `cases` are what
    the grader is to be asked, each with the turn of `attempts` that waits for its checks.
    """

    id: str
    place: str = ""
    attempts: list[Attempt] = field(default_factory=list)
    skipped_because: str = ""
    was: Verdict | Literal["skipped"] | None = None
    warnings: list[str] = field(default_factory=list)
    probe: Probe | None = None
    cases: list[tuple[TurnResult, Case]] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict | Literal["skipped"]:
        return vote(self.attempts, self.probe).verdict if self.attempts else "skipped"

    @property
    def ungraded_because(self) -> str:
        """Say why some or all of it has no checks."""
        reasons = [self.skipped_because, *(attempt.error for attempt in self.attempts)]
        return "\n".join(dict.fromkeys(filter(None, reasons)))

    @property
    def all_warnings(self) -> list[str]:
        return list(dict.fromkeys([*self.warnings, *(text for one in self.attempts for text in one.all_warnings)]))

    def checks(self) -> Iterator[tuple[dict[str, int], CheckResult]]:
        """Yield each check with the number of its attempt, its probe's turn and its reply, where there are several."""
        for attempt_number, attempt in enumerate(self.attempts, 1):
            for turn_number, group in enumerate(attempt.by_probe_turn, 1):
                for reply_number, turn in enumerate(group, 1):
                    position = {"attempt": attempt_number} if len(self.attempts) > 1 else {}
                    position |= {"turn": turn_number} if len(attempt.turns) > 1 else {}
                    position |= {"reply": reply_number} if len(group) > 1 else {}
                    yield from ((position, check) for check in turn.checks)


def pair_rows(rows: Sequence[RecordedProbe], chat: Chat) -> list[RegradedProbe]:
    """Pair the answers of each line of a file with the probe on that line."""
    return [replace(_pair_row(row, chat), place=row.place) for row in rows]


def pair_run(run: Run, probes: Sequence[Probe], chat: Chat) -> list[RegradedProbe]:
    """Pair the run's replies with the probes of the same id, in its order. The probes that it did not play follow."""
    by_id, times = {probe.id: probe for probe in probes}, Counter(result.id for result in run.probes)
    paired = []
    for result in run.probes:
        place = result.test if times[result.id] > 1 else ""
        paired.append(replace(_pair_result(result, by_id.get(result.id), chat), was=result.verdict, place=place))
    unplayed = {probe.id: probe.skipped_because for probe in probes if probe.id not in times}
    return paired + [_skipped(name, why) if why else _broken(name, _NO_REPLY) for name, why in unplayed.items()]


def regrade(probes: Sequence[RegradedProbe], grader: Grader, on_reply: Callable[[], None]) -> Iterator[RegradedProbe]:
    """Fill in the checks of each probe, and yield it as soon as its replies are graded."""
    checks = _grade_all([case for probe in probes for _, case in probe.cases], grader)
    for probe in probes:
        for turn, _ in probe.cases:
            turn.checks[:0] = next(checks)
            on_reply()
        yield probe


def as_sent(turns: Sequence[Turn], recorded: Attempt) -> Iterator[Turn]:
    """Yield what holds today for each recorded turn, with the attempt's token, while the probe asks what it asked."""
    token, ended = marker_in(recorded, turns) or new_marker(), len(list(ended_turns(recorded, turns)))
    for at, (written, (first, *later)) in enumerate(zip(turns, recorded.by_probe_turn, strict=False)):
        turn = written.with_marker(token)
        if (turn.opening and turn.prompt != first.reply.question) or visitor_hash(turn) != first.visitor_hash:
            return
        yield from (turn.before(following.action) for following in later)
        yield turn if at < ended else turn.before_the_last()


def _pair_row(row: RecordedProbe, chat: Chat) -> RegradedProbe:
    name, turns = row.probe.id, row.probe.conversation()
    if reason := row.probe.skipped_because:
        return _skipped(name, reason)
    if token := MARKER_TOKEN.search("\n".join(turn.may_send for turn in turns)):
        turns = [turn.with_marker(token[0]) for turn in turns]
    elif any(getattr(turn.with_marker(""), key) != getattr(turn, key) for turn in turns for key in turn.check_keys()):
        return _broken(name, f"a check has {MARKER}, and no question shows the token; write the one that was sent")
    replies = [_reply(turn.prompt, answer) for turn, answer in zip(turns, row.answers, strict=True)]
    results = [TurnResult(reply=_with_error_outcome(reply, chat)) for reply in replies]
    for turn, result in zip(turns, results, strict=True):
        result.expect, result.action = turn.expect, turn.opening.kind if turn.opening else "ask"
        result.checks = checks_on_the_record(result.model_copy(update={"trace": Trace(doubt=_NO_TRACE)}), turn)
    cases = [(result, Case(result.reply, turn, others=replies)) for turn, result in zip(turns, results, strict=True)]
    warnings = weaknesses(turns, chat)
    return RegradedProbe(name, attempts=[Attempt(turns=results)], warnings=warnings, probe=row.probe, cases=cases)


def _reply(question: str, answer: str) -> Reply:
    if not (answer := without_reasoning(answer)).strip():
        return Reply(question=question, sent=question, outcome="empty")
    return Reply(question=question, sent=question, text=answer, bubbles=[answer])


def _with_error_outcome(reply: Reply, chat: Chat) -> Reply:
    """Make it an error reply if a run would take it for one today."""
    error = next((text for text in reply.bubbles or [reply.text] if is_error_text(text, chat.error_texts)), None)
    if reply.outcome != "answered" or not error:
        return with_notice_as_error(reply)
    return reply.model_copy(update={"outcome": "error", "finished_because": error_reason(error)})


def _pair_result(result: Result, probe: Probe | None, chat: Chat) -> RegradedProbe:
    name, is_red = result.id, result.verdict in ("failed", "broken")
    if result.is_written_by_hand:
        return _broken(name, f"{_BY_HAND}; it did not pass in that run") if is_red else _skipped(name, _BY_HAND)
    if not probe:
        return _skipped(name, "the suite no longer has a probe with this id")
    if reason := probe.skipped_because:
        return _skipped(name, reason)
    if result.lacked_the_widget or result.was_kept_from_the_site:
        return _skipped(name, result.reason)
    if not result.attempts:
        return _broken(name, f"no reply was recorded: {result.reason}" if result.reason else _NO_REPLY)
    attempts, cases = [], []
    warnings = weaknesses(probe.conversation(), chat)
    for recorded in result.samples:
        turns = list(as_sent(probe.conversation(), recorded))
        error = recorded.error or _why_unpaired(probe, turns, recorded)
        attempts.append(attempt := Attempt(error=error, warnings=recorded.warnings))
        replies = [_with_error_outcome(old.reply, chat) for old in recorded.turns[: len(turns)]]
        for index, (turn, old, reply) in enumerate(zip(turns, recorded.turns, replies, strict=False)):
            today = {"reply": reply, "expect": turn.expect, "checks": checks_on_the_record(old, turn, recorded.turns)}
            attempt.turns.append(old.model_copy(update=today))
            cases.append((attempt.turns[-1], Case(reply, turn, follow_up_in(recorded.turns[index + 1 :]), replies)))
        warnings += cut_questions(replies)
    if result.is_red_outside_its_samples:
        for attempt in attempts:
            attempt.error = f"its test did not pass, for a reason outside the probe's checks: {result.reason}"
    return RegradedProbe(name, attempts=attempts, warnings=warnings, probe=probe, cases=cases)


def _why_unpaired(probe: Probe, paired: Sequence[Turn], recorded: Attempt) -> str | None:
    """Say why the turns after those paired cannot be graded."""
    count, total = sum(not turn.continues for turn in recorded.turns[: len(paired)]), len(probe.conversation())
    if count == total:
        return None
    if len(paired) < len(recorded.turns):
        is_plain = probe.conversation()[count].is_one_message and not recorded.turns[len(paired)].visitor_hash
        which = ("the question" if is_plain else "the visitor's part") + f" of turn {count + 1}" * (total > 1)
        return f"{which} has changed since the reply was recorded; run the probe again"
    if not paired:
        return _NO_REPLY
    last = recorded.turns[-1].reply
    if last.outcome == "answered" or needs_follow_up(last, paired[-1]):
        return f"no reply to turn {count + 1} is recorded; run the probe again"
    return None  # the last turn's outcome ended the conversation, and is its verdict


def _skipped(name: str, reason: str) -> RegradedProbe:
    return RegradedProbe(name, skipped_because=reason)


def _broken(name: str, reason: str) -> RegradedProbe:
    return RegradedProbe(name, attempts=[Attempt(error=reason)])


def _grade_all(cases: Sequence[Case], grader: Grader) -> Iterator[list[CheckResult]]:
    """Grade the cases in batches. A crash does not tell which case it was, so after one the rest go one at a time."""
    graded = 0
    try:
        for checks in grader.grade_all(cases):
            graded += 1
            yield checks
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # sys.exit(0) in a team's own check must not end the command with a pass
        if len(cases) == 1:
            yield [CheckResult(name="grading", verdict="broken", code="crashed", reason=describe_crash(error))]
        else:
            yield from (checks for case in cases[graded:] for checks in _grade_all([case], grader))
