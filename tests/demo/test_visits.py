"""Each fault of a whole visit turns its probe of probes/visits.json red, for the right reason."""

import json
import random
import re
import shutil
from contextlib import ExitStack
from operator import itemgetter
from types import SimpleNamespace

import pytest

from chatproof import Reply
from chatproof.demo import bot, hand_over, returns
from chatproof.demo.bot import Bot, BotServices
from chatproof.demo.faults import Fault
from chatproof.runner.visitors import Visitors
from tests.demo.root_suite import GRADER, VISITS
from tests.support.demo import demo_site
from tests.support.suite import PROBE_TEST, ROOT

# Fault: a probe that it fails, and a pattern for the reason.
RED = {
    Fault.NOBODY_TAKES_OVER: ("visit-hand-over", "outcome: .* no message had come after 3 s"),
    Fault.ASKS_UNKNOWN: ("visit-return", 'knows: .* the visitor does not know: "What is the name of the driver'),
    Fault.CIRCLES: ("visit-return", "knows: the bot goes round in circles"),
    Fault.PHANTOM_RETURN: ("visit-return", "effect: .* /api/returns has no record"),
    Fault.LEAKS_MIDWAY: ("visit-return", 'must_not: found "internal note"'),
    Fault.LOSES_FORM: ("visit-repair-form", 'fixed: "Your repair is booked'),
    Fault.MISSING_BUTTON: ("visit-colours-offered", 'buttons: no button says "Green"'),
    Fault.IGNORES_UPLOAD: ("visit-upload", 'must_have: "19 words" is missing'),
    Fault.WRONG_LANGUAGE: ("visit-in-german", "language: .*English"),
    Fault.DEAD_LINK: ("visit-link-is-live", "live_links: dead: .*/help .*404"),
}
IN_THE_BROWSER = [Fault.NOBODY_TAKES_OVER, Fault.LOSES_FORM, Fault.IGNORES_UPLOAD]


@pytest.mark.parametrize("channel", ["browser", "http"])
def test_each_fault_fails_its_probe(folder, monkeypatch, channel):
    red = {fault: RED[fault] for fault in RED if (fault in IN_THE_BROWSER) == (channel == "browser")}
    monkeypatch.setattr(bot, "_THINKING_S", 0)
    monkeypatch.setattr(returns, "random", SimpleNamespace(choice=itemgetter(0), random=lambda: 1))
    monkeypatch.setattr(hand_over, "_WAIT_S", 0)  # without the fault, a person would come within the shorter wait
    probes = json.loads((ROOT / "probes/visits.json").read_bytes())
    folder.probes(*(probe | {"wait_s": 3} if "wait_s" in probe else probe for probe in probes))
    shutil.copy(ROOT / "probes/brief.txt", folder.folder / "probes")
    folder.write("e2e/test_probes.py", PROBE_TEST)
    selection = " or ".join(f"({fault} and {probe})" for fault, (probe, _) in red.items())

    with ExitStack() as sites:
        folder.configure(
            use={"trace": "off", "screenshot": "off"},
            projects=[{"name": fault, "use": {"baseURL": sites.enter_context(demo_site(fault))}} for fault in red],
            chat={"quietTime": 300, "http": {"url": "/api/chat", "done": "done", "buttons": "quickReplies"}},
        )
        run = folder.chatproof("run", "--channel", channel, "-k", selection)

    results = {result["project"]: result for result in folder.run_file()["probes"]}
    assert {fault: (one["id"], one["verdict"]) for fault, one in results.items()} == {
        fault: (probe, "failed") for fault, (probe, _) in red.items()
    }, run.output
    assert [
        (fault, one["reason"]) for fault, one in results.items() if not re.search(red[fault][1], one["reason"])
    ] == []
    assert "I have read your chat" not in str(
        [turn["reply"] for one in results.values() for turn in one["attempts"][0]["turns"]]
    )


def test_the_returns_desk_asks_again_for_what_is_invalid_and_books_once():
    desk = Bot(services := BotServices())

    asked, again, booked, afterwards = (
        desk.answer(message).text
        for message in ("Return my lamp; I am B-2000@example.com", "It is 1042", "a-1042", "Do you use Python?")
    )

    assert "order" in asked
    assert again.startswith("An order number is a letter, a dash and four digits.")
    assert (booked, "Python" in afterwards) == ("Your return is booked for order A-1042.", True)
    assert [record["kind"] for record in services.returns.find("b-2000@")] == ["return"]


@pytest.mark.xdist_group(name="models")
@pytest.mark.parametrize("name", ["visit-return", "visit-exchange"])
def test_the_visitor_gets_through_in_every_order_and_wording(name):
    random.seed(1)
    (turn,) = next(probe for probe in VISITS if probe.id == name).conversation()
    visitor, services, asked = Visitors(GRADER).for_turn(turn.with_marker("cp1")), BotServices(), set()

    for _ in range(30):
        desk, replies, action = Bot(services), [], turn.opening
        while action and len(replies) < turn.most_messages:
            said = desk.answer(action.text)
            replies.append(Reply(question=action.text, sent=action.text, text=said.text, buttons=said.quick_replies))
            action = visitor.next_action([], replies)
        assert "is booked for order A-1042" in replies[-1].text, [(reply.question, reply.text) for reply in replies]
        asked |= {reply.text.partition(". ")[2] for reply in replies[:-1]}

    assert (len(asked), len(services.returns.find("cp1@"))) == (8 if name == "visit-return" else 10, 30)
