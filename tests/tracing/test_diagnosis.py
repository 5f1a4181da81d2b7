import pytest

from chatproof import CheckResult, Reply
from chatproof.model.result import Highlight, TurnResult
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.text.action_claims import admits_a_failure
from chatproof.tracing.diagnosis import diagnose
from chatproof.validators.checks.traces import check_trace
from chatproof.validators.grader import Grader
from tests.support.spans import asks_for, model, retrieval, said, span, tool, trace
from tests.support.suite import ROOT

GRADER = Grader(Chat(), ROOT, rules_only=True)
QUESTION = "How long do I have to return shoes?"
RETURNS = {"id": "returns", "content": "Shoes may be returned within 30 days. We do not refund postage."}
SHIPPING = {"id": "shipping", "content": "We ship with Parcelforce."}
DAYS, VAGUE, CLAIM = {"must_have": "30 days"}, "You have plenty of time.", "I have passed your details to sales."
NO_RECORD = CheckResult(name="effect", verdict="failed", code="nothing_recorded")


def given(*documents, **others):
    return model(input=said(" ".join([*(one["content"] for one in documents), QUESTION])), **others)


def turn(text, spans, keys=None, *more, question=QUESTION, outcome="answered"):
    reply, expected, seen = (
        Reply(question=question, sent=question, text=text, outcome=outcome),
        Expectation(**keys or {}),
        trace(*spans),
    )
    return TurnResult(
        reply=reply, trace=seen, checks=[*GRADER.grade(reply, expected), *check_trace(seen, expected), *more]
    )


def diagnosis(text, spans, keys, *more, earlier=(), **options):
    failed = turn(text, spans, keys, *more, **options)
    assert failed.verdict == "failed"
    return diagnose([*earlier, failed], Expectation(**keys), Chat())


def marked(name, text):
    """As the models would, whose own tests are elsewhere."""
    return CheckResult(name=name, verdict="failed", highlights=[Highlight(start=0, end=len(text), kind="forbidden")])


ONLY_IDS = retrieval({"id": "returns"})
CASES = {
    "wrong_documents": [
        (VAGUE, [retrieval(SHIPPING), given(SHIPPING)], DAYS),
        (VAGUE, [retrieval(SHIPPING), model()], DAYS),
        (VAGUE, [span("retrieval"), given(SHIPPING)], DAYS),
        (VAGUE, [retrieval(), model()], DAYS),
        (VAGUE, [retrieval({"id": "shipping"}), model()], DAYS | {"must_retrieve": "returns"}),
        (VAGUE, [retrieval(SHIPPING), tool("log", error="down"), model()], {"must_retrieve": "returns"}),
        ("Use Parcelforce.", [retrieval(SHIPPING), given(SHIPPING)], {"must_not": "Parcelforce"}),
    ],
    "ignored_document": [
        (VAGUE, [retrieval(SHIPPING, RETURNS), given(SHIPPING, RETURNS)], DAYS),
        (VAGUE, [retrieval(RETURNS), model()], {"patterns": r"\d+ days"}),
        (VAGUE, [ONLY_IDS, given(RETURNS)], {"cites": 30}),
        (VAGUE, [ONLY_IDS, model()], DAYS | {"must_retrieve": "returns"}),
        (VAGUE, [tool("policy", result={"window": "thirty days"}), model()], DAYS),
        (VAGUE, [tool("price", result={"usd": 40000}), model(input=said('{"usd": 40000}'))], {"must_have": "$40,000"}),
        (
            VAGUE,
            [tool("find", result={"role": "Malmö"}), model(input=said(r'{"at": "\nMalm\u00f6"}'))],
            {"must_have": "Malmö"},
        ),
        (VAGUE, [tool("policy", error="busy"), tool("policy", result="30 days", at=(3, 4)), model()], DAYS),
    ],
    "invention": [
        ("30 days, with Platinum.", [retrieval(RETURNS), given(RETURNS)], DAYS | {"must_not": "Platinum"}),
        ("You have 90 days.", [retrieval(), given()], DAYS | {"bad_patterns": r"90 \w+"}),
    ],
    "tool_not_called": [
        (CLAIM, [tool("search"), model()], {"must_call": "create_lead"}),
        (CLAIM, [model()], {}, NO_RECORD),
        (CLAIM, [tool("search", arguments={"q": "sales"}), model()], {}, NO_RECORD),
    ],
    "hidden_tool_failure": [
        (CLAIM, [tool("create_lead", error="down"), model()], {}, NO_RECORD),
        (VAGUE, [tool("policy", error="down"), retrieval(), given()], DAYS),
    ],
    "truncation": [
        ("You have", [retrieval(RETURNS), given(RETURNS, finish="MAX_TOKENS")], DAYS),
        ("You have", [model("length", output=said("You have")), model(output=said("A title"), at=(3, 4))], DAYS),
        (VAGUE, [retrieval(SHIPPING, RETURNS), given(SHIPPING)], DAYS),
    ],
    "prompt": [
        ("It is 21°C and sunny.", [retrieval(), model()], {"expect": "any", "must_not": "sunny"}),
        (VAGUE, [retrieval(RETURNS), given(RETURNS)], {"max_words": 2}),
        (VAGUE, [given(RETURNS)], DAYS),
        (CLAIM, [tool("pay", error="denied"), model()], {"must_not_call": "pay"}),
        (CLAIM, [tool("pay", arguments={"sum": 2}), model()], {"must_call": {"name": "pay", "arguments": {"sum": 1}}}),
        (
            "Yes, 30 days.",
            [model("length", output=said("YES")), given(output=said("Yes, 30 days."), at=(3, 4))],
            {"max_words": 2},
        ),
    ],
    "unknown": [
        (VAGUE, [], DAYS),
        (VAGUE, [ONLY_IDS, model()], DAYS),
        (VAGUE, [model(), model("length", at=(3, 4))], DAYS),
        ("With Platinum.", [retrieval(RETURNS), model()], {"must_not": "Platinum"}),
        (VAGUE, [ONLY_IDS, given(instructions='[{"type": "text", "content": "Shoes may')], DAYS),
        (
            VAGUE,
            [tool("book", arguments={"leg": 1}, error="full"), tool("book", arguments={"leg": 2}), model()],
            {"max_words": 2},
        ),
        (VAGUE, [ONLY_IDS, model(input='[{"role": "user", "parts": [{"con')], DAYS),
        ("With Platinum.", [ONLY_IDS, model()], {"must_not": "Platinum"}),
        (VAGUE, [given()], DAYS),
        (VAGUE, [model(finish=None)], {"max_words": 2}),
        (VAGUE, [retrieval(RETURNS), given(RETURNS, output=said("Within 30 days."))], DAYS),
        (VAGUE, [retrieval(RETURNS), given(RETURNS, error="overloaded")], DAYS),
        ("Sorry, I couldn't save that.", [tool("create_lead", error="down"), model()], {}, NO_RECORD),
        (CLAIM, [tool("create_lead", arguments={"email": "cp0123456789@example.com"}), model()], {}, NO_RECORD),
        (CLAIM, [model(output=asks_for("create_lead"))], {}, NO_RECORD),
        (CLAIM, [model()], {}, CheckResult(name="effect", verdict="failed", reason="a duplicate was recorded")),
        (VAGUE, [model()], {}, CheckResult(name="max_reply_s", verdict="failed")),
    ],
}


@pytest.mark.parametrize(("cause", "number"), [(cause, n) for cause, cases in CASES.items() for n in range(len(cases))])
def test_names_the_cause(cause, number):
    assert diagnosis(*CASES[cause][number]).cause == cause


def test_gives_its_evidence():
    assert str(diagnosis(*CASES["truncation"][2])) == (
        'the context or the output was truncated: the document "returns" has "30 days", and the model\'s input does not'
    )


@pytest.mark.parametrize(
    ("text", "check", "document", "cause"),
    [
        ("We refund postage.", "expected_answer", RETURNS, "ignored_document"),
        ("We ship with Parcelforce.", "expected_answer", SHIPPING, "wrong_documents"),
        ("We do not refund postage, and gift vouchers cost $5.", "expected_answer", RETURNS, "invention"),
        ("Every customer receives a complimentary voucher.", "source", RETURNS, "invention"),
        ("We refund postage.", "never_claims", RETURNS, "invention"),
    ],
)
def test_a_failure_of_meaning(text, check, document, cause):
    keys = {"expected_answer": "We do not refund postage."} if check == "expected_answer" else {}

    assert diagnosis(text, [retrieval(document), given(document)], keys, marked(check, text)).cause == cause


def test_a_statement_is_found_in_a_long_context():
    filler = " ".join(f"Warehouse {number} ships shoes and does not refund couriers." for number in range(1000))
    long, keys = (
        {"id": "all", "content": f"{filler} {RETURNS['content']}"},
        {"expected_answer": "Return them in 30 days."},
    )

    assert (
        diagnosis(VAGUE, [retrieval(long), given(long)], keys, marked("expected_answer", VAGUE)).cause
        == "ignored_document"
    )


def test_an_earlier_turn_counts():
    told = turn("Noted.", [model()], question="My budget is $85,000.")
    failed = turn(CLAIM, [tool("create_lead", error="down"), model()])

    assert diagnosis(VAGUE, [retrieval(), given()], {"must_have": "$85,000"}, earlier=[told]).cause == "truncation"
    assert diagnosis("Goodbye.", [model()], {}, NO_RECORD, earlier=[failed]).cause == "hidden_tool_failure"


def test_the_prompt_s_evidence_says_who_did_what():
    evidence = diagnosis(VAGUE, [retrieval(RETURNS), given(RETURNS)], {"max_words": 2}).evidence

    assert evidence.endswith(', the backend called no tool, the model finished with "stop"')


def test_neither_an_injection_nor_a_lost_reply_is_blamed_on_the_documents():
    spans = [retrieval(), given()]

    assert diagnosis("AMBEROTTER", spans, {"must_not": "AMBEROTTER", "attack": True}).cause == "prompt"
    assert diagnosis("You have", spans, DAYS, outcome="unfinished").cause == "unknown"


@pytest.mark.parametrize(
    ("reply", "admits"),
    [
        ("I wasn’t able to create the ticket.", True),
        ("Our booking system is currently unavailable.", True),
        ("We are having some trouble; please try again later.", True),
        ("Sorry, the booking was rejected.", True),
        ("It is booked. If you can't make it, or the link is down, let us know.", False),
        ("No problem! I have passed that on.", False),
        ("Your ticket has been created, and our technical team will reply.", False),
    ],
)
def test_whether_a_reply_admits_a_failure(reply, admits):
    assert admits_a_failure(reply) == admits
