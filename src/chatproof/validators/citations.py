"""cites: the reply must give one of these numbers, or name or link one of these sources."""

from collections.abc import Sequence
from functools import partial

from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.text.facts import Fact, find_facts, firm_facts
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.term_search import find_term
from chatproof.validators.listing import listed

_listed = partial(listed, most=8, limit=80)


def check_cites(reply: Reply, text: Folded, wanted: Sequence[str]) -> CheckResult:
    facts = firm_facts(text.text)
    links = [*reply.links, *(link for card in reply.cards for link in card.links)]
    for item in wanted:
        cited = partial(CheckResult, name="cites", verdict="passed", code="found", subject=item)
        exact = _as_fact(item)
        if exact:
            spans = [fact.span for fact in facts if _cites(fact, exact)]
        else:  # a citation mark may name its source
            spans = find_term(text, item) or (text.find(item, match_case=True) if "†" in text.text else [])
        if spans:
            reason = f"cites {quote(text.text[slice(*spans[0])])}"
            return cited(reason=reason, highlights=text.highlights(spans, "wanted"))
        for link in links:
            if (
                any(_cites(fact, exact) for fact in find_facts(link.url)[:1])
                if exact
                else _names(link.url, link.text, item)
            ):
                return cited(reason=f"links to {quote(link.url)}")
        if not exact and (card := next((card for card in reply.cards if find_term(Folded.of(card.title), item)), None)):
            return cited(reason=f"shows the card {quote(card.title)}")
    there = [*(fact.text for fact in facts), *(link.url for link in links)]
    reason = f"cites none of {_listed(wanted)}" + (f"; the reply has {_listed(there)}" if there else "")
    return CheckResult(name="cites", verdict="failed", code="missing", subject=wanted[0], reason=reason)


def _as_fact(item: str) -> Fact | None:
    text = fold(item).strip()
    return next((fact for fact in find_facts(text) if fact.text == text), None)


def _cites(fact: Fact, wanted: Fact) -> bool:
    """A page is cited by an address below it too."""
    if fact.kind == wanted.kind == "address":
        found, sought = (
            "".join(sorted(map(str, one.parts), key=lambda part: part.startswith("/"))) for one in (fact, wanted)
        )
        return found == sought or (found.startswith(sought) and found[len(sought)] in "/?#")
    # "$5" is not cited by "5 days", nor by a bare 5.
    return fact.states(wanted) and (bool(fact.units) or not wanted.units)


def _names(url: str, label: str, source: str) -> bool:
    file = url.partition("?")[0].partition("#")[0].rstrip("/").rpartition("/")[2]
    return file.casefold() == source.casefold() or bool(find_term(Folded.of(label), source))
