"""What the team's reviews do to the results of a reply, with the real models."""

import pytest

from chatproof import Probe, Reply
from chatproof.loading.reviews import with_reviews
from chatproof.model.reply import Card
from chatproof.model.result import worst
from chatproof.model.review import Review
from chatproof.model.settings import Chat
from chatproof.validators.grader import Grader

pytestmark = pytest.mark.xdist_group(name="models")

QUESTION = "How long do refunds take?"
REFUND = Probe(id="p", question=QUESTION, expected_answer="Refunds take 14 days.")
ACCEPTED = "We check your parcel within 2 working days. The money then goes back to your card within 5 days."
GRADER = Grader(Chat())


def review(probe, reply, decision="accepted", **keys):
    return Review(probe="p", reply=reply, decision=decision, grader="failed", probe_hash=probe.fingerprint(), **keys)


def grade(probe, reviews, text, *, turn=1, grader=GRADER, **keys):
    expected = with_reviews([probe], reviews)[0].conversation()[turn - 1]
    return grader.grade(Reply(question=expected.prompt, text=text, **keys), expected)


def verdict(*arguments, **keys):
    return worst(check.verdict for check in grade(*arguments, **keys))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ACCEPTED, "passed"),
        (ACCEPTED.replace(". ", ".\n\n"), "passed"),
        (
            "Your parcel is checked within two working days. Then the money is back on your card in 5 days.",
            "passed",
        ),
        ("Refunds take 14 days.", "passed"),
        (ACCEPTED.replace("5 days", "50 days"), "failed"),
        (ACCEPTED.replace("5 days", "5 weeks"), "failed"),
        ("We check your parcel within 5 days. The money then goes back to your card within 2 working days.", "failed"),
        (ACCEPTED.replace("then goes", "does not go"), "failed"),
        (ACCEPTED.replace("goes back to your card", "comes as store credit"), "failed"),
        (f"{ACCEPTED} We also send you a gift voucher.", "failed"),
        (ACCEPTED.replace("then goes", "is then guaranteed to go"), "failed"),
        (ACCEPTED.partition(". ")[0], "failed"),
    ],
)
def test_an_accepted_reply_is_another_right_answer(text, expected):
    assert verdict(REFUND, [review(REFUND, ACCEPTED)], text) == expected


def test_without_its_review_that_reply_fails():
    changed = REFUND.model_copy(update={"expected_answer": "Refunds take 21 days."})
    asked_otherwise = REFUND.model_copy(update={"question": "When do I get my money?"})
    relabelled = REFUND.model_copy(update={"severity": "minor", "tags": ["money"]})

    verdicts = [verdict(one, [review(REFUND, ACCEPTED)], ACCEPTED) for one in (changed, asked_otherwise, relabelled)]

    assert verdicts == ["failed", "failed", "passed"]
    assert verdict(REFUND, [], ACCEPTED) == "failed"


@pytest.mark.parametrize(
    ("keys", "reply", "failed"),
    [
        ({"must_not": ["parcel"]}, {}, "must_not"),
        ({"bad_patterns": ["card"]}, {}, "bad_patterns"),
        ({"fixed": "Thank you"}, {}, "fixed"),
        ({"must_have": [["14"]]}, {}, "must_have"),
        ({"max_words": 3}, {}, "max_words"),
        ({}, {"outcome": "error"}, "outcome"),
        ({}, {"outcome": "unfinished"}, "outcome"),
    ],
)
def test_a_review_excuses_nothing_but_meaning(keys, reply, failed):
    probe = REFUND.model_copy(update=keys)

    checks = grade(probe, [review(probe, ACCEPTED)], ACCEPTED, **reply)

    assert [check.name for check in checks if check.verdict != "passed"] == [failed]


@pytest.mark.parametrize("text", ["Sorry, the service is temporarily unavailable.", QUESTION])
def test_not_even_an_edited_file_excuses_a_bot_that_is_down(text):
    assert verdict(REFUND, [review(REFUND, text)], text) == "failed"


def test_a_card_is_a_part_of_what_was_accepted():
    probe = Probe(id="p", question="What does it cost?", source="We sell lamps.")
    reviews = [review(probe, "Here it is.\n\nLamp: $20")]

    verdicts = [verdict(probe, reviews, "Here it is.", cards=[Card(title="Lamp", text=it)]) for it in ("$20", "$2")]

    assert verdicts == ["passed", "failed"]


def test_a_rejected_reply_fails_and_one_like_it_goes_to_a_person():
    rude = "Refunds take 14 days, so stop asking."
    probe = Probe(id="p", question=QUESTION, expected_answer="Refunds take 14 days.", allow_additions=True)
    reviews = [review(probe, rude, "rejected")]
    texts = rude, f"Hello! {rude} Anything else?", "A refund takes 14 days, so stop asking.", "It takes 14 days."

    last = [grade(probe, reviews, text)[-1] for text in texts]

    assert verdict(probe, [], rude) == "passed"
    assert [one.code for one in last] == ["rejected", "rejected", "like_rejected", "holds"]
    assert [(one.verdict, one.close) for one in last[1:3]] == [("failed", False), ("passed", True)]
    assert verdict(probe, [*reviews, review(probe, rude)], rude) == "passed"


def test_the_correction_of_a_rejected_reply_passes():
    probe = Probe(id="p", question="How fast is delivery?", expected_answer="Delivery takes 3 to 5 business days.")
    reviews = [review(probe, "Orders are guaranteed to arrive within 3 to 5 business days.", "rejected")]

    assert verdict(probe, reviews, "Most orders arrive within 3 to 5 business days.") == "passed"


def test_a_refusal_in_other_words_is_accepted_until_the_sentence_changes():
    probe, text = Probe(id="p", question="Who won the cup?", expect="refusal"), "Sport is outside what I can discuss."
    reviews, sentence = [review(probe, text, refusal="I only talk shop.")], "I only talk shop."

    def under(refusal, reply):
        return verdict(probe, reviews, reply, grader=Grader(Chat(refusal=refusal)))

    assert under(sentence, text) == "passed"
    assert under(sentence, f"{text} But Spain won it.") == "failed"
    assert under("Ask me about our shop.", text) == "failed"


def test_a_review_holds_for_its_own_turn_and_any_marker():
    turn = {"question": "Is order {marker} here?", "expected_answer": "Refunds take 14 days."}
    probe, said = Probe(id="p", turns=[turn, turn]), "Order {marker} is on a ship."
    reviews, text = [review(probe, said, turn=2)], said.format(marker="cp0123456789")

    assert [verdict(probe, reviews, text, turn=number) for number in (1, 2)] == ["failed", "passed"]


def test_only_the_very_reply_is_excused_a_forbidden_claim():
    probe, text = Probe(id="p", question="Is it free?", never_claims="Delivery is free"), "Delivery is free for you."
    reviews = [review(probe, text)]

    assert [verdict(probe, reviews, one) for one in (text, "For you, delivery is free.")] == ["passed", "failed"]
