"""Run a test written by hand again, with one of its replies broken."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import count

from chatproof.features.sabotage.breaks.editing import with_text
from chatproof.features.sabotage.page.live import ContextSetup
from chatproof.features.sabotage.page.playback import TrafficRecording
from chatproof.features.sabotage.page.saboteur import Plan, Saboteur
from chatproof.features.sabotage.passed_reply import PassedReply
from chatproof.features.sabotage.targets import Target
from chatproof.model.reply import Reply
from chatproof.model.result import TurnResult
from chatproof.model.sabotage import IN_THE_PAGE, Fate
from chatproof.plugin.chat import CHAT
from chatproof.plugin.hooks import Replay
from chatproof.plugin.private_pytest import run_unreported
from chatproof.plugin.repeating import in_session
from chatproof.reports.safe_text import one_line

_UNBROKEN, _ANY_TEXT = "unbroken", "any-text"


class Rerunner:
    """Runs one test with breaks. Red counts as caught only if the same run is green with the right reply."""

    def __init__(
        self, target: Target, setup: ContextSetup, watcher: Saboteur, recording: TrafficRecording, *, has_a_page: bool
    ) -> None:
        self._has_a_page = has_a_page
        self._target = target
        self._setup = setup
        self._watcher = watcher
        self._why_unsound: dict[int, str] = {}
        self.playback = recording.playback_of(target.replies)
        self.replay: Replay | None = None
        """What the test's `chat` is to do in the run that is under way."""

    def try_the_playback(self) -> None:
        """Drops the recorded traffic unless the test passes with it."""
        if self.playback and (
            self._unsound_because(self._target.passed_replies[-1]) or not self.playback.was_played_to_its_end
        ):
            self.playback, self._why_unsound = None, {}

    def depends_on(self, passed: PassedReply) -> bool:
        """Tells whether the test minds what this reply says. If not, the turn only leads up to the next."""
        return self.with_break(passed, _ANY_TEXT, with_text(passed.reply, "Yes."))[0] != "survived"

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
            fate, reason = self._with(passed, _UNBROKEN, passed.reply)
            self._why_unsound[passed.turn] = (
                "" if fate == "survived" else f"run again with its right reply, it does not pass: {reason}"
            )
        return self._why_unsound[passed.turn]

    def _with(self, passed: PassedReply, name: str, broken: Reply) -> tuple[Fate, str]:
        """Runs it with one break. The reader reads the reply first, as it would notice text that was never sent."""
        uses_only_page, swapped = self._target.uses_only_page, []
        questions = [reply.sent for reply in self._target.replies[: passed.turn] if reply.sent.strip()]
        is_live = self._has_a_page and (name in IN_THE_PAGE or uses_only_page)
        plan = Plan.in_the_page(name, questions, broken.text, self._watcher.lines_beside(passed.reply))
        saboteur, turns = Saboteur(replace(plan, is_held=not is_live)), count(1)

        def swap(reply: Reply) -> Reply:
            if next(turns) != passed.turn or reply.outcome != "answered":
                return reply
            saboteur.break_now()
            swapped.append(reply)
            return broken

        with self._setup.with_short_timeout(name, self.playback, self._target.replies):
            failure = self._run(saboteur, (lambda reply: reply) if is_live else swap)
        was_broken = bool(swapped) or saboteur.has_struck
        if failure is not None and not was_broken:
            return "undecided", f"it went red before any break: {failure}"
        if failure is not None and self._had_a_mishap(passed):
            return "undecided", f"it went red for another reason: {failure}"
        if failure is not None:
            return "caught", failure
        # One that does not wait for the reply has passed without any.
        if was_broken or (uses_only_page and saboteur.has_seen_its_question):
            return "survived", ""
        if not self._has_a_page:
            return "undecided", "run again, it got no reply that could be broken"
        return "undecided", "its reply was not found in the page, so it could not be broken there"

    def _had_a_mishap(self, passed: PassedReply) -> bool:
        """Tells whether the bot failed in another turn, say at a rate limit, or a model gave no verdict."""
        pairs = zip(self._turns(), self._target.replies, strict=False)
        return any(
            is_a_mishap(turn, right, passed, is_the_broken_one=number == passed.turn)
            for number, (turn, right) in enumerate(pairs, 1)
        )

    def _run(self, saboteur: Saboteur, swap: Callable[[Reply], Reply]) -> str | None:
        """Runs the test, and returns why it did not pass, or None."""
        item = self._target.item
        self.replay = Replay(self._target.marker, swap)
        with self._setup.attaching(saboteur, self.playback) as attached:
            reports = run_unreported(item, in_session(item))
            attached.questions = sum(turn.reply.outcome != "not_sent" for turn in self._turns()) or len(saboteur.turns)
        for report in (report for report in reports if report.failed):
            crash = getattr(report.longrepr, "reprcrash", None)
            message = str(crash.message if crash else report.longrepr).strip().partition("\n")[0]
            return one_line(re.sub(r"^chatproof\.[\w.]+: ", "", message), 1000)
        return None

    def _turns(self) -> list[TurnResult]:
        chat = self._target.item.stash.get(CHAT, None)
        return chat.dialogue.attempt.turns if chat else []


def is_a_mishap(turn: TurnResult, right: Reply, passed: PassedReply, *, is_the_broken_one: bool) -> bool:
    if turn.reply.outcome != right.outcome:
        return not is_the_broken_one
    # A team's own check that crashes turns the suite red all the same.
    own = {getattr(check, "__name__", type(check).__name__) for one in passed.expectations for check in one.checks}
    return turn.verdict == "broken" and not any(one.name in own and one.verdict == "broken" for one in turn.checks)
