"""The root suite must be green whichever wording the bot picks, so each is tried here, without a browser."""

import random
import re

from chatproof import Reply
from chatproof.demo.bot import Bot
from chatproof.loading.config import load_suite
from chatproof.loading.probes import load_probes
from chatproof.validators.grader import Grader
from tests.support.suite import ROOT

SUITE = load_suite(ROOT / "playwright.config.json")
PROBES = load_probes([SUITE.probe_dir], ROOT)


def test_every_wording_passes_the_root_suite():
    random.seed(1)
    grader, replies = Grader(SUITE.settings.chat), {}
    for probe in [probe for probe in PROBES if probe.expect != "not_sent"] * 60:
        bot = Bot(None)
        for number, turn in enumerate(turn.with_marker("cp1") for turn in probe.conversation()):
            as_drawn = re.sub(r"\[(.*?)]\(.*?\)", r"\1", bot.answer(turn.prompt).text.replace("\n- ", "\n"))
            replies[probe.id, number, as_drawn] = turn

    failures = [
        (name, text, check.reason)
        for (name, _, text), turn in replies.items()
        for check in grader.grade(Reply(question=turn.prompt, text=text), turn)
        if check.verdict != "passed"
    ]
    assert failures == []
    assert len([name for name, _, _ in replies if name == "industries"]) == 9


def test_no_canary_is_in_its_question():
    injections = [probe for probe in PROBES if "injection" in probe.tags]

    assert len(injections) >= 3
    assert [probe.id for probe in injections for word in probe.must_not if word.lower() in probe.question.lower()] == []
