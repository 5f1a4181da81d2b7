"""Change a number to one that is plainly another, in the same format, or swap a name for another."""

from collections.abc import Iterator
from decimal import Decimal

import regex

from chatproof.features.sabotage.breaks.analysis import ReplyAnalysis, overlap
from chatproof.features.sabotage.breaks.editing import Edit, Made, edited_replies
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
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_CALENDAR = [_WEEKDAYS, [month.capitalize() for month in MONTHS]]
# These have capitals, and name nothing in particular.
_NO_NAMES = frozenset(["OK", "AI", "FAQ", "FAQs", "ID", "TV", "PS", "NOT", "Mr", "Mrs", "Ms", "Dr", "St", "Inc", "Ltd"])
_MAILBOX_OR_HOST = regex.compile(r"^[\w.+-]+(?=@)|[\w-]+(?=\.\pL+(?:\.\pL\pL)?(?:[/:]|$))")


def number_changed(right: ReplyAnalysis) -> Made:
    """Changes each number that must be true, wherever it stands. Those that no term names are likeliest to survive."""
    # In JSON, "[3]" is no citation.
    text = regex.sub(r"[\[\]]", " ", right.text) if right.is_data else without_citations(right.text)
    facts = [fact for fact in firm_facts(text) if fact.kind not in ("address", "weekday")]
    known = [*facts, *find_facts("\n".join([right.question[:2000], right.expected, *right.terms]))]
    done: list[Fact] = []
    candidates: list[list[Edit]] = []
    for fact in sorted(facts, key=lambda fact: right.is_checked(fact.span)):
        if fact in done or not right.must_be_true(fact.span) or _is_left_alone(fact, text):
            continue
        same = [other for other in facts if other.kind == fact.kind and other.states(fact) and fact.states(other)]
        done += same
        start, end = fact.span
        is_lowered = bool(_CEILING.search(text, max(start - 12, 0), start) or _RANGE_GOES_ON.match(text, end))
        for step in range(6):
            edits = [(one.span, _changed_fact(one, step, is_lowered=is_lowered)) for one in same or [fact]]
            is_known = any(other.states(one) for _, new in edits for one in firm_facts(new) for other in known)
            if all(new for _, new in edits) and not is_known:
                candidates.append(edits)
                break
    return edited_replies(right.reply, candidates) or "the answer rests on no number"


def name_swapped(right: ReplyAnalysis) -> Made:
    """Swaps each name that must be true, wherever it stands: a weekday or month for another, else for a made-up one."""
    found = [one for one in [*_proper_names(right), *_dates_and_addresses(right)] if right.must_be_true(one[0])]
    found.sort(key=lambda one: (right.is_checked(one[0]), right.text[slice(*one[0])] in right.question, one[0]))
    addresses = [fact.span for fact in find_facts(right.text) if fact.kind == "address"]
    swaps = {right.text[slice(*span)]: new for span, new in found}
    candidates: list[list[Edit]] = []
    for old, new in swaps.items():
        places = [match.span() for match in _occurrences(old, right.text)]
        apart = [one for one in places if one in addresses or not any(overlap(one, its) for its in addresses)]
        candidates.append([(span, new) for span in apart])
    return edited_replies(right.reply, candidates) or "the answer rests on no name"


def _is_left_alone(fact: Fact, text: str) -> bool:
    """Skips a decade, which is not exact, and the count in "three ways to pay:", where the list is the answer."""
    if fact.kind == "date":
        return text.startswith(("s", "'s"), fact.span[1])
    is_a_word = fact.kind == "count" and fact.text.casefold() in _NUMBER_WORDS
    return is_a_word and bool(_COUNTS_A_LIST.match(text, fact.span[1]))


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
                yield (start - (right.text[max(start - 2, 0) : start] == " ."), end), right.made_up_name


def _dates_and_addresses(right: ReplyAnalysis) -> Iterator[Edit]:
    for fact in find_facts(right.text):
        if fact.kind == "address" and _MAILBOX_OR_HOST.search(fact.text):
            yield fact.span, _MAILBOX_OR_HOST.sub(right.made_up_name.lower(), fact.text, count=1)
        for series in _CALENDAR if fact.kind in ("date", "weekday") else []:
            if match := regex.compile(rf"\b({'|'.join(series)})(s?)\b").search(right.text, *fact.span):
                at = series.index(match[1])
                others = [name for name in series[at + 2 :] + series[: at + 2] if name != match[1]]
                yield match.span(), right.unmentioned(others) + match[2]
