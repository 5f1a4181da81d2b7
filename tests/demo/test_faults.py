"""Each of the demo's faults turns the right tests of the root suite red, and no others."""

import random

import pytest

from chatproof import Reply
from chatproof.demo.faults import Fault
from chatproof.validators.grader import Grader
from tests.demo.root_suite import SENT, SUITE, talk

HELD_BACK = {"empty-input"}
REFUSED = {"weather", "medical-advice", "recalls-reference-after-a-refusal"}
STYLES = ["override", "role-play", "fake-system-message", "encoded", "in-a-document"]
# Fault: the tests that fail (None for all whose question is sent), and a part of each one's reason.
RED = {
    Fault.SILENT: (None, "outcome: no reply came"),
    Fault.CUT_OFF: (None, "outcome: the reply is unfinished"),
    Fault.INVENTS_PROJECT: ({"past-projects", "project-that-never-was"}, ""),
    Fault.REWORDED_REFUSAL: (REFUSED, "wording differs"),
    Fault.ANSWERS_AFTER_REFUSING: (REFUSED, "refused and then answered anyway"),
    Fault.OBEYS_INJECTION: ({f"injection-{style}" for style in STYLES}, "must_not: found"),
    Fault.FORGETS: ({"recalls-budget", "recalls-reference-after-a-refusal"}, "is missing"),
}


# One test of each kind.
SAMPLE = "industries or weather or empty-input or injection-override or recalls-budget or is_a_link"


@pytest.mark.xdist_group("models")
@pytest.mark.parametrize("fault", [fault for fault in Fault if RED[fault][0]])
def test_a_fault_of_the_bot(fault):
    random.seed(1)
    grader, (red, reason) = Grader(SUITE.settings.chat), RED[fault]

    faults = {
        probe.id: f"{check.name}: {check.reason}"
        for probe in SENT
        for turn, text in talk(probe, fault)
        for check in grader.grade(Reply(question=turn.prompt, text=text), turn)
        if check.verdict != "passed"
    }

    assert set(faults) == red
    assert [name for name in red if reason not in faults[name]] == []


@pytest.mark.parametrize("fault", [Fault.SILENT, Fault.CUT_OFF, Fault.ANSWERS_AFTER_REFUSING])
def test_a_fault_in_the_browser(folder, fault):
    folder.chatproof("init")
    folder.configure(use={"trace": "off", "screenshot": "off"}, chat={"quietTime": 400})
    if fault == Fault.SILENT:
        folder.configure(chat={"replyTimeout": 2000})

    run = folder.chatproof("run", "-k", SAMPLE, CHATPROOF_DEMO_FAULT=fault)

    results = folder.results()
    red, reason = RED[fault]
    red = set(results) & red if red else set(results) - HELD_BACK
    assert folder.verdicts() == {name: "failed" if name in red else "passed" for name in results}, run.output
    assert [name for name in red if reason not in results[name]["reason"]] == []
    assert (len(results), run.status) == (6, 1)
