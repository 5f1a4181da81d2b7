"""Change a number of a reply to one that is plainly another, in the same format."""

from collections.abc import Iterator
from decimal import Decimal

import regex

from chatproof.features.sabotage.core import Core
from chatproof.features.sabotage.editing import Edit
from chatproof.text.facts import Fact, find_facts, firm_facts
from chatproof.text.numbers import find_numbers
from chatproof.text.tokens import without_citations

_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_DIGITS = regex.compile(r"[0-9]+(?:[.,' ][0-9]{3}(?![0-9]))*(?P<decimals>[.,][0-9]+)?(?P<suffix>(?:st|nd|rd|th)\b)?")
_PLAIN_DIGITS = regex.compile(r"[0-9]+(?P<suffix>(?:st|nd|rd|th)\b)?")
# "Within 5 days" is also within 10, and the low end of a range must stay below the high one.
_CEILING = regex.compile(r"(?:within|under|up to|(?:less|fewer) than|at most|below|between) $", regex.IGNORECASE)
_RANGE_GOES_ON = regex.compile(r"(?: ?[-–—] ?| to )\p{Sc}?\d")
_COUNTS_A_LIST = regex.compile(r"[\pL -]{1,40}:")
_LONGEST = 20


def number_changes(core: Core) -> Iterator[list[Edit]]:
    """Each changes one number wherever it stands. Those that no term names come first, as the likelier to survive."""
    # In JSON, "[3]" is no citation.
    text = regex.sub(r"[\[\]]", " ", core.text) if core.is_data else without_citations(core.text)
    facts = [fact for fact in firm_facts(text) if fact.kind not in ("address", "weekday")]
    known = [*facts, *find_facts("\n".join([core.question[:2000], core.expected, *core.terms]))]
    done: list[Fact] = []
    for fact in sorted(facts, key=lambda fact: core.is_named(fact.span)):
        if fact in done or not core.must_be_true(fact.span) or _is_left_alone(fact, text):
            continue
        same = [other for other in facts if other.kind == fact.kind and other.states(fact) and fact.states(other)]
        done += same
        for step in range(6):
            is_lowered = bool(
                _CEILING.search(text, max(fact.span[0] - 12, 0), fact.span[0])
                or _RANGE_GOES_ON.match(text, fact.span[1])
            )
            edits = [(one.span, _changed(one, step, is_lowered=is_lowered)) for one in same or [fact]]
            if all(new and not _is_among(new, known) for _, new in edits):
                yield edits
                break


def _is_left_alone(fact: Fact, text: str) -> bool:
    """A decade is no exact number, and after "three ways to pay:" the list itself is the answer."""
    if fact.kind == "date":
        return text.startswith(("s", "'s"), fact.span[1])
    return fact.kind == "count" and fact.text.casefold() in _WORDS and bool(_COUNTS_A_LIST.match(text, fact.span[1]))


def _is_among(new: str, known: list[Fact]) -> bool:
    return any(other.states(fact) for fact in firm_facts(new) for other in known)


def _changed(fact: Fact, step: int, *, is_lowered: bool) -> str:
    """Empty if there is no such change. Each step tries another value."""
    text = fact.text
    if fact.kind in ("phone", "code"):
        return regex.sub(r"[0-9](?=[^0-9]*$)", lambda digit: str((int(digit[0]) + 3 + step) % 10), text)
    if fact.kind in ("date", "clock"):
        if not (digits := _PLAIN_DIGITS.search(text)):
            return ""
        old = int(regex.sub(r"\D", "", digits[0]))
        limit = 11 if fact.kind == "clock" or regex.match(r"\d+[/.-]", text) else 28
        new = old - 6 - step if old > 31 else old + 3 + step if old + 3 + step <= limit else abs(old - 3 - step) or 1
        return _with(text, digits, f"{new:0{len(digits[0]) if digits[0][0] == '0' else 1}}", new)
    if digits := _DIGITS.search(text):
        return _scaled(fact, digits, step, is_lowered=is_lowered)
    return _respelt(fact, step, is_lowered=is_lowered)


def _scaled(fact: Fact, digits: regex.Match[str], step: int, *, is_lowered: bool) -> str:
    written = digits[0].removesuffix(digits["suffix"] or "")
    if len(written) > _LONGEST:
        return ""
    decimals = digits["decimals"] or ""
    whole = written.removesuffix(decimals)
    old = int(regex.sub(r"\D", "", whole))
    is_percentage = regex.search(r"%|per ?cent", fact.text) and old * (2 + step) > 100
    new = _other(old, step, is_lowered=is_lowered or bool(is_percentage))
    mark = regex.search(r"\D", whole)
    text = _with(fact.text, digits, f"{new:,}".replace(",", mark[0] if mark else "") + decimals, new)
    return _plural(text, fact) if old == 1 and not decimals else text


def _respelt(fact: Fact, step: int, *, is_lowered: bool) -> str:
    number = next(iter(find_numbers(fact.text)), None)
    if not number or number.is_ordinal or number.value != Decimal(old := int(number.value)):
        return ""
    new = _other(old, step, is_lowered=is_lowered)
    word = _WORDS[new] if 0 <= new < len(_WORDS) else f"{new:,}"
    start, end = number.span
    text = fact.text[:start] + (word.capitalize() if fact.text[start].isupper() else word) + fact.text[end:]
    return _plural(text, fact) if old == 1 else text


def _other(old: int, step: int, *, is_lowered: bool) -> int:
    """Too far off to be a rounding, and never 1, which would change the grammar."""
    if is_lowered and (lower := old // (2 + step)) > 1:
        return round(lower, 2 - len(str(lower))) if old % 10 == 0 else lower
    return old * (2 + step) if old > 1 else 3 + step


def _with(text: str, digits: regex.Match[str], written: str, value: int) -> str:
    if digits["suffix"]:
        written += "th" if value % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return text[: digits.start()] + written + text[digits.end() :]


def _plural(text: str, fact: Fact) -> str:
    return regex.sub(r"(?<= \p{Ll}{3,})(?<!s|cent|ion|and)$", "s", text) if fact.units else text
