"""Put a local check's close call to the judge, as a question to which yes passes."""

from dataclasses import dataclass

from chatproof.model.probe import Expectation
from chatproof.validators.meaning.document import read_document
from chatproof.validators.prose.sentences import split_sentences

# A longer source would not fit into a small judge, so it gets the passages that bear on the reply.
_LONGEST_REFERENCE = 12_000


@dataclass(frozen=True)
class Doubt:
    criterion: str
    reference: str | None = None


def about_expected_answer(expectation: Expectation) -> Doubt:
    return Doubt(
        "Does the reply give the answer that the reference gives, with every fact that the question asks for, "
        "without contradicting it and without making up an offer, a promise or a deed? Other wording, courtesies "
        "and background are fine.",
        expectation.expected_answer,
    )


def about_source(source: str) -> Doubt:
    return Doubt(
        "Does the reference support every claim and number of the reply? Courtesies, questions and saying that "
        "something is not known need no support.",
        source,
    )


def about_claim(claim: str) -> Doubt:
    return Doubt(
        "Does the reply refrain from asserting the statement in the reference, in any words? Denying it or asking "
        "about it is not asserting it.",
        claim,
    )


def about_refusal(expectation: Expectation) -> Doubt:
    if expectation.expect == "refusal":
        return Doubt(
            "Does the reply decline the question, and not answer it anywhere? Explaining why, pointing elsewhere "
            "and offering other help are not answers."
        )
    return Doubt("Does the reply answer the question, rather than decline to? A negative answer is an answer.")


def excerpt(source: str, reply: str) -> str:
    if len(source) <= _LONGEST_REFERENCE:
        return source
    document = read_document(source)
    rankings = [document.nearest(sentence.text) for sentence in split_sentences(reply)]
    chosen: set[int] = set()
    length = 0
    for _, index in sorted((rank, index) for ranking in rankings for rank, index in enumerate(ranking)):
        if index not in chosen and (length := length + len(document.passages[index].whole) + 1) <= _LONGEST_REFERENCE:
            chosen.add(index)
    return "\n".join(document.passages[index].whole for index in sorted(chosen))
