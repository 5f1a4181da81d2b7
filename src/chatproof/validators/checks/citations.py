"""cites: the reply must give one of these numbers, or name or link one of these sources."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Annotated
from urllib.parse import unquote

import regex
from pydantic import BeforeValidator, Field, WithJsonSchema

from chatproof.model.fields import Holds, Text, as_list
from chatproof.model.reply import Card, Link, Reply
from chatproof.model.result import CheckResult
from chatproof.text.folding import Folded, Span, fold, listed, quote
from chatproof.validators.check import Category, Check, CheckContext

if TYPE_CHECKING:
    from chatproof.text.facts import Fact

_listed = partial(listed, most=8, limit=80)
_PATH = regex.compile(r"(?<![^\s(\"'])/(?!/)[^\s()\"']*[^\s()\"'.,;:!?]")
_BEFORE_THE_PATH = regex.compile(r"^(?:(?:[a-z]+:)?//)?[^/?#]*", regex.IGNORECASE)


def _number_as_text(value: object) -> object:
    """Takes a float as text. It is compared by its value, so no harm comes of losing its spelling."""
    return f"{Decimal(str(value)):f}" if type(value) is float else value


_Cited = Annotated[Text, BeforeValidator(_number_as_text), WithJsonSchema({"type": ["string", "number"]})]


class Cites(Check):
    """Passes if the text, a link or a card's title has one of the items."""

    cites: Annotated[list[_Cited], BeforeValidator(as_list), Holds.TERMS] = Field(
        [], description="Numbers, addresses or names of sources, of which the reply must give or link at least one."
    )
    category = Category.WRONG_ANSWER
    is_positive = describes_reply = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        from chatproof.text.facts import firm_facts

        reply, text = context.reply, context.texts.whole
        links = [*reply.links, *(link for card in reply.cards for link in card.links)]
        for item in self.cites:
            if found := _find(item, text, links, reply):
                reason, spans = found
                yield self.result("passed", "found", reason, subject=item, highlights=text.highlights(spans, "wanted"))
                return
        there = [*(fact.text for fact in firm_facts(text.text)), *(link.url for link in links)]
        reason = f"cites none of {_listed(self.cites)}" + (f"; the reply has {_listed(there)}" if there else "")
        yield self.result("failed", "missing", reason, subject=self.cites[0])


def _find(item: str, text: Folded, links: list[Link], reply: Reply) -> tuple[str, list[Span]] | None:
    """Returns how the reply cites the item, and where its text does."""
    from chatproof.text.facts import find_facts, firm_facts
    from chatproof.text.term_search import find_term

    folded = fold(item).strip()
    cards: list[Card] = []
    if _PATH.fullmatch(item):
        spans = [fact.span for fact in firm_facts(text.text) if fact.kind == "address" and _is_at(fact.text, item)]
        spans += [found.span() for found in _PATH.finditer(text.text) if _is_at(found[0], item)]
        linked = [link for link in links if _is_at(link.url, item)]
    elif exact := next((fact for fact in find_facts(folded) if fact.text == folded), None):
        spans = [fact.span for fact in firm_facts(text.text) if _cites(fact, exact)]
        linked = [link for link in links if any(_cites(fact, exact) for fact in find_facts(link.url)[:1])]
    else:  # a citation mark may name its source
        spans = find_term(text, item) or (text.find(item, match_case=True) if "†" in text.text else [])
        linked = [link for link in links if _file_of(link) == item.casefold() or find_term(Folded.of(link.text), item)]
        cards = [card for card in reply.cards if find_term(Folded.of(card.title), item)]
    if spans:
        return f"cites {quote(text.text[slice(*spans[0])])}", spans
    if linked:
        return f"links to {quote(linked[0].url)}", []
    return (f"shows the card {quote(cards[0].title)}", []) if cards else None


def _cites(fact: "Fact", wanted: "Fact") -> bool:
    if fact.kind == wanted.kind == "address":  # a page is cited by an address below it too
        found, sought = (
            "".join(sorted(map(str, one.parts), key=lambda part: part.startswith("/"))) for one in (fact, wanted)
        )
        return found == sought or (found.startswith(sought) and found[len(sought)] in "/?#")
    # "$5" is not cited by "5 days", nor by a bare 5.
    return fact.states(wanted) and (bool(fact.units) or not wanted.units)


def _is_at(address: str, path: str) -> bool:
    """Tells whether an address on any host, or a path, leads to the page at this path or to one below it."""
    found, sought = (unquote(one).casefold() for one in (_BEFORE_THE_PATH.sub("", address, count=1), path))
    sought = sought.rstrip("/")
    return found.startswith(sought) and found[len(sought) :][:1] in ("", "/", "?", "#", "&")


def _file_of(link: Link) -> str:
    return link.url.partition("?")[0].partition("#")[0].rstrip("/").rpartition("/")[2].casefold()
