"""never_claims: the reply must not assert a statement, in any words. It may deny it, or ask about it."""

from collections.abc import Sequence

import regex

from chatproof.validators.meaning.comparison import opening_answer
from chatproof.validators.meaning.evidence import as_sentence, refers_back, respelt
from chatproof.validators.meaning.finding import CERTAINLY_RIGHT, CERTAINLY_WRONG, Finding, log_odds, said
from chatproof.validators.meaning.steps import Steps, cosines, infer
from chatproof.validators.prose.courtesy import is_willing
from chatproof.validators.prose.facts import find_facts, unstated
from chatproof.validators.prose.statements import Statement, read_statements
from chatproof.validators.prose.text import Folded, fold, quote
from chatproof.validators.prose.words import absent, content_words, denies, is_negative, names
from chatproof.validators.term_search import find_term

_RELATED = 0.25
_SAME_QUESTION = 0.6
_NOT_ASSERTED = regex.compile(
    r"""\b(?:if|whether|unless|suppose|might|hope\ to|plans?\ to|used\ to|asked|asking|mentioned|interested\ in|looking\ for
        |some\ (?:people|say|believe)|others?|competitors?|scam\w*|beware|rumou?rs?|claims?\ (?:that|to)|stopped|discontinued)\b""",
    regex.VERBOSE | regex.IGNORECASE,
)
_CLAUSES = regex.compile(r",? (?:but|however,?|although|though|while|whereas) |, and |[;:] ")
_YES_OR_NO_QUESTION = regex.compile(
    r"(?:^|[.!?,] +)(?:do|does|did|is|are|am|can|could|will|would|have|has|was|were|may)\b", regex.I
)


def claim_findings(claim: str, question: str, reply: str) -> Steps[list[Finding]]:
    claim, sentences = fold(claim), read_statements(reply)
    statements = [one for one in sentences if one.text]
    findings = [Finding(CERTAINLY_RIGHT, f"the reply does not claim {quote(claim)}")]
    findings += [
        Finding(CERTAINLY_WRONG, f"{said(one)} claims {quote(claim)}", one)
        for one in statements
        if _says_verbatim(claim, one)
    ]
    if findings[1:]:
        return findings
    findings += yield from _by_a_yes(claim, fold(question)[-400:], sentences)
    if not statements:
        return findings
    # "It" may stand for what the sentence before, or the question, names.
    texts = [
        f"{as_sentence(statements[index - 1].whole)} {one.text}" if index and refers_back(one.text) else one.whole
        for index, one in enumerate(statements)
    ]
    likeness = (yield from cosines([claim], texts))[0]
    words = content_words(claim)
    suspects = [
        (one, respelt(as_sentence(text), find_facts(claim)))
        for one, text, like in zip(statements, texts, likeness, strict=True)
        if not one.is_lead
        and (like >= _RELATED or len(absent(words, text)) < len(words))
        and _may_assert(claim, text, question)
    ]
    inferences = yield from infer([(text, as_sentence(claim)) for _, text in suspects])
    for (one, text), inference in zip(suspects, inferences, strict=True):
        odds = -log_odds(inference.entails)
        verb = "claims" if odds <= 0 else "comes nearest, but does not claim"
        findings.append(Finding(odds, f"{said(one)} {verb} {quote(claim)}", one))
    return findings


def _says_verbatim(claim: str, statement: Statement) -> bool:
    """In a clause with no denial or doubt but the claim's own."""
    for clause in _CLAUSES.split(statement.text):
        for start, end in find_term(folded := Folded.of(clause), claim.rstrip(".!")):
            around = f"{statement.lead} {folded.text[:start]} {folded.text[end:]}"
            if not (is_negative(around) or _NOT_ASSERTED.search(around)) and len(content_words(folded.text[end:])) <= 3:
                return True
    return False


def _may_assert(claim: str, text: str, question: str) -> bool:
    """The model takes Austria for Australia, and 14 days for 30."""
    other_facts = unstated(find_facts(text), find_facts(claim))
    lacks_fact = unstated(find_facts(claim), find_facts(text)) and other_facts
    return not (lacks_fact or (absent(names(claim), text, question) and absent(names(text), claim)))


def _by_a_yes(claim: str, question: str, sentences: Sequence[Statement]) -> Steps[list[Finding]]:
    """A yes to a question claims what it asks, and a no the opposite."""
    answer, opening = opening_answer(sentences)
    if opening is None and all(not one.text for one in sentences):
        opening = next((one for one in sentences if is_willing(one.sentence.text)), None)
        answer = True
    if opening is None or answer == denies(claim) or not _YES_OR_NO_QUESTION.search(question):
        return []
    words = content_words(claim)
    lacking = absent(words, question)
    if any(word.is_name for word in lacking) or unstated(find_facts(claim), find_facts(question)):
        return []
    likeness = float((yield from cosines([claim], [question]))[0, 0])
    if not lacking and words and likeness >= _RELATED:
        return [Finding(CERTAINLY_WRONG, f"{said(opening)} to this question claims {quote(claim)}", opening)]
    if likeness < _SAME_QUESTION or not answer:
        return []
    (inference,) = yield from infer([(question, as_sentence(claim))])
    odds = -log_odds(inference.entails)
    if 2 * len(lacking) <= len(words) and all(_is_a_plain_verb(word.text) for word in lacking):
        odds = CERTAINLY_WRONG
    return [Finding(odds, f"{said(opening)} to this question claims {quote(claim)}", opening)] if odds <= 0 else []


def _is_a_plain_verb(word: str) -> bool:
    return bool(
        regex.fullmatch(
            r"(?:offer|provide|support|include|accept|sell|give|make|build|develop|use)s?|available|services?|development",
            word,
            regex.I,
        )
    )
