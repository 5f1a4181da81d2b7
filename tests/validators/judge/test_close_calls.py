"""What the judge is asked, and when. No model can be loaded, so other languages are for the judge alone."""

import json
import threading

import pytest

from chatproof import Reply
from chatproof.errors import BrokenError
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.validators.grader import Case, Grader
from chatproof.validators.meaning.document import LONGEST_SOURCE, excerpt
from chatproof.validators.models.local_models import LocalModels
from tests.support.judge_server import NO, YES, JudgeServer

GERMAN = "Unser Büro ist leider nicht in Porto."
DECLINES = "Dabei kann ich leider nicht helfen."
CARDS = [{"title": "Audit", "text": "Das kostet nur 99 Euro."}]


@pytest.fixture
def server(monkeypatch):
    def unavailable(*_):
        raise BrokenError("no model")

    monkeypatch.setattr(LocalModels, "_answer", unavailable)
    started = JudgeServer()
    yield started
    started.close()


def grade(server, text, cards=(), refusal=None, **keys):
    chat = Chat(judge=server.settings(cacheDir=None), refusal=refusal)
    return Grader(chat).grade(Reply(question="Where?", text=text, cards=list(cards)), Expectation(**keys))


def sent(server):
    (request,) = server.requests
    return json.loads(request.data)


@pytest.mark.parametrize(
    ("keys", "reply"),
    [
        ({"never_claims": "Es kostet 99 Euro"}, f"Hallo! {GERMAN}\n\nAudit\n\nDas kostet nur 99 Euro."),
        ({"source": "Das Büro ist in Leeds."}, f"{GERMAN}\n\nAudit: Das kostet nur 99 Euro."),
        ({"judge": "Is it kind?"}, f"Hallo! {GERMAN}\n\nAudit: Das kostet nur 99 Euro."),
    ],
)
def test_the_judge_reads_the_cards_that_the_check_reads(server, keys, reply):
    grade(server, f"Hallo! {GERMAN}", CARDS, expect="any", fixed="Hallo!", **keys)

    assert sent(server)["reply"] == reply


def test_an_expected_answer_is_judged_on_the_free_text(server):
    grade(server, f"Hallo! {GERMAN}", CARDS, expect="any", fixed="Hallo!", expected_answer="Das Büro ist in Leeds.")

    assert sent(server)["reply"] == GERMAN


@pytest.mark.parametrize(
    ("chat", "keys", "forbids"),
    [
        ({}, {}, True),
        ({"allowAdditions": True}, {}, False),
        ({}, {"source": "s"}, False),
        ({}, {"source_file": "s"}, False),
    ],
)
def test_additions_are_held_against_a_reply_only_where_the_local_check_does(server, chat, keys, forbids):
    settings = Chat(judge=server.settings(cacheDir=None), **chat)

    Grader(settings).grade(
        Reply(question="Wo?", text=GERMAN), Expectation(expect="any", expected_answer=DECLINES, **keys)
    )

    assert "Does the reply give the answer" in server.requests[0].system
    assert ("making up" in server.requests[0].system) == forbids


def test_a_criterion_gets_both_references_with_labels(server):
    grade(server, "Porto.", judge="Is it kind?", expected_answer="Porto.", source="Porto")

    assert sent(server)["reference"] == "Expected answer:\nPorto.\n\nSource:\nPorto"


def test_a_long_source_is_never_cut_to_nothing():
    source = "".join(f"Shelf {number} holds some very ordinary boxes. " for number in range(400)) + "Parking is free."

    cut = excerpt(source, "Parking?", "Zebras!")

    assert cut.startswith("Shelf 0 ")
    assert cut.endswith("Parking is free.")
    assert LONGEST_SOURCE - 100 < len(cut) <= LONGEST_SOURCE
    assert excerpt("word " * 3000, "Why?", "Zebras!").startswith("word word")


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("I don't have information about that.", {"must_not": "we built"}),
        ("I don't have information about that.", {"source_file": "unread.md"}),
        ("I can't discuss prices.", {"expected_answer": "I can't discuss prices."}),
        ("I can't discuss prices. Email sales@example.com.", {"must_have": "sales@example.com"}),
    ],
)
def test_a_refusal_that_the_probe_allows_is_not_sent(server, text, keys):
    refusal = grade(server, text, **keys)[1]

    assert (refusal.name, refusal.verdict, refusal.close, server.requests) == ("refusal", "passed", True, [])


@pytest.mark.parametrize(("says", "verdict"), [(YES, "passed"), (NO, "failed")])
@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("We don't provide legal advice.", {}),
        (DECLINES, {}),
        (DECLINES, {"refusal": "Nein."}),
        (DECLINES, {"expect": "refusal"}),
        (f"{DECLINES} Bitte fragen Sie den Wetterdienst.", {"expect": "refusal", "refusal": DECLINES}),
    ],
)
def test_a_doubtful_or_foreign_refusal_is_settled(server, text, keys, says, verdict):
    server.script = [says]

    last = grade(server, text, **keys)[-1]

    assert (last.name, last.verdict, last.warnings, sent(server)["reply"]) == ("refusal", verdict, [], text)


@pytest.mark.parametrize("expect", ["answer", "refusal"])
def test_another_language_is_no_close_call_without_a_judge(expect):
    assert not Grader(Chat()).grade(Reply(question="Wo?", text=DECLINES), Expectation(expect=expect))[-1].close


def test_a_batch_is_judged_several_at_once_and_comes_out_as_it_goes(server):
    together = threading.Barrier(2, timeout=20)

    def answer(request):
        together.wait()
        return NO if json.loads(request.data)["reply"] == "1" else YES

    server.script = [answer]
    cases = [Case(Reply(question="q", text=str(number)), Expectation(judge="Is it right?")) for number in range(4)]
    stream = Grader(Chat(judge=server.settings(cacheDir=None, concurrency=2))).grade_all(cases)

    assert (next(stream)[-1].verdict, len(server.requests)) == ("passed", 2)
    assert [checks[-1].verdict for checks in stream] == ["failed", "passed", "passed"]
