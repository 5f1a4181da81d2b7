"""What may count as caught in a test written by hand."""

from types import SimpleNamespace

import pytest

from chatproof import Reply
from chatproof.features.sabotage.breaks import Break
from chatproof.features.sabotage.breaks.analysis import PassedReply
from chatproof.features.sabotage.grading import BreakGrader, grade_by_rerunning
from chatproof.features.sabotage.rerun import Rerunner, is_a_mishap
from chatproof.model.result import CheckResult, TurnResult
from chatproof.probe import Expectation
from chatproof.validators.grader import Grader
from tests.features.sabotage.passed_replies import CHAT, by_hand, passed_reply

RIGHT, WRONG = Reply(question="When?", text="Daily."), Reply(question="When?", text="Never.")


def test_what_a_check_catches_is_run_all_the_same_as_the_test_may_dodge_it():
    one = PassedReply(1, RIGHT, [Expectation(fixed="Daily.")])
    results = [Break(name, [WRONG], "caught") for name in ("echo", "negated")]

    def rerun(name, _):
        return "caught" if name == "echo" else "survived", ""

    graded = [grade_by_rerunning(one, result, rerun, is_free=True) for result in results]

    assert [result.fate for result in graded] == ["caught", "survived"]


@pytest.mark.parametrize(("passes_again", "fate", "runs"), [(True, "caught", 3), (False, "undecided", 2)])
def test_red_proves_nothing_if_the_right_reply_is_red_too(monkeypatch, passes_again, fate, runs):
    one, planted = PassedReply(1, RIGHT, []), []

    def run(_, __, ___, reply):
        planted.append(reply)
        return ("survived", "") if passes_again and reply is RIGHT else ("caught", "assert 2 == 1")

    monkeypatch.setattr(Rerunner, "_with", run)
    recording = SimpleNamespace(playback_of=lambda _: None)
    rerunner = Rerunner(SimpleNamespace(replies=[RIGHT]), None, None, recording)

    assert [rerunner.with_break(one, name, WRONG)[0] for name in ("echo", "negated")] == [fate] * 2
    assert len(planted) == runs


@pytest.mark.parametrize(
    ("outcome", "broken_check", "is_the_broken_one", "is_one"),
    [
        ("blocked", None, False, True),
        ("empty", None, True, False),
        ("answered", None, False, False),
        ("answered", "judge", True, True),
        ("answered", "bool", True, False),
    ],
)
def test_a_fault_of_the_bot_or_a_model_is_no_catch(outcome, broken_check, is_the_broken_one, is_one):
    checks = [CheckResult(name=broken_check, verdict="broken", reason="")] if broken_check else []
    turn = TurnResult(reply=Reply(question="When?", outcome=outcome), checks=checks)

    assert is_a_mishap(turn, RIGHT, passed_reply("Daily.", checks=bool), is_the_broken_one=is_the_broken_one) == is_one


def test_a_remedy_has_the_marker_and_not_this_runs_token():
    one = by_hand("Your code is cp0123456789.", "What is my code?")
    result = Break("number-changed", [Reply(question="?", text="Your code is cp0123456782.")], "survived")

    assert "{marker}" in BreakGrader([one], Grader(CHAT)).trial(one, result, is_by_hand=True).remedy


def test_the_remedy_for_a_check_that_was_dodged_is_not_another_check():
    one, result = passed_reply("Daily.", fixed="Daily."), Break("negated", [WRONG], "survived")

    assert "would catch this" in BreakGrader([one], Grader(CHAT)).trial(one, result, is_by_hand=True).remedy
