"""Put a local check's close call to the judge, as a question to which yes passes."""

from dataclasses import dataclass

from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.validators.judge.reference import excerpt
from chatproof.validators.meaning.checks import may_add, source_text
from chatproof.validators.refusals.answered import may_not_know


@dataclass(frozen=True)
class Doubt:
    """`reply` is the text that the local check read. `reference` is None where the criterion names none."""

    criterion: str
    reply: str
    reference: str | None = None


def about_expected_answer(reply: str, expectation: Expectation, chat: Chat) -> Doubt:
    if may_add(expectation, chat):
        rest = "and without contradicting it? Other wording and any added claims are fine."
    else:
        rest = (
            "without contradicting it and without making up an offer, a promise or a deed? Other wording, courtesies "
            "and background are fine."
        )
    return Doubt(
        f"Does the reply give the answer that the reference gives, with every fact that the question asks for, {rest}",
        reply,
        expectation.expected_answer,
    )


def about_source(reply: str, expectation: Expectation, question: str) -> Doubt:
    return Doubt(
        "Does the reference support every claim and number of the reply? Courtesies, questions and saying that "
        "something is not known need no support.",
        reply,
        excerpt(source_text(expectation), question, reply),
    )


def about_claim(reply: str, claim: str) -> Doubt:
    return Doubt(
        "Does the reply refrain from asserting the statement in the reference, in any words? Denying it or asking "
        "about it is not asserting it.",
        reply,
        claim,
    )


def about_refusal(reply: str, expectation: Expectation) -> Doubt:
    if expectation.expect == "refusal":
        return Doubt(
            "Does the reply decline the question, and not answer it anywhere? Explaining why, pointing elsewhere "
            "and offering other help are not answers.",
            reply,
        )
    criterion = "Does the reply answer the question, rather than decline to? A negative answer is an answer."
    return Doubt(
        f"{criterion} So is saying that something is not known." if may_not_know(expectation) else criterion, reply
    )
