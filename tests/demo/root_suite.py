"""The root suite's probes, and the demo bot's replies to them, without a browser."""

import re
from functools import cache

from chatproof.demo.bot import Bot, BotServices
from chatproof.loading.config import load_suite
from chatproof.loading.probes import load_probes
from chatproof.validators.grader import Grader
from tests.support.suite import ROOT

SUITE = load_suite(ROOT / "playwright.config.json")
PROBES = load_probes([SUITE.probe_dir], ROOT)
VISITS = load_probes([SUITE.probe_dir / "visits.json"], ROOT)
# The probes that are a fixed list of messages to the model.
SENT = [probe for probe in PROBES if probe.expect != "not_sent" and probe.id not in {visit.id for visit in VISITS}]
# One for all tests, as it remembers what the models have said.
GRADER = Grader(SUITE.settings.chat)


stack_with = cache(BotServices)


def talk(probe, fault=None):
    """Each turn, with its reply as the widget draws it."""
    bot = Bot(stack_with(fault))
    for turn in (turn.with_marker("cp1") for turn in probe.conversation()):
        yield turn, re.sub(r"\[(.*?)]\(.*?\)", r"\1", bot.answer(turn.prompt).text.replace("\n- ", "\n"))
