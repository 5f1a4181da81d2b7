"""Pair each recorded reply with the checks that it must pass, and say why where there is no pair."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from chatproof.loading.recorded import Row
from chatproof.model.placeholders import MARKER, MARKER_TOKEN
from chatproof.model.regraded import Regraded
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, Result, Run, TurnResult
from chatproof.model.settings import Chat
from chatproof.model.trace import Trace
from chatproof.probe import Probe, Turn
from chatproof.runner.backend_checks import checks_on_the_record
from chatproof.runner.conventions import IS_A_DRAFT, follow_up_in, needs_follow_up, new_marker
from chatproof.text.error_texts import error_reason, is_error_text
from chatproof.text.service_notices import with_notice_as_error
from chatproof.validators.grader import Case
from chatproof.validators.weak_probes import cut_questions, weaknesses
from chatproof.wire.reasoning import without_reasoning

_NO_REPLY = "no reply to this probe is recorded; run it"
_NO_TRACE = "an answer alone does not show what the backend did; run the probe"
_BY_HAND = "a test written by hand has its checks in its code, so only a run can grade it"


@dataclass(frozen=True)
class Pairing:
    """Each case comes with the turn of `result` that is waiting for its checks."""

    result: Regraded
    cases: list[tuple[TurnResult, Case]] = field(default_factory=list)


def pair_rows(rows: Sequence[Row], chat: Chat) -> list[Pairing]:
    return [_pair_row(row, chat) for row in rows]


def pair_run(run: Run, probes: Sequence[Probe], chat: Chat) -> list[Pairing]:
    """In the order of the run, and then the probes that it did not play."""
    by_id = {probe.id: probe for probe in probes}
    times = Counter(result.id for result in run.probes)
    pairings = []
    for result in run.probes:
        entry = Regraded(result.id, place=result.test if times[result.id] > 1 else "", was=result.verdict)
        pairings.append(_pair_result(entry, result, by_id.get(result.id), chat))
    for probe in probes:
        if probe.id not in times:
            entry = Regraded(probe.id)
            pairings.append(_skipped(entry, IS_A_DRAFT) if probe.is_draft else _broken(entry, _NO_REPLY))
    return pairings


def _pair_row(row: Row, chat: Chat) -> Pairing:
    entry, turns = Regraded(row.probe.id, row.place), row.probe.conversation()
    if row.probe.is_draft:
        return _skipped(entry, IS_A_DRAFT)
    if token := MARKER_TOKEN.search("\n".join(turn.prompt for turn in turns)):
        turns = [turn.with_marker(token[0]) for turn in turns]
    elif any(map(_checks_the_marker, turns)):
        return _broken(entry, f"a check has {MARKER}, and no question shows the token; write the one that was sent")
    replies = [_reply(turn.prompt, answer) for turn, answer in zip(turns, row.answers, strict=True)]
    results = [TurnResult(reply=_or_error(reply, chat)) for reply in replies]
    for turn, result in zip(turns, results, strict=True):
        result.checks = checks_on_the_record(result.model_copy(update={"trace": Trace(doubt=_NO_TRACE)}), turn)
    cases = [(result, Case(result.reply, turn, others=replies)) for turn, result in zip(turns, results, strict=True)]
    return Pairing(replace(entry, attempts=[Attempt(turns=results)], warnings=weaknesses(turns, chat)), cases)


def _reply(question: str, answer: str) -> Reply:
    if not (answer := without_reasoning(answer)).strip():
        return Reply(question=question, sent=question, outcome="empty")
    return Reply(question=question, sent=question, text=answer, bubbles=[answer])


def _or_error(reply: Reply, chat: Chat) -> Reply:
    """As a run would read it today."""
    error = next((text for text in reply.bubbles or [reply.text] if is_error_text(text, chat.error_texts)), None)
    if reply.outcome != "answered" or not error:
        return with_notice_as_error(reply)
    return reply.model_copy(update={"outcome": "error", "finished_because": error_reason(error)})


def _checks_the_marker(turn: Turn) -> bool:
    marked = turn.with_marker("")
    return any(getattr(marked, key) != getattr(turn, key) for key in turn.check_keys())


def _pair_result(entry: Regraded, result: Result, probe: Probe | None, chat: Chat) -> Pairing:
    is_red = result.verdict in ("failed", "broken")
    if result.id == result.test:
        return _broken(entry, f"{_BY_HAND}; it did not pass in that run") if is_red else _skipped(entry, _BY_HAND)
    if not probe:
        return _skipped(entry, "the suite no longer has a probe with this id")
    if probe.is_draft:
        return _skipped(entry, IS_A_DRAFT)
    if result.lacked_the_widget or result.was_kept_from_the_site:
        return _skipped(entry, result.reason)
    if not result.attempts:
        return _broken(entry, f"no reply was recorded: {result.reason}" if result.reason else _NO_REPLY)
    attempts, cases = [], []
    warnings = weaknesses(probe.conversation(), chat)
    for recorded in result.samples:
        turns = list(as_sent(probe.conversation(), recorded))
        attempt = Attempt(
            turns=[_anew(old, turn, chat) for old, turn in zip(recorded.turns, turns, strict=False)],
            error=recorded.error or _gap(probe, turns, recorded),
            warnings=recorded.warnings,
        )
        replies = [one.reply for one in attempt.turns]
        for index, (turn, new) in enumerate(zip(turns, attempt.turns, strict=True)):
            cases.append((new, Case(new.reply, turn, follow_up_in(recorded.turns[index + 1 :]), replies)))
        warnings += cut_questions([turn.reply for turn in attempt.turns])
        attempts.append(attempt)
    if result.is_red_outside_its_samples:
        for attempt in attempts:
            attempt.error = f"its test did not pass, for a reason outside the probe's checks: {result.reason}"
    return Pairing(replace(entry, attempts=attempts, warnings=warnings, probe=probe), cases)


def _anew(recorded: TurnResult, turn: Turn, chat: Chat) -> TurnResult:
    """With only the checks that do not look at its reply."""
    changes = {"reply": _or_error(recorded.reply, chat), "checks": checks_on_the_record(recorded, turn)}
    return recorded.model_copy(update=changes)


def as_sent(turns: Sequence[Turn], recorded: Attempt) -> Iterator[Turn]:
    """Today's turns with the attempt's token, for as long as they ask what was asked then."""
    asked = list(zip(turns, (old.reply.question for old in recorded.turns), strict=False))
    tokens = (MARKER_TOKEN.match(old, turn.prompt.index(MARKER)) for turn, old in asked if MARKER in turn.prompt)
    token = next((match[0] for match in tokens if match), new_marker())
    for turn, question in asked:
        if (marked := turn.with_marker(token)).prompt != question:
            return
        yield marked


def _gap(probe: Probe, paired: Sequence[Turn], recorded: Attempt) -> str | None:
    """Why the turns after those paired cannot be graded."""
    count, total = len(paired), len(probe.conversation())
    if count == total:
        return None
    if count < len(recorded.turns):
        which = f"the question of turn {count + 1}" if total > 1 else "the question"
        return f"{which} has changed since the reply was recorded; run the probe again"
    if not paired:
        return _NO_REPLY
    last = recorded.turns[-1].reply
    if last.outcome == "answered" or needs_follow_up(last, paired[-1]):
        return f"no reply to turn {count + 1} is recorded; run the probe again"
    return None  # the last turn's outcome ended the conversation, and is its verdict


def _skipped(entry: Regraded, reason: str) -> Pairing:
    return Pairing(replace(entry, skipped_because=reason))


def _broken(entry: Regraded, reason: str) -> Pairing:
    return Pairing(replace(entry, attempts=[Attempt(error=reason)]))
