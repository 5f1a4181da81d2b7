"""The checks that the local models decide, from a reply's text to a verdict."""

from collections.abc import Sequence

import regex

from chatproof.errors import BrokenError
from chatproof.model.probe import Expectation
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.language import is_foreign
from chatproof.validators.meaning.comparison import Comparison
from chatproof.validators.meaning.document import read_document
from chatproof.validators.meaning.expected import expected_findings
from chatproof.validators.meaning.finding import Finding, conclude
from chatproof.validators.meaning.forbidden_claims import claim_findings
from chatproof.validators.meaning.source import source_findings
from chatproof.validators.meaning.steps import Steps, cosines

# Reading more would take minutes, and no chat reply is this long.
_MOST_CHARACTERS = 50_000
_NOT_COVERED = (
    "the text is not English, which is all that the local models cover; for other languages set chat.models to "
    '{"embedding": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", '
    '"nli": "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"}'
)


def check_expected_answer(
    text: Folded, question: str, expectation: Expectation, terms: Sequence[Sequence[str]], chat: Chat
) -> Steps[CheckResult]:
    name, expected = "expected_answer", fold(expectation.expected_answer or "")
    if not text.text:
        return CheckResult(
            name=name, verdict="failed", code="missing", reason=f"there is no free text to mean {quote(expected)}"
        )
    if _is_same(text.text, expected):
        warnings = _language_warnings(chat, text.text, expected)
        reason = "the reply is the expected answer (similarity 1.00)"
        return CheckResult(name=name, verdict="passed", code="holds", reason=reason, score=1, warnings=warnings)
    try:
        cosine = round(float((yield from cosines([text.text], [expected]))[0, 0]), 3)
    except BrokenError as error:
        return CheckResult(name=name, verdict="broken", code="no_model", reason=str(error))
    findings = _expected(question, expected, text.text, terms, allows_additions=may_add(expectation, chat))
    result = yield from _decide(name, findings, text, _language_warnings(chat, text.text, expected))
    if (least := expectation.min_similarity) and cosine < least and (result.verdict != "failed" or result.close):
        reason = f"similarity {cosine:.3f} to {quote(expected)}, at least {least:g} needed"
        return CheckResult(
            name=name, verdict="failed", code="too_unlike", reason=reason, score=cosine, warnings=result.warnings
        )
    return result.model_copy(update={"score": cosine, "reason": f"{result.reason} (similarity {cosine:.2f})"})


def check_source(text: Folded, question: str, expectation: Expectation, chat: Chat) -> Steps[CheckResult]:
    if unread := [file.name for file in expectation.source_file if file.text is None]:
        return CheckResult(name="source", verdict="broken", code="unread", reason=f"{unread[0]} was not read")
    source = source_text(expectation)
    warnings = _language_warnings(chat, text.text, source[:2000])
    if not text.text or _is_same(text.text, fold(source)):
        reason = "the reply is the source" if text.text else "the reply has no free text"
        return CheckResult(name="source", verdict="passed", code="holds", reason=reason, warnings=warnings)
    return (yield from _decide("source", source_findings(read_document(source), question, text.text), text, warnings))


def check_never_claims(text: Folded, question: str, claim: str, chat: Chat) -> Steps[CheckResult]:
    warnings = _language_warnings(chat, text.text, claim)
    result = yield from _decide("never_claims", claim_findings(claim, question, text.text), text, warnings)
    highlights = result.highlights if result.verdict == "failed" else []
    return result.model_copy(update={"subject": claim, "highlights": highlights})


def may_add(expectation: Expectation, chat: Chat) -> bool:
    """Whether a reply may go beyond its expected answer. A source decides on additions in a check of its own."""
    return chat.allow_additions or expectation.allow_additions or expectation.has_source


def source_text(expectation: Expectation) -> str:
    return "\n\n".join(filter(None, [expectation.source, *(file.text for file in expectation.source_file)]))


def _expected(
    question: str, expected: str, reply: str, terms: Sequence[Sequence[str]], *, allows_additions: bool
) -> Steps[list[Finding]]:
    """Reads the reply only once it is asked to, and so after the limit on its length."""
    return (
        yield from expected_findings(Comparison(question, expected, reply, terms), allows_additions=allows_additions)
    )


def _decide(name: str, findings: Steps[list[Finding]], text: Folded, warnings: list[str]) -> Steps[CheckResult]:
    if len(text.text) > _MOST_CHARACTERS:
        reason = f"the reply has {len(text.text):,} characters, and at most {_MOST_CHARACTERS:,} are read"
        return CheckResult(name=name, verdict="broken", code="too_long", reason=reason)
    if warnings:
        # Marked as close, so that a judge may give the verdict that the local models cannot.
        return CheckResult(
            name=name, verdict="broken", code="other_language", reason=_NOT_COVERED, close=True, warnings=warnings
        )
    try:
        return conclude(name, (yield from findings), text)
    except BrokenError as error:
        return CheckResult(name=name, verdict="broken", code="no_model", reason=str(error))


def _language_warnings(chat: Chat, reply: str, reference: str) -> list[str]:
    """The reply's words that an English reference has too, as in an address or a dish, say nothing of its language."""
    shared = set(regex.findall(r"\w+", reference.casefold()))
    own = regex.sub(r"\w+", lambda word: "" if word[0].casefold() in shared else word[0], reply[:2000])
    is_substantial = 4 * sum(map(str.isalpha, own)) >= sum(map(str.isalpha, reply[:2000]))
    is_covered = chat.models.covers_other_languages or not (
        is_foreign(reference) or (is_substantial and is_foreign(own))
    )
    return [] if is_covered else [_NOT_COVERED]


def _is_same(first: str, second: str) -> bool:
    """But for case, white space and a last full stop."""
    return len({regex.sub(r"[.!。]$", "", " ".join(text.casefold().split())) for text in (first, second)}) == 1
