"""The tests that passed as they are, and how one written by hand is run again with one of its replies broken."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count

import pytest

from chatproof.features.sabotage.breaks import Break
from chatproof.features.sabotage.breaks.analysis import PassedReply
from chatproof.features.sabotage.breaks.editing import with_text
from chatproof.features.sabotage.grading import grade_by_rerunning
from chatproof.features.sabotage.page.live import ContextSetup, Plan, Saboteur
from chatproof.features.sabotage.page.playback import TrafficRecording
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, Result, TurnResult
from chatproof.model.sabotage import IN_THE_PAGE, Fate
from chatproof.plugin.chat import CHAT, REPLAY
from chatproof.plugin.private_pytest import run_unreported
from chatproof.plugin.repeating import in_session
from chatproof.plugin.state import probe_of
from chatproof.probe import Expectation, Turn
from chatproof.reports.safe_text import one_line
from chatproof.runner.conventions import FOLLOW_UP
from chatproof.runner.regrade import as_sent

Graded = tuple[PassedReply, Break]

# It answers no question, not even one for a yes or no.
_ANY_TEXT = "Noted."


@dataclass
class Target:
    """A test that passed, with the `replies` of its conversation, and those of them that may be broken."""

    item: pytest.Item
    result: Result
    replies: list[Reply]
    uses_only_page: bool = False
    passed_replies: list[PassedReply] = field(default_factory=list)

    def add(self, turn: int, expectations: list[Expectation], greeting: str) -> None:
        reply, earlier = self.replies[turn - 1], [one.text for one in self.replies[: turn - 1] if one.text]
        if reply.outcome == "answered":
            self.passed_replies.append(PassedReply(turn, reply, expectations, earlier[-1] if earlier else greeting))


def target_of(item: pytest.Item, result: Result, watcher: Saboteur) -> Target:
    """Gathers the replies of a test. The watcher has seen its page."""
    seen, turns = watcher.turns, turns_asked_by(item)
    greeting = seen[0].previous if seen else ""
    if probe := probe_of(item):
        target = Target(item, result, [turn.reply for turn in result.samples[0].turns])
        target.passed_replies = list(last_replies(probe.conversation(), result.samples[0]))
    elif turns:
        target = Target(item, result, replies := [turn.reply for turn in turns])
        is_follow_up = len(replies) > 1 and replies[-2].outcome == "not_sent" and replies[-1].question == FOLLOW_UP
        expected = item.stash[CHAT].dialogue.expected
        met = [one for one in expected if all(check.verdict == "passed" for check in one.checks)]
        for number, played in enumerate(turns[: -1 if is_follow_up else None], 1):
            target.add(number, [one.expectation for one in met if one.turn is played], greeting)
    else:
        replies = [Reply(question=one.question, sent=one.question, text=one.text, bubbles=[one.text]) for one in seen]
        attempts = [Attempt(turns=[TurnResult(reply=reply) for reply in replies])] if replies else result.attempts
        target = Target(item, result.model_copy(update={"attempts": attempts}), replies, uses_only_page=True)
        if replies and replies[-1].text:
            target.add(len(replies), [], greeting)
    return target


def last_replies(turns: list[Turn], sample: Attempt) -> Iterator[PassedReply]:
    """Yields the reply that ends each turn of a probe. Those before it have only prohibitions, which no break tries."""
    replies, number = [one.reply for one in sample.turns], 0
    for at, (turn, played) in enumerate(zip(as_sent(turns, sample), sample.turns, strict=False)):
        number += not played.continues
        is_last = not any(following.continues for following in sample.turns[at + 1 : at + 2])
        # A turn that checks nothing only leads up to the next.
        is_minded = turn.reply_keys() or turn.expect != "answer" or number == len(turns)
        if is_last and is_minded and played.reply.outcome == "answered":
            previous = next((one.text for one in reversed(replies[:at]) if one.text), "")
            # The breaks are in English, for which `language` would seem to catch them.
            turn = turn.model_copy(update={"language": []})
            yield PassedReply(number, played.reply, [turn], previous, played.action, replies if turn.is_a_visit else ())


def turns_asked_by(item: pytest.Item) -> list[TurnResult]:
    """Returns the turns that the test's latest run took through `chat`."""
    return item.stash[CHAT].turns if CHAT in item.stash else []


class Rerunner:
    """Runs one test with breaks. Red counts as caught only if the same run is green with the right reply."""

    def __init__(self, target: Target, setup: ContextSetup, watcher: Saboteur, recording: TrafficRecording) -> None:
        self._target, self._setup, self._watcher = target, setup, watcher
        self._why_unsound: dict[int, str] = {}
        self._playback = recording.playback_of(target.replies)

    def grade(self, graded: list[Graded]) -> Iterator[Graded]:
        """Grades anew the breaks of the replies that the test minds. Any other only leads up to the next."""
        target, playback = self._target, self._playback
        if playback and (self._unsound_because(target.passed_replies[-1]) or not playback.was_played_to_its_end):
            self._playback, self._why_unsound = None, {}
        for passed in target.passed_replies:
            rerun = partial(self.with_break, passed)
            is_checked = passed.expectations or passed.turn == len(target.replies)
            if is_checked or rerun("any-text", with_text(passed.reply, _ANY_TEXT))[0] != "survived":
                for one in (one for its, one in graded if its is passed):
                    yield passed, grade_by_rerunning(passed, one, rerun, is_free=self._playback is not None)

    def with_break(self, passed: PassedReply, name: str, broken: Reply) -> tuple[Fate, str]:
        if doubt := self._why_unsound.get(passed.turn):
            return "undecided", doubt
        fate, reason = self._with(passed, name, broken)
        if fate == "caught" and (doubt := self._unsound_because(passed)):
            return "undecided", doubt
        return fate, reason

    def _unsound_because(self, passed: PassedReply) -> str:
        """Returns why a red run would prove nothing, or an empty text."""
        if passed.turn not in self._why_unsound:
            fate, reason = self._with(passed, "unbroken", passed.reply)
            self._why_unsound[passed.turn] = (
                "" if fate == "survived" else f"run again with its right reply, it does not pass: {reason}"
            )
        return self._why_unsound[passed.turn]

    def _with(self, passed: PassedReply, name: str, broken: Reply) -> tuple[Fate, str]:
        """Runs it with one break. The reader reads the reply first, as it would notice text that was never sent."""
        target, has_a_page, swapped = self._target, self._setup.site is not None, []
        questions = [reply.sent for reply in target.replies[: passed.turn] if reply.sent.strip()]
        is_live = has_a_page and (name in IN_THE_PAGE or target.uses_only_page)
        plan = Plan(questions, name, broken.text, self._watcher.lines_beside(passed.reply), is_held=not is_live)
        saboteur, turns = Saboteur(plan), count(1)

        def swap(reply: Reply) -> Reply:
            if is_live or next(turns) != passed.turn or reply.outcome != "answered":
                return reply
            saboteur.break_now()
            swapped.append(reply)
            return broken

        target.item.stash[REPLAY] = swap
        failure = self._run(saboteur)
        was_broken = bool(swapped) or saboteur.has_struck
        if failure is not None and not was_broken:
            return "undecided", f"it went red before any break: {failure}"
        if failure is not None and self._had_a_mishap(passed):
            return "undecided", f"it went red for another reason: {failure}"
        if failure is not None:
            return "caught", failure
        # One that does not wait for the reply has passed without any.
        if was_broken or (target.uses_only_page and any(turn.is_target for turn in saboteur.turns)):
            return "survived", ""
        if not has_a_page:
            return "undecided", "run again, it got no reply that could be broken"
        return "undecided", "its reply was not found in the page, so it could not be broken there"

    def _had_a_mishap(self, passed: PassedReply) -> bool:
        """Tells whether the bot failed in another turn, say at a rate limit, or a model gave no verdict."""
        pairs = zip(turns_asked_by(self._target.item), self._target.replies, strict=False)
        return any(
            is_a_mishap(turn, right, passed, is_the_broken_one=number == passed.turn)
            for number, (turn, right) in enumerate(pairs, 1)
        )

    def _run(self, saboteur: Saboteur) -> str | None:
        """Runs the test, and returns why it did not pass, or None."""
        item = self._target.item
        with self._setup.attaching(saboteur, self._playback):
            reports = run_unreported(item, in_session(item))
        sent = sum(turn.reply.outcome != "not_sent" for turn in turns_asked_by(item))
        self._setup.count(sent or len(saboteur.turns), self._playback)
        for report in (report for report in reports if report.failed):
            crash = getattr(report.longrepr, "reprcrash", None)
            message = str(crash.message if crash else report.longrepr).strip().partition("\n")[0]
            return one_line(re.sub(r"^chatproof\.[\w.]+: ", "", message), 1000)
        return None


def is_a_mishap(turn: TurnResult, right: Reply, passed: PassedReply, *, is_the_broken_one: bool) -> bool:
    if turn.reply.outcome != right.outcome:
        return not is_the_broken_one
    # A team's own check that crashes turns the suite red all the same.
    own = {getattr(check, "__name__", type(check).__name__) for one in passed.expectations for check in one.checks}
    return turn.verdict == "broken" and not any(one.name in own and one.verdict == "broken" for one in turn.checks)
