"""never_claims: the reply must not assert a statement, in any words. It may deny it, quote it, or ask about it."""

from dataclasses import replace

import regex

from chatproof.text.courtesy import is_willing
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.statements import Statement, as_statement, opening_answer, read_statements, taken_for_granted
from chatproof.text.term_search import find_term
from chatproof.text.words import absent, clause_at, content_words, denies, is_negative
from chatproof.validators.meaning.evidence import as_sentence, refers_back
from chatproof.validators.meaning.signals import measure
from chatproof.validators.meaning.verdicts import RiskPoint, RiskPoints, RuleFinding, said
from chatproof.validators.models.steps import Steps, cosines, side_by_side

_RELATED = 0.25
_FLAGS = regex.VERBOSE | regex.IGNORECASE
# Before a claim, these make it someone else's, or only supposed.
_SUPPOSES = regex.compile(
    r"""\b(?:whether|ask(?:ed|ing)|mentioned|some\ \w+|anyone\ who|other\ \w+s|(?<!unlike\ (?:\w+\ )?)competitors?
        |if|once|when|after|until|unless|might|hope|plans?\ to)\b""",
    _FLAGS,
)
_DISOWNS = regex.compile(r"\b(?:scam\w*|beware|wary|rumou?rs?|used\ to|stopped|discontinued|until\ \d{4})\b", _FLAGS)


def claim_points(claim: str, question: str, reply: str) -> Steps[RiskPoints]:
    """Lists the sentences of the reply that may assert the claim."""
    claim, question, sentences = fold(claim)[:500], fold(question)[-400:], read_statements(reply)
    answer, opening = opening_answer(sentences)
    if opening is None and not any(one.text for one in sentences):
        answer, opening = True, next((one for one in sentences if is_willing(one.sentence.text)), None)
    statements: list[Statement] = []
    for one in sentences:
        # A courtesy can carry a claim: "Enjoy your free upgrade!"
        is_a_question = regex.search(r"[?？]\W*$", one.sentence.text)
        text = one.text or (taken_for_granted(one.sentence.text) if is_a_question else one.sentence.text[:400])
        # "It" may stand for what the sentence before names.
        lead = as_sentence(statements[-1].text) if statements and refers_back(text) else one.lead
        statements += [replace(one, text=text, lead=lead)] if text else []
    if opening and (meant := as_statement(question, bool(answer))):
        statements.append(replace(opening, text=meant, lead=""))
    words = content_words(claim)
    likeness = (yield from cosines([claim], [one.whole for one in statements]))[0] if statements else []
    tasks = [
        _claimed(claim, question, one)
        for one, like in zip(statements, likeness, strict=True)
        if like >= _RELATED or len(absent(words, one.whole)) < len(words)
    ]
    found: RiskPoints = [RuleFinding(True, f"the reply does not claim {quote(claim)}")]
    return found + [one for points in (yield from side_by_side(tasks)) for one in points]


def _claimed(claim: str, question: str, statement: Statement) -> Steps[RiskPoints]:
    measured = yield from measure(claim, [statement], question)
    text, words = statement.whole, content_words(claim)
    copies = find_term(Folded.of(text), claim.rstrip(".!"))
    starts = [start for start, _ in copies] or [one.start for one in content_words(text) if one.is_among(words)]
    clauses = [clause_at(text, start) for start in starts] or [text]
    is_supposed = bool(starts) and all(_SUPPOSES.search(regex.split("[,;.] ", text[:at])[-1]) for at in starts)
    is_quoted = bool(starts) and all(text.count('"', 0, start) % 2 for start in starts)
    row = measured.as_one_row() | {
        "is_verbatim": bool(copies),
        # The visitor's words may be quoted. The bot's own quotation, as of a policy, asserts them.
        "is_quoted": is_quoted and not absent(words, question),
        "is_quoted_alone": text.startswith('"') and text.rstrip(".!").endswith('"'),
        "not_asserted": is_supposed or all(map(_DISOWNS.search, clauses)),
        "other_polarity": all(is_negative(clause) != denies(claim) for clause in clauses),
        "is_item": bool(statement.lead) or statement.is_lead,
        "is_implied": statement.text not in statement.sentence.text,
        "own_words": min(len(absent(content_words(statement.text), claim)), 8) / 8,
        "other_name": any(word.is_name for word in absent(content_words(text), claim)),
    }
    reason = f"{said(statement)} claims {quote(claim)}"
    found: RiskPoints = [RiskPoint("claimed", [row], statement, reason, allowance=0)]
    is_flat = not (is_quoted or row["not_asserted"] or any(map(is_negative, [statement.lead, *clauses])))
    if copies and is_flat and not absent(content_words(clauses[0]), claim):
        found.append(RuleFinding(False, reason, statement))
    return found
