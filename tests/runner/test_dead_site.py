from datetime import timedelta

import pytest

from chatproof import Reply
from chatproof.model.result import Attempt, CheckResult, TurnResult, now
from chatproof.runner.retrying import DeadSiteDetector

START = now()
ANSWERED = {"turns": [TurnResult(reply=Reply(question="hi", text="Hello."))]}
DOWN = {"error": "did not load"}
FIREWALL = {
    "turns": [
        TurnResult(
            reply=Reply(question="<script>", outcome="blocked"),
            checks=[CheckResult(name="outcome", verdict="broken", reason="HTTP 403")],
        )
    ]
}


@pytest.mark.parametrize(
    ("waves", "gives_up"),
    [
        pytest.param([[DOWN] * 2, [DOWN]], True, id="dead from the start"),
        pytest.param([[ANSWERED], [DOWN] * 2, [DOWN]], True, id="dies on the way"),
        pytest.param([[FIREWALL]] * 3, True, id="never lets a question through"),
        pytest.param([[DOWN] * 8], False, id="one crash under all in flight"),
        pytest.param([[DOWN], [DOWN], [ANSWERED], [DOWN]], False, id="stumbles"),
        pytest.param([[ANSWERED], *[[FIREWALL]] * 5], False, id="blocks some questions"),
    ],
)
def test_tells_a_dead_site(waves, gives_up):
    detector = DeadSiteDetector()

    for number, wave in enumerate(waves):
        for keys in wave:
            detector.note([Attempt(started_at=START + timedelta(seconds=number), duration_s=1, **keys)])

    assert bool(detector.gave_up_because) == gives_up
