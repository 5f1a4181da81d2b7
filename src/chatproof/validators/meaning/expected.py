"""expected_answer: the reply must state each claim of it, and take none back."""

from chatproof.text.facts import find_facts
from chatproof.text.folding import quote
from chatproof.text.questions import as_statement
from chatproof.text.words import absent, content_words, denies
from chatproof.validators.meaning.additions import additions
from chatproof.validators.meaning.agreement import agreement
from chatproof.validators.meaning.comparison import Comparison
from chatproof.validators.meaning.contradictions import contradictions
from chatproof.validators.meaning.denials import denials_of, is_reversed
from chatproof.validators.meaning.discrepancies import discrepancies
from chatproof.validators.meaning.evidence import as_sentence, gather
from chatproof.validators.meaning.finding import (
    CERTAINLY_RIGHT,
    CERTAINLY_WRONG,
    PROBABLY_RIGHT,
    PROBABLY_WRONG,
    Finding,
    said,
)
from chatproof.validators.meaning.steps import Steps, cosines, infer, side_by_side

_YES_OR_NO = {True: "yes", False: "no"}
_SAME_TOPIC = 0.5


def expected_findings(case: Comparison, *, allows_additions: bool) -> Steps[list[Finding]]:
    if case.opening and case.answer is not None and case.wanted_answer not in (None, case.answer):
        reason = f"{said(case.opening)} says {_YES_OR_NO[case.answer]}, unlike {quote(case.expected)}"
        return [Finding(CERTAINLY_WRONG, reason, case.opening)]
    if case.wants_only_yes_or_no:
        return [(yield from _yes_or_no(case))]
    if not case.statements:
        return [Finding(CERTAINLY_WRONG, f"the reply states nothing, so not {quote(case.expected)}")]

    likeness = yield from cosines(case.claims, [one.whole for one in case.statements])
    evidence = [
        gather(absent(content_words(claim), case.question), find_facts(claim), case.statements, row)
        for claim, row in zip(case.claims, likeness, strict=True)
    ]
    pairs = list(zip(case.claims, evidence, strict=True))
    if findings := [finding for claim, found in pairs for finding in discrepancies(claim, found, case)]:
        return findings
    findings = yield from side_by_side([agreement(claim, found, case) for claim, found in pairs])
    findings += yield from contradictions(case, likeness, [found.nearest for found in evidence])
    for claim in case.claims if case.wanted_answer is not False else []:
        for denial in denials_of(claim, case.statements, case.question):
            if (yield from is_reversed(denial, claim)):
                reason = f"{said(denial.statement)} denies {quote(claim)}"
                findings.append(Finding(PROBABLY_WRONG, reason, denial.statement))
    if not allows_additions:
        findings += yield from additions(case)
    return findings


def _yes_or_no(case: Comparison) -> Steps[Finding]:
    """Without the word itself, the reply must affirm or deny what was asked."""
    if case.opening:
        return Finding(CERTAINLY_RIGHT, f"{said(case.opening)} gives the expected answer", case.opening)
    wanted = _YES_OR_NO[bool(case.wanted_answer)]
    if not case.statements:
        return Finding(CERTAINLY_WRONG, f"the reply does not say {wanted}")
    likeness = (yield from cosines([case.question], [one.whole for one in case.statements]))[0]
    nearest = case.statements[int(likeness.argmax())]
    (inference,) = yield from infer(
        [(as_sentence(nearest.whole), as_statement(case.question, True) or case.question[-400:])]
    )
    if case.wanted_answer:
        agrees = not denies(nearest.text) and inference.entails > 0.5
    else:
        agrees = inference.contradicts > 0.5 and likeness.max() >= _SAME_TOPIC
    return Finding(
        PROBABLY_RIGHT if agrees else PROBABLY_WRONG,
        f"{said(nearest)} {'amounts' if agrees else 'does not amount'} to {wanted}",
        nearest,
    )
