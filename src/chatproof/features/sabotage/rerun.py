"""Run a test written by hand again, with one of its replies broken."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

import allure_commons
import pytest
from _pytest.runner import runtestprotocol

from chatproof.features.sabotage.page.saboteur import Plan, Saboteur
from chatproof.features.sabotage.page.stage import Stage
from chatproof.features.sabotage.page.tape import Recording
from chatproof.features.sabotage.subject import Subject
from chatproof.features.sabotage.targets import Defendant
from chatproof.model.reply import Reply
from chatproof.model.result import TurnResult
from chatproof.model.sabotage import IN_THE_PAGE, Fate
from chatproof.plugin.rerunning import in_session
from chatproof.plugin.state import record_of
from chatproof.reports.safe_text import one_line

_UNBROKEN = "unbroken"


class Retrial:
    """Red counts as caught only if the same run is green with the right reply put in the broken one's place."""

    def __init__(
        self, defendant: Defendant, stage: Stage, watcher: Saboteur, recording: Recording, *, has_a_page: bool
    ) -> None:
        self._has_a_page = has_a_page
        self._defendant = defendant
        self._stage = stage
        self._watcher = watcher
        self._doubts: dict[int, str] = {}
        self.tape = recording.tape_of(defendant.replies)
        if self.tape and (self._doubt(defendant.subjects[-1]) or not self.tape.was_played_to_its_end):
            self.tape, self._doubts = None, {}

    def with_break(self, subject: Subject, name: str, broken: Reply) -> tuple[Fate, str]:
        if doubt := self._doubts.get(subject.turn):
            return "undecided", doubt
        fate, reason = self._with(subject, name, broken)
        if fate == "caught" and (doubt := self._doubt(subject)):
            return "undecided", doubt
        return fate, reason

    def _doubt(self, subject: Subject) -> str:
        """Why a red run would prove nothing; empty if it would."""
        if subject.turn not in self._doubts:
            fate, reason = self._with(subject, _UNBROKEN, subject.reply)
            self._doubts[subject.turn] = (
                "" if fate == "survived" else f"run again with its right reply, it does not pass: {reason}"
            )
        return self._doubts[subject.turn]

    def _with(self, subject: Subject, name: str, broken: Reply) -> tuple[Fate, str]:
        """The reader would notice text that the server did not send, so it reads the reply before that is changed."""
        is_unaided, swapped = self._defendant.is_unaided, []
        questions = [reply.sent for reply in self._defendant.replies[: subject.turn] if reply.sent.strip()]
        is_live = self._has_a_page and (name in IN_THE_PAGE or is_unaided)
        plan = Plan.in_the_page(name, questions, broken.text, self._watcher.lines_beside(subject.reply))
        saboteur, turns = Saboteur(replace(plan, is_held=not is_live)), count(1)

        def swap(reply: Reply) -> Reply:
            if next(turns) != subject.turn or reply.outcome != "answered":
                return reply
            saboteur.strike()
            swapped.append(reply)
            return broken

        with self._stage.hurried(name, self.tape, self._defendant.replies):
            failure = self._run(saboteur, None if is_live else swap)
        was_broken = bool(swapped) or saboteur.has_struck
        if failure is not None and not was_broken:
            return "undecided", f"it went red before any break: {failure}"
        if failure is not None and self._had_a_mishap(subject):
            return "undecided", f"it went red for another reason: {failure}"
        if failure is not None:
            return "caught", failure
        # One that does not wait for the reply has passed without any.
        if was_broken or (is_unaided and saboteur.has_seen_its_question):
            return "survived", ""
        if not self._has_a_page:
            return "undecided", "run again, it got no reply that could be broken"
        return "undecided", "its reply was not found in the page, so it could not be broken there"

    def _had_a_mishap(self, subject: Subject) -> bool:
        """The bot failed in another turn, say at a rate limit, or a model gave no verdict."""
        attempt = record_of(self._defendant.item).attempt
        pairs = zip(attempt.turns if attempt else [], self._defendant.replies, strict=False)
        return any(
            is_a_mishap(turn, right, subject, is_on_trial=number == subject.turn)
            for number, (turn, right) in enumerate(pairs, 1)
        )

    def _run(self, saboteur: Saboteur, swap: Callable[[Reply], Reply] | None) -> str | None:
        """Why the test did not pass; None if it did."""
        item = self._defendant.item
        record = record_of(item)
        record.swap, record.lent = swap, []
        with self._stage.set(saboteur, self.tape) as scene:
            reports = runtestprotocol(item, log=False, nextitem=in_session(item))
            scene.questions = sum(turn.reply.outcome != "not_sent" for _, turn in record.lent) or len(saboteur.turns)
        for report in (report for report in reports if report.failed):
            crash = getattr(report.longrepr, "reprcrash", None)
            message = str(crash.message if crash else report.longrepr).strip().partition("\n")[0]
            return one_line(re.sub(r"^chatproof\.[\w.]+: ", "", message), 1000)
        return None


def is_a_mishap(turn: TurnResult, right: Reply, subject: Subject, *, is_on_trial: bool) -> bool:
    if turn.reply.outcome != right.outcome:
        return not is_on_trial
    # A team's own check that crashes turns the suite red all the same.
    own = {getattr(check, "__name__", type(check).__name__) for one in subject.expectations for check in one.checks}
    return turn.verdict == "broken" and not any(one.name in own and one.verdict == "broken" for one in turn.checks)


@contextmanager
def unseen_by_allure(config: pytest.Config) -> Iterator[None]:
    """It would make a test of each run."""
    listener = config.pluginmanager.unregister(name="allure_listener")
    allure_commons.plugin_manager.unregister(listener)
    try:
        yield
    finally:
        allure_commons.plugin_manager.register(listener)
        config.pluginmanager.register(listener, "allure_listener")
