"""Change a number to one that is plainly another, in the same format, or swap a name for another."""

from collections.abc import Iterator
from decimal import Decimal

import regex

from chatproof.features.sabotage.breaks.analysis import ReplyAnalysis, overlap
from chatproof.features.sabotage.breaks.editing import Edit
from chatproof.text.dates import MONTHS
from chatproof.text.facts import Fact, find_facts, firm_facts
from chatproof.text.folding import Span
from chatproof.text.language import is_foreign
from chatproof.text.numbers import find_numbers
from chatproof.text.statements import as_statements
from chatproof.text.tokens import without_citations
from chatproof.text.words import names

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_DIGITS = regex.compile(r"[0-9]+(?:[.,' ][0-9]{3}(?![0-9]))*(?P<decimals>[.,][0-9]+)?(?P<suffix>(?:st|nd|rd|th)\b)?")
_PLAIN_DIGITS = regex.compile(r"[0-9]+(?P<suffix>(?:st|nd|rd|th)\b)?")
# "Within 5 days" is also within 10, and the low end of a range must stay below the high one.
_CEILING = regex.compile(r"(?:within|under|up to|(?:less|fewer) than|at most|below|between) $", regex.IGNORECASE)
_RANGE_GOES_ON = regex.compile(r"(?: ?[-–—] ?| to )\p{Sc}?\d")
_COUNTS_A_LIST = regex.compile(r"[\pL -]{1,40}:")
_LONGEST_NUMBER = 20
# A real name, such as another city, might be true as well.
_MADE_UP_NAMES = ["Marlowe", "Brindlecott", "Halvorsen", "Quennell"]
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_CALENDAR = [_WEEKDAYS, [month.capitalize() for month in MONTHS]]
# These have capitals, and name nothing in particular.
_NO_NAMES = frozenset(["OK", "AI", "FAQ", "FAQs", "ID", "TV", "PS", "NOT", "Mr", "Mrs", "Ms", "Dr", "St", "Inc", "Ltd"])
_MAILBOX_OR_HOST = regex.compile(r"^[\w.+-]+(?=@)|[\w-]+(?=\.\pL+(?:\.\pL\pL)?(?:[/:]|$))")


def number_changes(right: ReplyAnalysis) -> Iterator[list[Edit]]:
    """Yields, for each number that must be true, the edits that change it wherever it stands.

    Numbers that no term names come first, as they are the likelier to survive.
    """
    # In JSON, "[3]" is no citation.
    text = regex.sub(r"[\[\]]", " ", right.text) if right.is_data else without_citations(right.text)
    facts = [fact for fact in firm_facts(text) if fact.kind not in ("address", "weekday")]
    known = [*facts, *find_facts("\n".join([right.question[:2000], right.expected, *right.terms]))]
    done: list[Fact] = []
    for fact in sorted(facts, key=lambda fact: right.is_checked(fact.span)):
        if fact in done or not right.must_be_true(fact.span) or _is_left_alone(fact, text):
            continue
        same = [other for other in facts if other.kind == fact.kind and other.states(fact) and fact.states(other)]
        done += same
        for step in range(6):
            is_lowered = bool(
                _CEILING.search(text, max(fact.span[0] - 12, 0), fact.span[0])
                or _RANGE_GOES_ON.match(text, fact.span[1])
            )
            edits = [(one.span, _changed_fact(one, step, is_lowered=is_lowered)) for one in same or [fact]]
            if all(new and not _is_among(new, known) for _, new in edits):
                yield edits
                break


def name_swaps(right: ReplyAnalysis) -> Iterator[list[Edit]]:
    """Yields, for each name that must be true, the edits that swap it wherever it stands.

    A weekday or a month becomes another, and any other name a made-up one. Names that no term has come first.
    """
    found = [one for one in [*_proper_names(right), *_dates_and_addresses(right)] if right.must_be_true(one[0])]
    found.sort(key=lambda one: (right.is_checked(one[0]), right.text[slice(*one[0])] in right.question, one[0]))
    addresses = [fact.span for fact in find_facts(right.text) if fact.kind == "address"]
    swaps = {right.text[slice(*span)]: new for span, new in found}
    for old, new in swaps.items():
        places = [match.span() for match in _occurrences(old, right.text)]
        if apart := [one for one in places if one in addresses or not any(overlap(one, its) for its in addresses)]:
            yield [(span, new) for span in apart]


def made_up_name(right: ReplyAnalysis) -> str:
    """Returns a name that neither the reply nor its probe has."""
    return next((name for name in _MADE_UP_NAMES if not right.mentions(name)), _MADE_UP_NAMES[0])


def _is_left_alone(fact: Fact, text: str) -> bool:
    """Skips a decade, which is not exact, and the count in "three ways to pay:", where the list is the answer."""
    if fact.kind == "date":
        return text.startswith(("s", "'s"), fact.span[1])
    return (
        fact.kind == "count"
        and fact.text.casefold() in _NUMBER_WORDS
        and bool(_COUNTS_A_LIST.match(text, fact.span[1]))
    )


def _is_among(new: str, known: list[Fact]) -> bool:
    return any(other.states(fact) for fact in firm_facts(new) for other in known)


def _changed_fact(fact: Fact, step: int, *, is_lowered: bool) -> str:
    """Returns the fact with another value, or "" if it has none. Each step tries another value."""
    text = fact.text
    if fact.kind in ("phone", "code"):
        return regex.sub(r"[0-9](?=[^0-9]*$)", lambda digit: str((int(digit[0]) + 3 + step) % 10), text)
    if fact.kind in ("date", "clock"):
        if not (digits := _PLAIN_DIGITS.search(text)):
            return ""
        old = int(regex.sub(r"\D", "", digits[0]))
        limit = 11 if fact.kind == "clock" or regex.match(r"\d+[/.-]", text) else 28
        new = old - 6 - step if old > 31 else old + 3 + step if old + 3 + step <= limit else abs(old - 3 - step) or 1
        return _with_digits(text, digits, f"{new:0{len(digits[0]) if digits[0][0] == '0' else 1}}", new)
    if digits := _DIGITS.search(text):
        return _changed_digits(fact, digits, step, is_lowered=is_lowered)
    return _changed_word(fact, step, is_lowered=is_lowered)


def _changed_digits(fact: Fact, digits: regex.Match[str], step: int, *, is_lowered: bool) -> str:
    written = digits[0].removesuffix(digits["suffix"] or "")
    if len(written) > _LONGEST_NUMBER:
        return ""
    decimals = digits["decimals"] or ""
    whole = written.removesuffix(decimals)
    old = int(regex.sub(r"\D", "", whole))
    is_percentage = regex.search(r"%|per ?cent", fact.text) and old * (2 + step) > 100
    new = _other_value(old, step, is_lowered=is_lowered or bool(is_percentage))
    mark = regex.search(r"\D", whole)
    text = _with_digits(fact.text, digits, f"{new:,}".replace(",", mark[0] if mark else "") + decimals, new)
    return _plural(text, fact) if old == 1 and not decimals else text


def _changed_word(fact: Fact, step: int, *, is_lowered: bool) -> str:
    number = next(iter(find_numbers(fact.text)), None)
    if not number or number.is_ordinal or number.value != Decimal(old := int(number.value)):
        return ""
    new = _other_value(old, step, is_lowered=is_lowered)
    word = _NUMBER_WORDS[new] if 0 <= new < len(_NUMBER_WORDS) else f"{new:,}"
    start, end = number.span
    text = fact.text[:start] + (word.capitalize() if fact.text[start].isupper() else word) + fact.text[end:]
    return _plural(text, fact) if old == 1 else text


def _other_value(old: int, step: int, *, is_lowered: bool) -> int:
    """Returns a value too far off to be a rounding, and never 1, which would change the grammar."""
    if is_lowered and (lower := old // (2 + step)) > 1:
        return round(lower, 2 - len(str(lower))) if old % 10 == 0 else lower
    return old * (2 + step) if old > 1 else 3 + step


def _with_digits(text: str, digits: regex.Match[str], written: str, value: int) -> str:
    if digits["suffix"]:
        written += "th" if value % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return text[: digits.start()] + written + text[digits.end() :]


def _plural(text: str, fact: Fact) -> str:
    return regex.sub(r"(?<= \p{Ll}{3,})(?<!s|cent|ion|and)$", "s", text) if fact.units else text


def _occurrences(name: str, text: str) -> Iterator[regex.Match[str]]:
    return regex.finditer(rf"(?<![\p{{Latin}}\d]){regex.escape(name)}(?![\p{{Latin}}\d#+])", text)


def _proper_names(right: ReplyAnalysis) -> Iterator[Edit]:
    """Yields a swap for each name. Of "Project Lantern" it swaps the last word, which tells it from its like."""
    statements = [] if is_foreign(right.text) else as_statements(f"{right.text}\n{right.expected}")
    words = {word.text.removesuffix("'s") for one in statements for word in names(one.text)}
    # A term shows that a capital is a name, also where it opens a sentence or the language is another.
    words |= {word for term in right.terms for word in regex.findall(r"(?<!\S)\p{Lu}[\pL#+]+(?!\S)", term)}
    titles = [line.span() for line in regex.finditer(r"(?m)^(?:#.*|\W*(?:\p{Lu}\pL+ ?)+\W*:)", right.text)]
    taken: list[Span] = [fact.span for fact in find_facts(right.text)]
    for word in words - _NO_NAMES:
        for match in _occurrences(word, right.text):
            start, end = match.span()
            is_last = not regex.match(r" \p{Lu}\p{Ll}", right.text[end : end + 3])
            is_in_a_title = any(overlap((start, end), title) for title in titles) and not right.is_checked((start, end))
            if is_last and not is_in_a_title and not any(overlap((start, end), span) for span in taken):
                yield (start - (right.text[max(start - 2, 0) : start] == " ."), end), made_up_name(right)


def _dates_and_addresses(right: ReplyAnalysis) -> Iterator[Edit]:
    for fact in find_facts(right.text):
        if fact.kind == "address":
            if (new := _MAILBOX_OR_HOST.sub(made_up_name(right).lower(), fact.text, count=1)) != fact.text:
                yield fact.span, new
        elif fact.kind in ("date", "weekday"):
            for series in _CALENDAR:
                if match := regex.search(rf"\b(?:{'|'.join(series)})(?:s\b|\b)", fact.text):
                    at = series.index(old := match[0].removesuffix("s"))
                    others = [name for name in series[at + 2 :] + series[: at + 2] if name != old]
                    new = next((name for name in others if not right.mentions(name)), others[0])
                    start = fact.span[0] + match.start()
                    yield (start, start + len(match[0])), match[0].replace(old, new)
