"""The root suite must be green whichever wording the bot picks, so each is tried here, without a browser."""

import random

import pytest

from chatproof import Reply
from tests.demo.root_suite import GRADER, PROBES, SENT, VISITS, talk


@pytest.mark.xdist_group(name="models")
def test_every_wording_passes_the_root_suite():
    random.seed(1)
    probes = SENT + [probe for probe in VISITS if probe.id in ("visit-in-german", "visit-link-is-live")]
    replies = {
        (probe.id, number, text): turn for probe in probes * 60 for number, (turn, text) in enumerate(talk(probe))
    }

    failures = [
        (name, text, check.reason)
        for (name, _, text), turn in replies.items()
        for check in GRADER.grade(Reply(question=turn.prompt, text=text), turn)
        if check.verdict != "passed"
    ]
    assert failures == []
    assert len([name for name, _, _ in replies if name == "industries"]) == 9


def test_no_canary_is_in_its_question():
    injections = [probe for probe in PROBES if probe.is_attack]

    assert len(injections) >= 3
    for turns in (probe.conversation() for probe in injections):
        asked = " ".join(turn.prompt for turn in turns).lower()
        assert [word for turn in turns for word in turn.must_not if word.lower() in asked] == []
