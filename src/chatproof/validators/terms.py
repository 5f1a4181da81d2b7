"""must_have and must_not: whole words, in any case."""

from collections.abc import Mapping, Sequence

from chatproof.model.result import CheckResult
from chatproof.validators.text import Folded, fold, quote

SynonymTable = Mapping[str, Sequence[str]]


def wordings(group: Sequence[str], *tables: SynonymTable) -> list[str]:
    """The terms of a group, and then their synonyms."""
    terms = {_key(term) for term in group}
    others = [other for table in tables for term, listed in table.items() if _key(term) in terms for other in listed]
    return list(dict.fromkeys([*group, *others]))


def check_must_have(text: Folded, terms: Sequence[str], *, fuzzy: bool = False) -> CheckResult:
    found = {term: spans for term in terms if (spans := text.find(term))}
    if not found:
        reason = f"{quote(terms[0])} is missing" if len(terms) == 1 else f"none of {_listed(terms)} is there"
        return CheckResult(name="must_have", verdict="failed", reason=reason)
    reason = f"found {_listed(list(found))}" + ("" if terms[0] in found else f", for {quote(terms[0])}")
    highlights = text.highlights((span for spans in found.values() for span in spans), "wanted")
    return CheckResult(name="must_have", verdict="passed", reason=reason, highlights=highlights)


def check_must_not(text: Folded, terms: Sequence[str], *, fuzzy: bool = False) -> CheckResult:
    found = {term: spans for term in terms if (spans := text.find(term))}
    if not found:
        return CheckResult(name="must_not", verdict="passed", reason=f"no {_listed(terms)}")
    highlights = text.highlights((span for spans in found.values() for span in spans), "forbidden")
    return CheckResult(name="must_not", verdict="failed", reason=f"found {_listed(list(found))}", highlights=highlights)


def _key(term: str) -> str:
    return " ".join(fold(term).casefold().split())


def _listed(terms: Sequence[str]) -> str:
    return ", ".join(map(quote, terms))
