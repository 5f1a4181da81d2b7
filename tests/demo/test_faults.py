"""Each of the demo's faults turns the right tests of the root suite red, and no others."""

import pytest

from chatproof.demo.faults import Fault

HELD_BACK = {"empty-input", "blank-input"}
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


@pytest.mark.parametrize("fault", Fault)
def test_fault(folder, fault):
    folder.chatproof("init")
    folder.configure(use={"trace": "off", "screenshot": "off"}, chat={"quietTime": 400})
    if fault == Fault.SILENT:
        folder.configure(workers=6, chat={"replyTimeout": 2000})

    # Without the probes that load the models, which would double the time.
    run = folder.chatproof(
        "run", "-k", "not mobile-apps and not project-result and not company-facts", CHATPROOF_DEMO_FAULT=fault
    )

    results = folder.results()
    red, reason = RED[fault]
    red = red or set(results) - HELD_BACK
    assert folder.verdicts() == {name: "failed" if name in red else "passed" for name in {*results, *red}}, run.output
    assert [name for name in red if reason not in results[name]["reason"]] == []
    assert run.status == 1
