"""What a text is about, and whether it refuses, read by rules alone."""

from functools import lru_cache

import regex

from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded, fold
from chatproof.text.statements import read_statements
from chatproof.text.words import content_words
from chatproof.validators.refusals.reading import chance_of_only_a_refusal, read_remarks

_MOST_READ = 3000
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}")
_ROOT = 6


@lru_cache(maxsize=4096)
def gist(text: str) -> frozenset[str]:
    """Its content words and exact facts, each in one spelling."""
    text = fold(text[:_MOST_READ])
    words = {min(word.forms, key=lambda form: (len(form), form)).rstrip("e")[:_ROOT] for word in content_words(text)}
    pairs = _UNSPACED.findall(text, overlapped=True)
    return frozenset({*(word for word in words if not _UNSPACED.search(word)), *pairs, *particulars(text)})


@lru_cache(maxsize=4096)
def particulars(text: str) -> frozenset[str]:
    """Its exact facts."""
    return frozenset(
        f"#{fact.number.normalize() if fact.number is not None else sorted(map(str, fact.parts))}"
        for fact in firm_facts(fold(text[:_MOST_READ]))
    )


@lru_cache(maxsize=4096)
def stated(text: str) -> str:
    """Without greetings, offers and questions."""
    return "\n".join(one.text for one in read_statements(fold(text[:_MOST_READ])) if one.text)


@lru_cache(maxsize=4096)
def refuses(text: str, question: str, sentence: str | None) -> bool:
    """`sentence` is the bot's own refusal, if that is known."""
    text = text[:_MOST_READ]
    if sentence and Folded.of(text).find(sentence):
        return True
    return chance_of_only_a_refusal(read_remarks(fold(text), question[-400:])) > 0.5


def share(part: frozenset[str], whole: frozenset[str]) -> float:
    """How much of the first is in the second."""
    return len(part & whole) / len(part) if part else 0
