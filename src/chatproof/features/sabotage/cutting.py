"""Cut a reply in half, where that loses something of its answer."""

import regex

from chatproof.features.sabotage.core import Core
from chatproof.features.sabotage.gist import gist
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Span
from chatproof.text.words import content_words

# The share of the answer's own words that must go, if no number, name or term does.
_MUCH = 1 / 3


def first_half(core: Core) -> str | None:
    """None if the half still answers."""
    text = core.subject.reply.text
    middle = len(text) // 2
    gaps = [gap.start() for gap in regex.finditer(r"(?<=\S)\s|(?<=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]).", text)]
    if not gaps:
        return text[:middle] if core.is_data else None
    cut = min(gaps, key=lambda gap: abs(gap - middle))
    return text[:cut] if core.is_data or _loses_something(core, cut) else None


def _loses_something(core: Core, cut: int) -> bool:
    if any(all(end > cut for _, end in spans) for spans in core.named):
        return True
    if core.role == "refusal":
        return False
    words = [(word, (word.start, word.start + len(word.text))) for word in content_words(core.text)]
    exact = [*(fact.span for fact in firm_facts(core.text)), *(span for word, span in words if word.is_name)]
    asked, kept = gist(core.question), gist(core.text[:cut])

    def needed(spans: list[Span]) -> frozenset[str]:
        """A term is not, as it or a synonym is in the half that stays."""
        texts = [core.text[slice(*span)] for span in spans if core.is_needed(span) and not core.is_named(span)]
        return frozenset().union(*map(gist, texts)) - asked

    if needed([span for span in exact if span[1] > cut]) - kept:
        return True
    answer = needed([span for _, span in words])
    return len(answer - kept) >= max(2, _MUCH * len(answer))
