"""Find the text that several replies share word for word, and that a probe can safely require of later ones."""

from collections.abc import Callable, Sequence
from datetime import date
from itertools import combinations_with_replacement

import regex

from chatproof.model.fields import MARKER, TODO
from chatproof.redaction.secrets import REDACTED
from chatproof.text.facts import Fact, find_facts
from chatproof.text.folding import Folded, fold
from chatproof.text.sentences import Sentence, split_sentences

# Terminal escapes, overrides of the writing direction, and what may be a key that nobody has named as a secret.
_UNSAFE = regex.compile(r"[^\P{Cc}\s]|[\u202d\u202e]|(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{20}")
_NOW = regex.compile(
    r"""\b(?:(?:it|time|date)(?:'s|\ is)\ (?:now|currently) | (?:now|currently),?\ it(?:'s|\ is) | today\ is
        | (?:current|local|today's)\ (?:time|date)(?:\ is|:) | as\ of(?=\ \d+:\d) )\ """,
    regex.VERBOSE | regex.IGNORECASE,
)
_CLAUSE = regex.compile(r"\w.*?(?=[,;:.!?]*(?:$| [-–(])|[,;:] |\ ?—)")
_MOST_CLAUSES = 12


def shared_passages(texts: Sequence[str], is_wanted: Callable[[Sentence], bool]) -> list[str]:
    """Return the runs of wanted sentences that every text has word for word, the longest first."""
    first, folded = texts[0], [Folded.of(text) for text in dict.fromkeys(texts)]

    def is_shared(passage: str) -> bool:
        return can_be_proposed(passage) and all(text.find(passage, match_case=True) for text in folded)

    runs: list[tuple[int, int]] = []
    follows_a_run = False
    for sentence in split_sentences(first):
        is_kept = is_wanted(sentence) and is_shared(sentence.text)
        if is_kept and follows_a_run and is_shared(first[runs[-1][0] : sentence.span[1]]):
            runs[-1] = runs[-1][0], sentence.span[1]
        elif is_kept:
            runs.append(sentence.span)
        follows_a_run = is_kept
    return sorted((" ".join(first[slice(*run)].split()) for run in runs), key=len, reverse=True)


def shared_clauses(texts: Sequence[str], is_wanted: Callable[[str], bool]) -> list[str]:
    """Return the wanted runs of clauses that every text has, for a sentence that opens or ends in different ways."""
    folded, found = [Folded.of(text) for text in dict.fromkeys(texts)], []
    for sentence in (fold_line(one.text) for one in split_sentences(texts[0])):
        parts = [part.span() for part in _CLAUSE.finditer(sentence)][:_MOST_CLAUSES]
        runs = [sentence[first[0] : last[1]] for first, last in combinations_with_replacement(parts, 2)]
        found += [run for run in runs if all(text.find(run, match_case=True) for text in folded)]
    return sorted((run for run in found if can_be_proposed(run) and is_wanted(run)), key=len, reverse=True)


def can_be_proposed(text: str) -> bool:
    """Tell whether a probe may hold this text: it has no placeholder, no secret and no current time."""
    has_a_placeholder = any(mark in text for mark in (REDACTED, MARKER, TODO))
    return not (has_a_placeholder or _UNSAFE.search(text) or current_time_facts(fold_line(text)))


def current_time_facts(text: str) -> list[Fact]:
    """Return the facts that give the time or date of the reply itself. Samples taken in one minute agree on them."""
    day = date.today()
    today = {("year", day.year), ("month", day.month), ("day", day.day)}
    after_a_cue = {cue.end() for cue in _NOW.finditer(text)}
    times = [fact for fact in find_facts(text) if fact.kind in ("clock", "date", "weekday")]
    return [fact for fact in times if fact.span[0] in after_a_cue or today <= fact.parts]


def fold_line(text: str) -> str:
    """Return the text as the checks compare it, on one line."""
    return " ".join(fold(text).split())
