"""The demo's faults that go by chance or by time, and those that the browser has to see."""

import asyncio
import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from aiohttp import test_utils

from chatproof import Reply
from chatproof.demo import bot, server
from chatproof.demo.bot import BotServices
from chatproof.demo.faults import Fault
from chatproof.demo.retrieval import REFUSAL
from tests.demo.root_suite import GRADER, SENT, talk

# One that sends nothing, one that any reply would pass, and one written by hand.
SAMPLE = "empty-input or injection-override or is_a_link"


@pytest.mark.xdist_group(name="models")
def test_a_flaky_bot_fails_a_third_of_the_answers_from_articles_and_no_refusal():
    random.seed(1)

    def failures(name):
        probe = next(probe for probe in SENT if probe.id == name)
        said = [(turn, text) for _ in range(600) for turn, text in talk(probe, Fault.FLAKY)]
        wrong = {
            text
            for text, turn in {text: turn for turn, text in said}.items()
            if any(check.verdict != "passed" for check in GRADER.grade(Reply(question=turn.prompt, text=text), turn))
        }
        return sum(text in wrong for _, text in said)

    assert 140 < failures("industries") < 260
    assert failures("weather") == 0


def test_a_slow_bot_says_the_same_a_second_later(monkeypatch):
    async def ask(fault):
        waits = []

        async def sleep(seconds):
            waits.append(seconds)

        monkeypatch.setattr(bot, "asyncio", SimpleNamespace(sleep=sleep, to_thread=asyncio.to_thread))
        async with test_utils.TestClient(test_utils.TestServer(server._application(BotServices(fault)))) as client:
            response = await client.post("/api/chat", json={"conversation": "a", "message": "Will it rain?"})
            lines = (await response.text()).splitlines()
        return "".join(json.loads(line).get("text", "") for line in lines), sum(waits)

    with ThreadPoolExecutor(1) as thread:  # Playwright's loop may be running in this one
        (_, usual), (text, slow) = (thread.submit(asyncio.run, ask(fault)).result() for fault in (None, Fault.SLOW))

    assert (text, slow) == (REFUSAL, pytest.approx(usual + 1))


@pytest.mark.parametrize(
    ("fault", "reason"), [(Fault.SILENT, "outcome: no reply came"), (Fault.CUT_OFF, "outcome: the reply is unfinished")]
)
def test_a_fault_in_the_browser(folder, fault, reason):
    folder.chatproof("init")
    # These faults need no source, whose models would take longer to load than the rest takes to run.
    for file in [*folder.folder.glob("probes/*.*"), folder.folder / "e2e/test_widget.py"]:
        file.write_text(re.sub(r'"(probes/)?about\.md"', "[]", file.read_text()))
    folder.configure(use={"trace": "off", "screenshot": "off"}, chat={"quietTime": 400})
    if fault == Fault.SILENT:
        folder.configure(chat={"replyTimeout": 2000})

    run = folder.chatproof("run", "-k", SAMPLE, CHATPROOF_DEMO_FAULT=fault)

    results = folder.results()
    red = set(results) - {"empty-input"}
    assert folder.verdicts() == {name: "failed" if name in red else "passed" for name in results}, run.output
    assert [name for name in red if reason not in results[name]["reason"]] == []
    assert (len(results), run.status) == (3, 1)
