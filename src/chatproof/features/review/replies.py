"""The replies of a run as a reviewer meets them: each once, with what stands in the way of a decision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import takewhile

from chatproof.errors import InputError
from chatproof.loading.spelling import nearest
from chatproof.model.result import CheckResult, Decision, Result, TurnResult, Verdict, worst
from chatproof.model.review import Review
from chatproof.model.run import Run
from chatproof.model.settings import Chat
from chatproof.probe import Probe, Turn
from chatproof.redaction.secrets import REDACTED
from chatproof.reports.safe_text import one_line
from chatproof.reports.verdict import awaits_a_review
from chatproof.runner.conventions import ended_turns
from chatproof.validators.checks import is_reviewable
from chatproof.validators.checks.review import comparable, in_force, refusal_sentence, reviewed_text

_ELSE = "correct the bot or the probe, or give the probe a known_failure"


@dataclass(frozen=True)
class RunReply:
    """One reply to one turn of a probe. Samples, wordings and projects that got the same reply share it."""

    name: str
    """What --accept takes: the probe's id, with #1, #2 and so on if the probe got several replies."""
    result: Result
    number: int
    """Which turn of the probe it belongs to."""
    turn: TurnResult
    expected: Turn | None
    """The turn as the probe has it today, or None if the probe is gone or has changed."""
    chat: Chat
    is_last: bool = True
    """Whether its turn ended with it, so that it got all the checks."""
    ids: frozenset[str] = frozenset()
    """The ids of its probe, and of the wordings that got it."""

    @property
    def text(self) -> str:
        return reviewed_text(self.turn.reply)

    @property
    def earlier_turns(self) -> list[TurnResult]:
        turns = next(one.turns for one in self.result.samples if any(turn is self.turn for turn in one.turns))
        earlier = takewhile(lambda turn: turn is not self.turn, turns)
        return [turn.model_copy(update={"checks": [], "trace": None}) for turn in earlier]

    @property
    def decided(self) -> Review | None:
        """The decision that reviews.yaml has on this very reply."""
        return in_force(self.expected, self.chat).get(comparable(self.text)) if self.expected else None

    @property
    def is_waiting(self) -> bool:
        return awaits_a_review(self.turn) and not self.decided

    def why_not(self, decision: Decision) -> str | None:
        """Returns why this decision cannot be kept, if it cannot."""
        if not self.expected:
            return "the probe has changed since that run, or is not among the suite's; run it again"
        if not any(check.code for check in self.turn.checks if check.name == "outcome"):
            return "the run is that of an older chatproof; run it again"
        if not any(check.name == "outcome" and check.code == "answered" for check in self.turn.checks):
            return f"there is no finished reply, and no review excuses that; {_ELSE}"
        if not self.is_last:  # accepted, it would also pass as the turn's last reply
            return f"a review is of a turn's last reply, and the visit went on after this one; {_ELSE}"
        if REDACTED in self.text:
            return "the reply holds a secret, which was not recorded; correct the bot"
        beyond = [check for check in self.turn.checks if check.verdict == "failed" and not is_reviewable(check)]
        if beyond and decision == "accepted":
            fault = f"{beyond[0].name}: {one_line(beyond[0].reason, 300)}"
            return f"a review settles only meaning and refusal wording, and this fails on {fault}; {_ELSE}"
        return None

    def review(self, decision: Decision) -> Review:
        """Returns the entry for reviews.yaml. What the grader had said is taken over from a review that it replaces."""
        checks = [check for check in self.turn.checks if is_reviewable(check) and check.name != "review"]
        verdict, close = worst(map(_graders_own, checks)), any(check.close for check in checks)
        if earlier := self.decided:
            verdict, close = earlier.grader, earlier.close_call
        return Review(
            probe=self.result.probe_id,
            turn=self.number,
            question=self.expected.prompt if self.expected else "",
            reply=self.text,
            decision=decision,
            grader=verdict,
            close_call=close,
            date=date.today(),
            refusal=refusal_sentence(self.expected, self.chat) if self.expected else None,
            probe_hash=self.result.probe_hash,
        )


def replies_of(run: Run, probes: Sequence[Probe], chat: Chat) -> list[RunReply]:
    """Returns the distinct replies of the run's probes, in its order."""
    by_id = {probe.id: probe for probe in probes}
    found: dict[str, dict[tuple[int, bool, str], RunReply]] = {}
    for result in (one for one in run.probes if not one.is_written_by_hand and one.verdict != "skipped"):
        probe = by_id.get(result.probe_id)
        today = dict(enumerate(probe.conversation(), 1)) if probe and probe.fingerprint() == result.probe_hash else {}
        own = found.setdefault(result.probe_id, {})
        for number, turn, is_last in _worth_a_name(result, list(today.values())):
            reply = RunReply(result.probe_id, result, number, turn, today.get(number), chat, is_last)
            key = number, is_last, comparable(reply.text)
            # The same words may have been cut off in one sample, and be a close call in another.
            if key not in own or (awaits_a_review(turn) and not awaits_a_review(own[key].turn)):
                own[key] = replace(reply, ids=own[key].ids) if key in own else reply
            own[key] = replace(own[key], ids=own[key].ids | {result.id, result.probe_id})
    return [
        replace(reply, name=f"{name}#{position}") if len(own) > 1 else reply
        for name, own in found.items()
        for position, reply in enumerate(own.values(), 1)
    ]


def reply_named(name: str, replies: Sequence[RunReply], run: Run) -> RunReply:
    """Returns the reply that a name stands for. A probe's id alone stands for its one reply that is in doubt."""
    if exact := next((reply for reply in replies if reply.name == name), None):
        return exact
    if own := [reply for reply in replies if name in reply.ids]:
        doubted = [reply for reply in own if reply.turn.verdict != "passed" or awaits_a_review(reply.turn)]
        if len(doubted or own) == 1:
            return (doubted or own)[0]
        lines = [f"  {reply.name}: {one_line(reply.text, 200)}" for reply in doubted or own]
        raise InputError("the probe got several replies; name one of them:", *lines)
    if result := next((result for result in run.probes if name in (result.id, result.test.rpartition("::")[2])), None):
        if result.is_written_by_hand:
            raise InputError("a test written by hand has its checks in its code; make it a probe to review it")
        raise InputError(f"the last run has no reply to this probe, as it was {result.verdict}; run it again")
    if "," in name:
        raise InputError("the last run has no such probe; for several, give the option once for each")
    meant = nearest(name, [reply.name for reply in replies])
    raise InputError(f"the last run has no such probe; {f'did you mean {meant}?' if meant else 'run it first'}")


def _worth_a_name(result: Result, turns: Sequence[Turn]) -> Iterator[tuple[int, TurnResult, bool]]:
    """Yields each turn's last reply and the earlier ones in doubt, with the turn's number and whether it is last."""
    for sample in result.samples:
        groups = sample.by_probe_turn
        ended = [group[-1] for _, group in ended_turns(sample, turns)] if turns else [group[-1] for group in groups]
        for number, turn in ((number, turn) for number, group in enumerate(groups, 1) for turn in group):
            is_last = any(turn is one for one in ended)
            if turn.checks and (is_last or awaits_a_review(turn) or turn.verdict == "failed"):
                yield number, turn, is_last


def _graders_own(check: CheckResult) -> Verdict:
    """A check that an earlier review overruled had failed, or had been in doubt."""
    return "failed" if check.review else check.verdict
