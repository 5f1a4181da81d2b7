"""What may count as caught in a test written by hand."""

from types import SimpleNamespace

import pytest

from chatproof import Reply
from chatproof.features.sabotage.inquiry import Hearing, Inquiry, by_rerunning
from chatproof.features.sabotage.rerun import Rerunner, is_a_mishap
from chatproof.features.sabotage.subject import Subject
from chatproof.model.result import CheckResult, TurnResult
from chatproof.probe import Expectation
from chatproof.validators.grader import Grader
from tests.features.sabotage.subjects import CHAT, by_hand, subject

RIGHT, WRONG = Reply(question="When?", text="Daily."), Reply(question="When?", text="Never.")


@pytest.mark.parametrize(("are_binding", "fate"), [(True, "caught"), (False, "survived")])
def test_only_a_binding_check_spares_a_run(are_binding, fate):
    one = Subject("test", 1, RIGHT, [Expectation(fixed="Daily.")], are_binding=are_binding)
    hearings = [Hearing(name, "caught", replies=[WRONG]) for name in ("echo", "negated")]

    heard = by_rerunning(one, hearings, lambda name, _: ("caught" if name == "echo" else "survived", ""), is_free=True)

    assert [hearing.fate for hearing in heard] == ["caught", fate]


@pytest.mark.parametrize(("passes_again", "fate", "runs"), [(True, "caught", 3), (False, "undecided", 2)])
def test_red_proves_nothing_if_the_right_reply_is_red_too(monkeypatch, passes_again, fate, runs):
    one, planted = Subject("test", 1, RIGHT, []), []

    def run(_, __, ___, reply):
        planted.append(reply)
        return ("survived", "") if passes_again and reply is RIGHT else ("caught", "assert 2 == 1")

    monkeypatch.setattr(Rerunner, "_with", run)
    recording = SimpleNamespace(playback_of=lambda _: None)
    rerunner = Rerunner(SimpleNamespace(replies=[RIGHT]), None, None, recording, has_a_page=True)

    assert [rerunner.with_break(one, name, WRONG)[0] for name in ("echo", "negated")] == [fate] * 2
    assert len(planted) == runs


@pytest.mark.parametrize(
    ("outcome", "broken_check", "is_on_trial", "is_one"),
    [
        ("blocked", None, False, True),
        ("empty", None, True, False),
        ("answered", None, False, False),
        ("answered", "judge", True, True),
        ("answered", "bool", True, False),
    ],
)
def test_a_fault_of_the_bot_or_a_model_is_no_catch(outcome, broken_check, is_on_trial, is_one):
    checks = [CheckResult(name=broken_check, verdict="broken", reason="")] if broken_check else []
    turn = TurnResult(reply=Reply(question="When?", outcome=outcome), checks=checks)

    assert is_a_mishap(turn, RIGHT, subject("Daily.", checks=bool), is_on_trial=is_on_trial) == is_one


def test_a_remedy_has_the_marker_and_not_this_runs_token():
    one = by_hand("Your code is cp0123456789.", "What is my code?")
    hearing = Hearing("number-changed", "survived", replies=[Reply(question="?", text="Your code is cp0123456782.")])

    assert "{marker}" in Inquiry([one], Grader(CHAT), {}).trial(one, hearing, is_by_hand=True).remedy


def test_the_remedy_for_a_check_that_was_dodged_is_not_another_check():
    one, hearing = subject("Daily.", fixed="Daily."), Hearing("negated", "survived", replies=[WRONG])

    assert "would catch this" in Inquiry([one], Grader(CHAT), {}).trial(one, hearing, is_by_hand=True).remedy
