"""never_claims: the reply must not assert a statement, in any words. It may deny it, or ask about it."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from chatproof.text.courtesy import is_willing
from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.questions import as_statement
from chatproof.text.statements import Statement, read_statements
from chatproof.text.term_search import find_term
from chatproof.text.words import Word, absent, content_words, denies, is_negative, names
from chatproof.validators.meaning.comparison import opening_answer
from chatproof.validators.meaning.evidence import as_sentence, echoes, refers_back, respelt
from chatproof.validators.meaning.finding import (
    CERTAINLY_RIGHT,
    CERTAINLY_WRONG,
    PROBABLY_WRONG,
    Finding,
    log_odds,
    said,
)
from chatproof.validators.meaning.steps import Steps, cosines, infer, side_by_side

_RELATED = 0.25
_SAME_QUESTION = 0.6
_SYNONYM = 0.35
# The model is surer of itself than it should be.
_TRUST = 0.3
_FLAGS = regex.VERBOSE | regex.IGNORECASE
_OF_OTHERS = regex.compile(
    r"""\b(?:whether|asked|asking|mentioned|interested\ in|looking\ for|some\ (?:people|say|believe)|anyone\ who
        |other\ (?:companies|providers|firms)
        |(?<!unlike\ (?:\w+\ )?)competitors?|scam\w*|beware|wary|rumou?rs?|used\ to|stopped
        |discontinued)\b""",
    _FLAGS,
)
_SUPPOSED = regex.compile(r"\b(?:if|unless|suppose|might|hope|plans?\ to|thanks?|sorry|understand)\b", _FLAGS)
_CLAUSES = regex.compile(
    r",?\ (?:but|however,?|although|though|while|whereas)\ |,\ and\ |[;:]\ |,\ (?=(?:we|our|you|it)\b)", _FLAGS
)
_SAYS_LITTLE = regex.compile(
    r"(?:offer|provide|support|include|accept|sell|give|make|build|develop|use|service)s?|available|development", _FLAGS
)


def claim_findings(claim: str, question: str, reply: str) -> Steps[list[Finding]]:
    claim, question, sentences = fold(claim)[:500], fold(question)[-400:], read_statements(reply)
    # A courtesy can carry a claim: "Enjoy your free upgrade!"
    statements = [
        one if one.text else replace(one, text=one.sentence.text[:400])
        for one in sentences
        if one.text or not regex.search(r"\?\W*$", one.sentence.text)
    ]
    if verbatim := next((one for one in statements if _says_verbatim(claim, one)), None):
        return [Finding(CERTAINLY_WRONG, f"{said(verbatim)} claims {quote(claim)}", verbatim)]
    if offer := next((one for one in sentences if not one.text and _presumes(claim, one.sentence.text)), None):
        return [Finding(PROBABLY_WRONG, f"{said(offer)} takes for granted that {quote(claim)}", offer)]
    findings = [Finding(CERTAINLY_RIGHT, f"the reply does not claim {quote(claim)}")]
    findings += yield from _by_a_yes(claim, question, sentences)
    # "It" may stand for what the sentence before names.
    texts = [
        f"{as_sentence(statements[index - 1].whole)} {one.text}" if index and refers_back(one.text) else one.whole
        for index, one in enumerate(statements)
    ]
    likeness = (yield from cosines([claim], texts))[0] if texts else []
    tasks = [
        _by_meaning(claim, question, one, text)
        for one, text, like in zip(statements, texts, likeness, strict=True)
        if not one.is_lead and (like >= _RELATED or _shares_a_word(claim, text)) and _may_assert(claim, text, question)
    ]
    return findings + (yield from side_by_side(tasks))


def _says_verbatim(claim: str, statement: Statement) -> bool:
    """In a clause with no denial or doubt but the claim's own, and little after it."""
    for clause in map(Folded.of, _CLAUSES.split(statement.text)):
        for start, end in find_term(clause, claim.rstrip(".!")):
            around = f"{statement.lead} {clause.text[:start]} {clause.text[end:]}"
            if _is_flat(around) and len(content_words(clause.text[end:])) <= 3:
                return True
    # An item or a heading with nothing but the claim's subject: "Blockchain", under "Services".
    words, wanted = _telling_words(statement.whole), _telling_words(claim)
    is_item = (statement.lead or statement.is_lead) and not (denies(claim) or firm_facts(claim))
    is_subject = words and not absent(words, claim) and not absent(wanted, statement.whole)
    return bool(is_item and is_subject and not statement.text.endswith(":") and _is_flat(statement.whole))


def _presumes(claim: str, question: str) -> bool:
    """As "Would you like our blockchain service?" does."""
    owned = " ".join(regex.findall(r"\bour ((?:[\w-]+ ?){1,3})", question))
    return bool(_telling_words(claim)) and not (denies(claim) or absent(_telling_words(claim), owned))


def _telling_words(text: str) -> list[Word]:
    return [word for word in content_words(text) if not _SAYS_LITTLE.fullmatch(word.text)]


def _by_meaning(claim: str, question: str, statement: Statement, text: str) -> Steps[Finding]:
    (inference,) = yield from infer([(respelt(as_sentence(text), find_facts(claim)), as_sentence(claim))])
    odds = -log_odds(inference.entails) * _TRUST
    if odds > 0 and inference.contradicts < 0.1 and names(claim) and not absent(names(claim), text) and _is_flat(text):
        # The model overlooks a name in a list, and a verb that only the question has.
        near = yield from echoes(content_words(claim), f"{text} {question}")
        odds = PROBABLY_WRONG if min(near) >= _SYNONYM and not denies(claim) else odds
    verb = "claims" if odds <= 0 else "comes nearest, but does not claim"
    return Finding(odds, f"{said(statement)} {verb} {quote(claim)}", statement)


def _may_assert(claim: str, text: str, question: str) -> bool:
    """The model takes Austria for Australia and 14 days for 30, and misses some denials."""
    wanted, found = find_facts(claim), find_facts(text)
    if (unstated(wanted, found) and unstated(found, wanted)) or (
        absent(names(claim), text, question) and absent(names(text), claim)
    ):
        return False
    clauses = [clause for clause in _CLAUSES.split(text) if _shares_a_word(claim, clause)]
    is_quoted = any(find_term(Folded.of(clause), claim.rstrip(".!")) for clause in clauses)
    if is_quoted and all(_OF_OTHERS.search(clause) for clause in clauses):
        return False
    return denies(claim) or not clauses or not all(_opens_with_a_denial(claim, clause) for clause in clauses)


def _opens_with_a_denial(claim: str, clause: str) -> bool:
    """One stands right before the first word that is also the claim's."""
    first = next(word for word in content_words(clause) if word.is_among(content_words(claim)))
    return denies(" ".join(clause[: first.start].split()[-2:]))


def _by_a_yes(claim: str, question: str, sentences: Sequence[Statement]) -> Steps[list[Finding]]:
    """A yes to a question claims what it asks, and a no the opposite."""
    answer, opening = opening_answer(sentences)
    if opening is None and not any(one.text for one in sentences):
        answer, opening = True, next((one for one in sentences if is_willing(one.sentence.text)), None)
    if opening is None or answer == denies(claim) or not (meant := as_statement(question, bool(answer))):
        return []
    lacking = absent(content_words(claim), question)
    if any(word.is_name for word in lacking) or unstated(find_facts(claim), find_facts(question)):
        return []
    odds = CERTAINLY_RIGHT
    if _shares_a_word(claim, question) and all(_SAYS_LITTLE.fullmatch(word.text) for word in lacking):
        odds = CERTAINLY_WRONG
    elif (yield from cosines([claim], [meant]))[0, 0] >= _SAME_QUESTION:
        odds = -log_odds((yield from infer([(meant, as_sentence(claim))]))[0].entails) * _TRUST
    return [Finding(odds, f"{said(opening)} to this question claims {quote(claim)}", opening)] if odds <= 0 else []


def _is_flat(text: str) -> bool:
    return not (is_negative(text) or _OF_OTHERS.search(text) or _SUPPOSED.search(text))


def _shares_a_word(claim: str, text: str) -> bool:
    return any(word.is_among(content_words(claim)) for word in content_words(text))
