"""Draft `expected_answer` from the most central replies, and `min_similarity` from the spread around it."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import pstdev

import regex

from chatproof.console.fixed_text import can_be_proposed
from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.statements import Statement, read_statements
from chatproof.text.words import absent, content_words
from chatproof.validators.models.steps import Steps, cosines

_CENTRAL_REPLIES = 3
# Every statement is a claim that each later reply must make.
_MOST_STATEMENTS = 4
_SAME_SUBJECT = 0.45
# Beside less of a reply, the rest of it would count as claims that the bot adds.
_LEAST_SHARE = 0.5
_REFERS_BACK = regex.compile(
    r"(?:it|they|this|that|these|then|otherwise|if (?:so|not|\w+ do\w*(?:'t)?(?=,)))\b", regex.I
)
_CLOSE_SHARE = 0.2
_LEAST_MARGIN = 0.1
# Replies that hardly varied say little of how they will; below the lowest, any text on the subject passes.
_HIGHEST, _LOWEST = 0.8, 0.3


def answer_candidates(texts: Sequence[str], question: str) -> Steps[list[str]]:
    """Return drafts, the fullest first. Every reply has the facts of each statement, and something like its words."""
    distinct = list(dict.fromkeys(texts))
    stated = {text: [one for one in read_statements(text) if one.text and not one.is_lead] for text in distinct}
    if not all(stated.values()):
        return []
    centrality = (yield from cosines(distinct, texts)).mean(axis=1)
    opening = "Yes. " if bare_answer(distinct) == "Yes." else ""
    drafts: list[tuple[float, str]] = []
    for central in (distinct[at] for at in (-centrality).argsort(kind="stable")[:_CENTRAL_REPLIES]):
        usable = [one for one in stated[central] if _is_usable(one, distinct, question)]
        support = yield from _support(usable, list(stated.values()))
        best = sorted((at for at, least in enumerate(support) if least >= _SAME_SUBJECT), key=lambda at: -support[at])
        most = min(len(best), _MOST_STATEMENTS)
        for size in range(most, 0, -1):
            share = size / min(len(stated[central]), _MOST_STATEMENTS)
            kept = [usable[at] for at in sorted(best[:size])]
            lacks_its_subject = kept[0] is not stated[central][0] and _REFERS_BACK.match(kept[0].text)
            if share >= _LEAST_SHARE and not lacks_its_subject:
                drafts.append((share, opening + _joined(kept, distinct)))
    return list(dict.fromkeys(draft for _, draft in sorted(drafts, key=lambda draft: -draft[0])))


def bare_answer(texts: Sequence[str]) -> str | None:
    """Return the yes or the no with which every reply opens. As an expected answer, it allows any detail after it."""
    answers = set(map(plain_answer, texts))
    return "Yes." if answers == {True} else "No." if answers == {False} else None


def close_calls_allowed(texts: Sequence[str]) -> int | None:
    """Return how many replies may only just pass, or None for any number.

    Where most wordings were seen once, the next reply is a new one, and what only just passed may then fail.
    """
    stated = Counter(tuple(one.text for one in read_statements(text) if one.text) for text in texts)
    is_open_ended = 2 * sum(count == 1 for count in stated.values()) > len(texts)
    return math.ceil(len(texts) * _CLOSE_SHARE) if is_open_ended else None


def similarities(texts: Sequence[str], expected: str) -> Steps[list[float]]:
    """Return the cosine of each text with the expected answer."""
    return [round(float(cosine), 3) for cosine in (yield from cosines(texts, [expected]))[:, 0]]


def similarities_to_the_centre(texts: Sequence[str]) -> Steps[list[float]]:
    """Return the cosine of each other text with the one that is most like them all."""
    similarity = yield from cosines(texts, texts)
    central = int(similarity.mean(axis=1).argmax())
    return [round(float(cosine), 3) for at, cosine in enumerate(similarity[central]) if at != central]


def threshold(observed: Sequence[float]) -> float | None:
    """Return a `min_similarity` safely below all those observed, in steps of 0.05, or None if it would stop nothing."""
    floor = math.floor((min(observed) - max(_LEAST_MARGIN, pstdev(observed))) * 20 + 1e-9) / 20
    return min(floor, _HIGHEST) if floor >= _LOWEST else None


def _is_usable(statement: Statement, texts: Sequence[str], question: str) -> bool:
    is_new = bool(absent(content_words(statement.text), question) or firm_facts(statement.text))
    return is_new and can_be_proposed(statement.whole) and _has_shared_facts(statement.text, texts)


def _has_shared_facts(statement: str, texts: Sequence[str]) -> bool:
    return not any(unstated(find_facts(statement), find_facts(text)) for text in texts)


def _support(statements: Sequence[Statement], replies: Sequence[Sequence[Statement]]) -> Steps[list[float]]:
    """Return, for each statement, how near the farthest reply comes to it."""
    if not statements:
        return []
    similarity = yield from cosines(
        [one.whole for one in statements], [one.whole for reply in replies for one in reply]
    )
    nearest, start = [], 0
    for reply in replies:
        nearest.append(similarity[:, start : start + len(reply)].max(axis=1))
        start += len(reply)
    return [float(min(column[row] for column in nearest)) for row in range(len(statements))]


def _joined(statements: Sequence[Statement], texts: Sequence[str]) -> str:
    """Join the statements into a text, in which the items of a list stay under their lead."""
    text, lead = "", ""
    for one in statements:
        if one.lead and one.lead != lead and _has_shared_facts(one.lead, texts):
            text += f"\n{_capitalised(one.lead)}"
        stop = "" if regex.search(r"[.!?][\"')]*$", one.text) else "."
        text += f"\n- {one.text}" if one.lead else ("\n" if lead else " ") + _capitalised(one.text) + stop
        lead = one.lead
    return text.strip()


def _capitalised(text: str) -> str:
    """Restore the capital that went with a "Yes,". A word such as "iOS" or an address stays as it is."""
    return regex.sub(r"^\p{Ll}(?=[\p{Ll}']*(?:[ ,]|$))", lambda letter: letter[0].upper(), text)
