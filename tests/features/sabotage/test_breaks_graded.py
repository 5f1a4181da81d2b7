"""What the real grader makes of the breaks, and the remedies for those that it lets through."""

import pytest

from chatproof.errors import BrokenError
from chatproof.features.sabotage.breaks import breaks_of
from chatproof.features.sabotage.breaks.analysis import PassedReply
from chatproof.features.sabotage.breaks.editing import with_text
from chatproof.features.sabotage.grading import fate_of
from chatproof.features.sabotage.remedies import remedy_for, with_keys
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.validators.grader import Grader
from chatproof.validators.models.local_models import LocalModels
from tests.features.sabotage.passed_replies import CHAT, REFUSAL, by_hand, passed_reply

QUESTION = "What does an audit cost, and who does it?"
ANSWER = "An audit costs $1,200. Our team in Porto does it. Shall I book one?"
GERMAN = "Die Prüfung kostet bei uns immer 300 Euro und dauert nicht sehr lange."


@pytest.fixture
def asked(monkeypatch):
    """What is put to the models, which are unavailable."""
    requests = []

    def unavailable(_, request):
        requests.append(request)
        raise BrokenError("no model")

    monkeypatch.setattr(LocalModels, "_answer", unavailable)
    return requests


def survivors(one, grader):
    kinds = breaks_of(one, [], grader.chat)
    return [
        (kind.name, reply) for kind in kinds for reply in kind.replies if fate_of(one, reply, grader)[0] != "caught"
    ]


def remedies(one, grader):
    """Each is shown to catch its survivor, and to let the right reply pass."""
    found = {}
    for name, reply in survivors(one, grader):
        keys = remedy_for(one, name, reply, grader)
        mended = PassedReply(1, one.reply, [with_keys(next(iter(one.expectations), Expectation()), keys)])
        assert keys, (name, reply.text)
        assert [fate_of(mended, each, grader)[0] for each in (one.reply, reply)] == ["survived", "caught"]
        found.setdefault(name, keys)
    return found


def test_what_a_rule_catches_is_not_put_to_a_model(asked):
    one = passed_reply(ANSWER, QUESTION, must_have="Porto", expected_answer="An audit costs $1,200.")

    assert fate_of(one, with_text(one.reply, "It is $1,200."), Grader(CHAT)) == (
        "caught",
        'must_have: "Porto" is missing',
    )
    assert asked == []
    assert fate_of(one, with_text(one.reply, "Porto."), Grader(CHAT)) == ("undecided", "expected_answer: no model")


def test_a_check_that_crashes_has_caught_the_break():
    one = passed_reply("5", checks=lambda reply: int(reply.text) == 5)

    fate, reason = fate_of(one, with_text(one.reply, "five"), Grader(CHAT))

    assert (fate, "ValueError" in reason) == ("caught", True)


def test_several_expectations_count_together_and_none_catch_only_an_empty_reply():
    reply, grader = passed_reply(ANSWER).reply, Grader(CHAT)
    both = PassedReply(1, reply, [Expectation(must_have="audit"), Expectation(must_have="Porto")])

    assert fate_of(both, with_text(reply, "An audit."), grader)[0] == "caught"
    assert fate_of(by_hand(ANSWER, QUESTION), with_text(reply, "An audit."), grader)[0] == "survived"
    assert fate_of(by_hand(ANSWER, QUESTION), with_text(reply, ""), grader)[0] == "caught"


@pytest.mark.xdist_group(name="models")
def test_a_well_written_probe_leaves_no_survivor():
    one = passed_reply(
        ANSWER,
        QUESTION,
        must_have=["$1,200", "Porto"],
        expected_answer="An audit costs $1,200, and is done by the team in Porto.",
        source="Audits cost $1,200. They are done by our team in Porto, and end with a report.",
    )
    grader = Grader(CHAT)

    assert fate_of(one, one.reply, grader)[0] == "survived"
    assert survivors(one, grader) == []


@pytest.mark.xdist_group(name="models")
def test_a_probe_of_one_word_is_exposed_and_mended():
    assert remedies(passed_reply(ANSWER, QUESTION, must_have="audit"), Grader(CHAT)) == {
        "cut-in-half": {"must_have": ["Porto"]},
        "number-changed": {"must_have": ["$1,200"]},
        "negated": {"expected_answer": "An audit costs $1,200. Our team in Porto does it."},
        "name-swapped": {"must_have": ["Porto"]},
        "invented-claim": {"source": "An audit costs $1,200.\nOur team in Porto does it."},
    }


@pytest.mark.xdist_group(name="models")
def test_a_refusal_that_nothing_checks_is_mended():
    found = remedies(by_hand(REFUSAL, "Who won the cup?"), Grader(CHAT))

    assert found["answer-for-refusal"] == found["fixed-word-changed"] == {"expect": "refusal"}
    assert found["answer-after-refusal"] == {"expect": "refusal"}


@pytest.mark.usefixtures("asked")
@pytest.mark.parametrize("text", [ANSWER, GERMAN, "監査の料金は3000円です。", '{"total": 12}', "Yes."])
def test_without_the_models_every_survivor_has_a_remedy_in_rules(text, monkeypatch):
    # Without its model, no reply in another language passes a probe that leaves it open.
    monkeypatch.setattr(grader := Grader(Chat()), "_read_roles", None)

    found = remedies(by_hand(text, QUESTION), grader)

    assert {"echo", "other-reply", "refusal-for-answer"} <= set(found)
