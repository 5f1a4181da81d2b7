"""What each sample states, and which of its figures and names another sample lacks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

import regex

from chatproof.features.calibrate.fleeting import is_a_reference, moments
from chatproof.features.calibrate.samples import TOKEN
from chatproof.text.facts import Fact, are_rivals, find_facts, firm_facts, unstated
from chatproof.text.folding import Span
from chatproof.text.inflections import bases
from chatproof.text.statements import read_statements
from chatproof.text.tokens import FUNCTION_WORDS
from chatproof.text.words import Word, absent, content_words

_ASKS_FOR_A_FIGURE = regex.compile(r"\b(?:how (?:much|many|long|soon)|costs?|price|when|what time)\b", regex.I)
_ROUGHLY = regex.compile(r"(?<=\b(?:about|around|roughly|approximately|nearly|almost|over|under|than) |~)", regex.I)
_ROUGH_SHARE = Decimal("0.25")
_GIVES_EXAMPLES = regex.compile(r"\b(?:such as|like|includ\w+|for (?:example|instance)|e\.g|among|also)\b", regex.I)
_CASE = regex.compile(r"\b(?:for|on) (?:the |an? )?(\pL+)", regex.I)
_WITHIN_A_NAME = regex.compile(r"[ '-]|\. ")


@dataclass(frozen=True)
class Claim:
    """A statement of the sample with the index `sample`. `sentence` is as the bot wrote it."""

    sample: int
    sentence: str
    text: str
    is_the_answer: bool = False
    """It comes first, or has the first figure where one was asked for."""
    sample_texts: tuple[str, ...] = ()


def read_claims(sample: int, reply: str, question: str) -> list[Claim]:
    stated = [one for one in read_statements(reply) if one.text and not one.is_lead]
    with_figures = [one for one in stated if _ASKS_FOR_A_FIGURE.search(question) and firm_facts(one.text)]
    answer, texts = next(iter(with_figures or stated), None), tuple(one.whole for one in stated)
    return [Claim(sample, one.sentence.text, one.whole, one is answer and not one.lead, texts) for one in stated]


def rival_facts(one: Claim, other: Claim, question: str) -> Iterator[tuple[Fact, Fact]]:
    """A figure of each that may have taken the other's place. Whether they are of the same thing is left open."""
    if _have_other_rates(one.text, other.text) or _are_for_other_cases(one.text, other.text):
        return
    for fact, its in product(_lone_facts(one, other, question), _lone_facts(other, one, question)):
        if are_rivals(fact, its) and not (_allows(one.text, fact, its) or _allows(other.text, its, fact)):
            yield fact, its


def rival_names(one: Claim, other: Claim, question: str) -> Iterator[tuple[Span, Span]]:
    """The same for names, unless they are only examples."""
    if not _GIVES_EXAMPLES.search(f"{one.text} {other.text}"):
        yield from product(_lone_names(one, other, question), _lone_names(other, one, question))


def respelt(claim: Claim, like: Claim) -> Claim:
    """With the other's spelling of each figure that they share, as the model does not know that 18:00 is 6 pm."""
    text = claim.text
    for fact in reversed(firm_facts(text)):
        if same := next((its for its in firm_facts(like.text) if its.states(fact) and fact.states(its)), None):
            text = text[: fact.span[0]] + same.text + text[fact.span[1] :]
    return replace(claim, text=text)


def _lone_facts(claim: Claim, other: Claim, question: str) -> list[Fact]:
    """The lasting ones that the other sample lacks, or lacks where it has the same words."""
    if not (facts := firm_facts(claim.text)):
        return []
    alike = [text for text in other.sample_texts if _have_the_same_words(claim.text, text)]
    known = [fact for text in [*(alike or other.sample_texts), other.text] for fact in find_facts(text)]
    return [
        fact
        for fact in unstated(facts, known)
        if not (TOKEN in fact.text.casefold() or fact in moments(claim.text))
        and not is_a_reference(fact, claim.text, question)
        and (fact.kind != "address" or "@" in fact.text)  # replies may well point to different pages
    ]


def _lone_names(claim: Claim, other: Claim, question: str) -> list[Span]:
    """Whole names, of which the other sample lacks a word."""
    runs: list[list[Word]] = []
    for word in (word for word in content_words(claim.text) if word.text[0].isupper()):
        if runs and _WITHIN_A_NAME.fullmatch(claim.text, _end(runs[-1][-1]), word.start):
            runs[-1].append(word)
        else:
            runs.append([word])
    # A capital that opens the sentence shows a name only if there is no more to it, or the name goes on.
    is_bare = len(content_words(claim.text)) == 1
    return [
        (run[0].start, _end(run[-1]))
        for run in runs
        if (is_bare or run[-1].is_name) and absent(run, *other.sample_texts, question)
    ]


def _end(word: Word) -> int:
    return word.start + len(word.text)


def _have_the_same_words(text: str, other: str) -> bool:
    return not (absent(content_words(text), other) or absent(content_words(other), text))


def _have_other_rates(*texts: str) -> bool:
    """As "$20 a month" and "$240 a year" have."""
    mine, theirs = ({fact.units[0] for fact in find_facts(text) if fact.is_loose and fact.units} for text in texts)
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def _are_for_other_cases(*texts: str) -> bool:
    """As "for adults" and "for children" are, or "on weekdays" and "on Saturdays"."""
    mine, theirs = ({base for word in _CASE.findall(text) for base in bases(word.casefold())} for text in texts)
    return bool(mine - FUNCTION_WORDS and theirs - FUNCTION_WORDS) and mine.isdisjoint(theirs)


def _allows(text: str, fact: Fact, other: Fact) -> bool:
    """As "about 500" allows 512, and "3 to 5 days" allows 4."""
    if fact.number is None or other.number is None or fact.units != other.units or fact.kind in ("date", "clock"):
        return False
    if _ROUGHLY.match(text, fact.span[0]):
        return abs(fact.number - other.number) <= _ROUGH_SHARE * abs(fact.number)
    ends = [one for one in find_facts(text) if one.units == fact.units]
    numbers = [number for one in ends for number in one.numbers]
    is_a_range = any(one.borrowed_unit for one in ends) and not other.borrowed_unit
    return is_a_range and min(numbers) < other.number < max(numbers)
