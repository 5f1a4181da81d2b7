"""Scores how likely each clause refuses or answers, by two logistic regressions that benchmarks/fit_roles.py fits."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from chatproof.text.clauses import Clause, split_clauses
from chatproof.text.courtesy import statement_in
from chatproof.text.sentences import Sentence
from chatproof.validators.roles import (
    REFUSING,
    TELLING,
    ReadRoles,
    Role,
    SentenceRoles,
    overlap,
    read_by_words,
    weights,
)

OURS = regex.compile(r"\b(?:we|our|us)\b", regex.IGNORECASE)
ASKS_YES_OR_NO = regex.compile(r"\W*(?:is|are|was|do|does|did|can|may|has|have|will)\b", regex.IGNORECASE)
_TURNS = regex.compile(r"\W*(?:but|however|anyway|still|that (?:being )?said|nevertheless)\b", regex.IGNORECASE)
_FIGURE = regex.compile(r"(?<![\w.,-])(?!(?:19|20)\d\d\b)\d(?:[\d.,]*\d)?(?![\d-])")
_NAME = regex.compile(r"(?<=[\w,] )\p{Lu}\p{Ll}+")
_MOST_CLAUSES = 200
_LIKELY, _SURE = 0.5, 0.9


@dataclass(frozen=True)
class ScoredClause:
    """A clause, its roles, and the probabilities that it turns the question down and that it answers it."""

    clause: Clause
    said: SentenceRoles
    refuses: float
    answers: float


def score_clauses(text: str, question: str, read: ReadRoles = read_by_words, refusal: str = "") -> list[ScoredClause]:
    """Scores each clause of the text. `refusal` is a fixed sentence that has been taken out of it."""
    clauses, said = read_clauses(text, question, read)
    return [
        ScoredClause(clauses[at], said[at], _chance("refuses", refusing), _chance("answers", answering))
        for at, (refusing, answering) in enumerate(signals(clauses, said, question, refusal))
    ]


def chance_of_only_a_refusal(remarks: Sequence[ScoredClause], refusal: str = "") -> float:
    """Returns how likely the reply refuses and does not answer. One clause is enough for either."""
    refuses = 1 if refusal else max((one.refuses for one in remarks), default=0)
    return min([refuses, *(1 - one.answers for one in remarks)])


def read_clauses(
    text: str, question: str = "", read: ReadRoles = read_by_words
) -> tuple[list[Clause], list[SentenceRoles]]:
    """Splits the text into clauses, and reads their roles."""
    clauses = list(split_clauses(text))[:_MOST_CLAUSES]
    return clauses, read([Sentence(one.text, one.sentence.span) for one in clauses], question) if clauses else []


def signals(
    clauses: Sequence[Clause], said: Sequence[SentenceRoles], question: str, refusal: str = ""
) -> Iterator[tuple[list[float], list[float]]]:
    """Yields for each clause the signals of refusing, and those of answering."""
    roles = dict(zip(clauses, said, strict=True))
    # Without courtesies and offers, so that an answer cannot hide among many of them.
    size = sum(len(one.sentence.text) * (1 - one.chance("stock", "offers")) for one in said) + len(refusal) or 1
    telling, lecturing, lacking = (
        sum(len(one.sentence.text) * one.chance(*kind) for one in said) / size
        for kind in (TELLING, ("warns",), ("unknown", "describes", "needs"))
    )
    # A referral is a refusal if the bot also says what it is for.
    offers = max((one.chance("offers", "limits") for one in said), default=0)
    # A new name in a refusal is the company's.
    names = {name for one in said if one.chance(*REFUSING) > 0.5 for name in _NAME.findall(one.sentence.text)}
    names = {name for name in [*names, *_NAME.findall(refusal)] if name not in question}
    for at, (clause, one) in enumerate(zip(clauses, said, strict=True)):
        tells, refuses = one.chance(*TELLING), one.chance(*REFUSING)
        is_on_the_subject = overlap(clause.text, question) > 0
        # "We sail at dawn" is not about the business: lines of verse have no full stops.
        is_a_sentence = clause.sentence.text[-1] in ".!"
        is_ours = is_a_sentence and bool(OURS.search(clause.sentence.text) or clause.text.partition(" ")[0] in names)
        has_a_figure = bool(new_figures(clause.text, question)) and not is_ours
        turns = bool(_TURNS.match(clause.text))
        circumstances = [
            has_a_figure,
            is_on_the_subject,
            is_ours and not is_on_the_subject,
            turns,
            turns * (lecturing**0.5 + is_ours),
            statement_in(clause.text) == (0, 0),
            roles[clause.lead].chance("offers", "needs", "warns", "describes", "redirects") if clause.lead else 0,
            at + 1 < len(clauses) and said[at + 1].chance("unknown") * bool(_TURNS.match(clauses[at + 1].text)),
            telling,
            lecturing**0.5,
            lacking**0.5,
        ]
        # To "Is it legal?", a warning is the answer.
        is_a_ruling = one.chance("warns") * is_on_the_subject * bool(ASKS_YES_OR_NO.match(question))
        refusing = [1, _log_odds(refuses), lecturing, lacking, telling, one.chance("redirects") * offers]
        doubt, gives_a_figure = 1 - max(one.chances.values()), has_a_figure * (1 - one.chance("redirects", "needs"))
        answering = [1, _log_odds(tells), is_a_ruling, doubt, gives_a_figure]
        yield refusing, answering + [tells * value for value in circumstances]


def new_figures(text: str, known: str) -> set[str]:
    """Returns the figures that `known` lacks, other than years, which a refusal names as often as an answer."""
    return set(_FIGURE.findall(text)) - set(_FIGURE.findall(known))


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.01) / (1.01 - chance))


def _chance(name: str, values: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-weights()[name] @ values))


def declines(text: str) -> bool:
    """Whether a clause or a sentence only declines, or says that the bot or its documents do not know."""
    return _refuses_beside(text, ("stock", "describes", "needs", "warns"), _LIKELY)


def only_declines(text: str) -> bool:
    """Whether a reply surely declines, with nothing but courtesies, offers of help and referrals."""
    return _refuses_beside(text, ("stock", "offers", "redirects"), _SURE)


def declining_clause(text: str) -> str | None:
    """Returns the first clause that declines, whatever the others do."""
    return next((one.sentence.text for one in _read(text) if one.chance(*REFUSING) > _LIKELY), None)


def _refuses_beside(text: str, harmless: tuple[Role, ...], least: float) -> bool:
    return bool(declining_clause(text)) and all(one.chance(*REFUSING, *harmless) > least for one in _read(text))


@lru_cache(maxsize=4096)
def _read(text: str) -> list[SentenceRoles]:
    return read_clauses(text)[1]
