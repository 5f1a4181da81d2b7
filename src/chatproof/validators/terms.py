"""must_have and must_not: whole words, in any case and form."""

from collections.abc import Iterable, Mapping, Sequence

from chatproof.model.result import CheckResult
from chatproof.validators.prose.text import Folded, Span, fold, quote
from chatproof.validators.term_search import find_term, nearest_wording

SynonymTable = Mapping[str, Sequence[str]]


def wordings(group: Sequence[str], *tables: SynonymTable) -> list[str]:
    """The terms of a group, and then their synonyms."""
    terms = {_key(term) for term in group}
    others = [other for table in tables for term, listed in table.items() if _key(term) in terms for other in listed]
    return list(dict.fromkeys([*group, *others]))


def check_must_have(text: Folded, terms: Sequence[str], *, fuzzy: bool = False) -> CheckResult:
    if not (found := _found(text, terms, fuzzy=fuzzy)):
        reason = f"{quote(terms[0])} is missing" if len(terms) == 1 else f"none of {_listed(terms)} is there"
        if span := nearest_wording(text, terms):
            reason += f"; the nearest wording is {quote(text.text[slice(*span)])}"
        return CheckResult(name="must_have", verdict="failed", reason=reason)
    reason = _told(text, found) + ("" if terms[0] in found else f", for {quote(terms[0])}")
    highlights = text.highlights(_spans(found), "wanted")
    return CheckResult(name="must_have", verdict="passed", reason=reason, highlights=highlights)


def check_must_not(text: Folded, terms: Sequence[str], *, fuzzy: bool = False) -> CheckResult:
    if not (found := _found(text, terms, fuzzy=fuzzy)):
        return CheckResult(name="must_not", verdict="passed", reason=f"no {_listed(terms)}")
    highlights = text.highlights(_spans(found), "forbidden")
    return CheckResult(name="must_not", verdict="failed", reason=_told(text, found), highlights=highlights)


def _found(text: Folded, terms: Sequence[str], *, fuzzy: bool) -> dict[str, list[Span]]:
    return {term: spans for term in terms if (spans := find_term(text, term, fuzzy=fuzzy))}


def _spans(found: Mapping[str, list[Span]]) -> Iterable[Span]:
    return dict.fromkeys(span for spans in found.values() for span in spans)


def _told(text: Folded, found: Mapping[str, list[Span]]) -> str:
    """Says how the reply words a term, where that differs."""
    parts = []
    for term, spans in found.items():
        seen = [text.text[slice(*span)] for span in spans]
        parts.append(quote(term) if _key(term) in map(_key, seen) else f"{quote(term)} as {quote(seen[0])}")
    return f"found {', '.join(parts)}"


def _key(term: str) -> str:
    return " ".join(fold(term).casefold().split())


def _listed(terms: Sequence[str]) -> str:
    return ", ".join(map(quote, terms))
