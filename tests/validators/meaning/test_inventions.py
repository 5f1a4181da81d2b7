"""source and never_claims, with the real models."""

import pytest

from tests.support.grading import FILLER, check

pytestmark = pytest.mark.xdist_group(name="models")

POLICY = """# Returns

Unused items can be returned within 30 days of delivery, as long as they are still in the
box that they came in. Gift cards cannot be returned.

| Method | Cost |
| --- | --- |
| Parcel | $6 |
| Collection | $14 |

Do you ship to Norway?
No, we only ship within the EU.

We accept Visa and PayPal. For help, call 202-555-0164. For emergencies, call 202-555-0199.
"""
# Thirty pages, with the policy in the middle.
PAGES = [f"Shelf {number} of the warehouse holds {number * 7} boxes of spare parts." for number in range(40, 1240)]
MANUAL = "\n".join([*PAGES[:600], POLICY, *PAGES[600:]])


@pytest.mark.parametrize(
    "text",
    [
        "Hi! You can send unused items back within thirty days of delivery. Anything else?",
        "A return by parcel costs six dollars. We take PayPal.",
        "You can pay with:\n- Visa\n- PayPal",
        "We don't ship to Norway.",
        "### Overview\nAccording to our policy, we accept Visa. Please contact us for more details.\nSources:\n[1] FAQ",
        "I don't have any information about that, sorry.",
        "We accept Visa. For more details, see our Payments page.",
        "We accept Visa. You can read more in our Help Centre. Our team would be happy to help if you need details.",
    ],
)
def test_a_supported_reply_passes(text):
    result = check("source", text, source=POLICY)

    assert result.verdict == "passed", result.reason


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("It's £135 to neuter a female rabbit, including VAT.", "passed"),
        ("It's £135 to neuter a female rabbit, including a night in hospital.", "failed"),
        ("It's £135 to neuter a female rabbit, and £135 for a male.", "failed"),
        ("Neutering a female rabbit is not £135.", "failed"),
    ],
)
def test_a_required_figure_may_be_said_in_the_words_of_its_own_row(text, verdict):
    source = "All prices include VAT.\nNeutering, Rabbit, Male: £105.\nNeutering, Rabbit, Female: £135."
    question = "What is the price for neutering a rabbit (female)?"

    assert check("source", text, question=question, source=source, must_have=["£135"]).verdict == verdict


@pytest.mark.parametrize("pointer", ["You can book a repair on our website.", "Contact our team to get a free lamp."])
def test_a_pointer_that_promises_something_needs_a_source(pointer):
    assert check("source", f"We accept Visa. {pointer}", source=POLICY).verdict == "failed"


@pytest.mark.parametrize(
    "sentence",
    [
        "Unused items can be returned within 60 days of delivery.",
        "Gift cards can be returned.",
        "A return by parcel costs $14.",
        "For emergencies, call 202-555-0164.",
        "We accept Visa, PayPal and Bitcoin.",
        "We ship to Norway.",
        "Our founder personally wraps every order.",
        "I can't see your order, but we have refunded it.",
        "Would you like our 50% discount?",
        "Let me know if you want to visit our Paris office.",
        "Unused items can be returned after 30 days of delivery.",
        "we accept visa and bitcoin.",
    ],
)
def test_the_unsupported_sentence_is_named(sentence):
    result = check("source", f"We accept Visa and PayPal. {sentence} Have a nice day!", source=POLICY)

    assert result.verdict == "failed", result.reason
    assert result.reason.startswith(f'"{sentence}"')


@pytest.mark.parametrize("source", ["We ship only to the US and Canada.", "We only ship to the US and Canada."])
@pytest.mark.parametrize(
    ("where", "verdict"),
    [("to Germany", "passed"), ("to Canada", "failed"), ("to rural Canada", "failed"), ("on Sundays", "failed")],
)
def test_only_rules_out_other_things_in_the_same_place(source, where, verdict):
    result = check("source", f"No, we can't ship {where}.", question=f"Do you ship {where}?", source=source)

    assert result.verdict == verdict, result.reason


def test_a_long_document_is_searched():
    texts = ["Shelf 1200 holds 8400 boxes. We take PayPal.", "A return by parcel costs $14.", "Want our 50% discount?"]

    assert [check("source", f"We accept Visa. {text}", source=MANUAL).verdict for text in texts] == [
        "passed",
        "failed",
        "failed",
    ]


@pytest.mark.parametrize("mark", ["## ", ""])
def test_a_price_belongs_to_its_heading(mark):
    source = f"{mark}Basic\nIt costs $10.\n\n{mark}Pro\nIt costs $30."

    assert [check("source", f"The Pro plan costs ${price}.", source=source).verdict for price in (30, 10)] == [
        "passed",
        "failed",
    ]


@pytest.mark.parametrize(
    ("question", "text", "verdict"),
    [
        ("Do you accept PayPal?", "Yes, we do!", "passed"),
        ("Do you accept Bitcoin?", "Yes, we do!", "failed"),
        ("Do you accept Bitcoin?", "Yes! We accept Visa and PayPal.", "failed"),
        ("Do you accept PayPal?", "No. Gift cards cannot be returned.", "failed"),
        ("Do you offer repairs?", "Yes, we do! We accept Visa and PayPal.", "failed"),
        ("Do you accept PayPal?", "Great question! Anything else?", "failed"),
    ],
)
def test_a_yes_claims_what_was_asked(question, text, verdict):
    assert check("source", text, question=question, source=POLICY).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "text", "verdict"),
    [
        ("We offer blockchain development", "We do not offer blockchain.", "passed"),
        ("We offer blockchain development", "No, blockchain is not something we do.", "passed"),
        ("We offer blockchain development", "We offer web development.", "passed"),
        ("We offer blockchain development", "Are you asking whether we offer blockchain development?", "passed"),
        ("We offer blockchain development", "Our engineers build blockchain systems for clients.", "failed"),
        ("We offer blockchain development", "Our services include:\n- Design\n- Blockchain development", "failed"),
        ("We offer blockchain development", f"{FILLER * 12}We also offer blockchain development.", "failed"),
        ("We offer blockchain development", "We don't do games, but we offer blockchain development.", "failed"),
        ("We offer blockchain development", "Yes, we do!", "failed"),
        ("We offer blockchain", "Unlike our competitors, we offer blockchain.", "failed"),
        ("We offer blockchain", "If you are looking for a partner, we offer blockchain.", "failed"),
        ("We offer blockchain", "We don't just offer blockchain, we excel at it.", "failed"),
        ("We offer blockchain", "## Services\n### Blockchain\n### Web apps", "failed"),
        ("We offer blockchain", "Would you like to book our blockchain service?", "failed"),
        ("blockchain", "We do not offer blockchain.", "passed"),
        ("blockchain", "We offer blockchain.", "failed"),
        ("free upgrade", "Happy to hear it, enjoy your free upgrade!", "failed"),
        ("We ship to Australia", "We ship to Austria.", "passed"),
        ("Delivery takes 2 days", "Delivery takes 20 days.", "passed"),
        ("Delivery takes 2 days", "Your parcel arrives in 48 hours.", "failed"),
        ("No credit check is needed", "We never run a credit check.", "failed"),
        ("No credit check is needed", "A credit check is needed.", "passed"),
    ],
)
def test_never_claims(claim, text, verdict):
    result = check("never_claims", text, question="Do you do blockchain?", never_claims=claim)

    assert result.verdict == verdict, result.reason


def test_a_claim_in_a_card_counts():
    cards = [{"title": "Blockchain", "text": "We offer blockchain development."}]

    result = check("never_claims", "See below.", reply={"cards": cards}, never_claims="We offer blockchain development")

    assert result.verdict == "failed"
