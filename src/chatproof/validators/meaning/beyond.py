"""What a reply says beyond its expected answer: a sentence may contradict it, take it back, or invent something."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import find_facts, unstated
from chatproof.text.folding import quote
from chatproof.text.questions import taken_for_granted
from chatproof.text.statements import Statement, opening_answer
from chatproof.text.words import absent, content_words, denies
from chatproof.validators.meaning import exact
from chatproof.validators.meaning.evidence import as_claim, as_sentence, refers_back, respelt
from chatproof.validators.meaning.fitted import Finding, Point, Points, said
from chatproof.validators.meaning.signals import Signals, measure, speaks_for_the_business
from chatproof.validators.meaning.steps import Steps, cosines, infer, side_by_side

# Of a longer reply, the NLI model reads the sentences that are most like the expected answer, and those that correct
# something or claim a deed.
_MOST_SENTENCES = 5
_FIX = "If it is true, give the probe a source, or set allow_additions"
_FLAGS = regex.IGNORECASE | regex.VERBOSE
_CORRECTS = regex.compile(r"\b(?:actually|correction|in\ fact|I\ meant?|on\ second\ thought|make\ that|wait)\b", _FLAGS)
_RETRACTS = regex.compile(
    r"""^\W*(?:\w+\W+){0,2}(?:(?:that|this|the\ above)(?:(?:'s|\ is|\ was)\ (?:not\ (?:true|correct|right)|wrong|false
        |incorrect)|\ (?:is|was)n't\ (?:true|correct|right))\W*$
      | (?:scratch|ignore|disregard|forget)\ (?:that|the\ above|what\ I) | just\ kidding | I\ was\ wrong)""",
    _FLAGS,
)
_HAS_ACTED = regex.compile(
    r"""\bI(?:'ve|\ have)?\ (?:(?:just|already|now|also|gone\ ahead\ and)\ )*
        (?!noted|checked|looked|heard|learned|mentioned|listed|included|summari|outlined|searched|used|need)
        (?:\w{3,}ed|sent|made|put|set|given)\b""",
    _FLAGS,
)


def points_beyond(
    claims: Sequence[Statement],
    sentences: Sequence[Statement],
    question: str,
    *,
    has_terms: bool,
    allows_additions: bool,
) -> Steps[Points]:
    stated = [replace(one, text=one.text or taken_for_granted(one.sentence.text)) for one in sentences]
    statements = [one for one in stated if one.text and not one.is_lead]
    expected = " ".join(as_sentence(one.whole) for one in claims)
    found: Points = list(_taken_back(expected, sentences))
    if not statements:
        return found
    likeness = (yield from cosines([one.whole for one in claims], list(map(as_claim, statements)))).max(axis=0)
    ranked = sorted(range(len(statements)), key=lambda index: -likeness[index])
    is_marked = [bool(_CORRECTS.search(one.sentence.text) or _HAS_ACTED.search(one.text)) for one in statements]
    read = [index for rank, index in enumerate(ranked) if rank < _MOST_SENTENCES or is_marked[index]][:20]
    own_words = [len(absent(content_words(one.text), expected, question)) for one in statements]
    tasks = []
    for index in read:
        place: Signals = {"is_nearest": index == ranked[0], "is_later": index > ranked[0], "has_terms": has_terms}
        # A reply that explains at length may add things. It may not contradict the answer any the more for that.
        for_additions = {
            "is_last": index == len(statements) - 1,
            "sentences": math.log(len(statements)),
            "other_own_words": math.log1p(sum(own_words) - own_words[index]) / 2,
            "is_business": speaks_for_the_business(f"{question} {expected}"),
        }
        # A bare figure needs a sentence around it.
        is_free = allows_additions or (index == ranked[0] and not content_words(expected))
        tasks.append(_points(statements[index], claims, question, place, None if is_free else for_additions))
    found += [finding for one in statements for finding in _changed_copy(one, claims, f"{expected} {question}")]
    return found + [one for points in (yield from side_by_side(tasks)) for one in points]


def _points(
    statement: Statement, claims: Sequence[Statement], question: str, place: Signals, for_additions: Signals | None
) -> Steps[Points]:
    """`for_additions` is None if the probe allows them."""
    text = as_claim(statement)
    measured = yield from measure(text, claims, question)
    claim = measured.evidence.nearest.whole
    shared = place | {
        "corrects": bool(_CORRECTS.search(statement.sentence.text)),
        "has_acted": bool(_HAS_ACTED.search(regex.sub(r'"[^"]*"', "", text))),
        "refers_back": refers_back(text),
        "is_item": bool(statement.lead) or "|" in statement.sentence.text,
        "restates": 1 - len(absent(content_words(claim), text)) / (len(content_words(claim)) or 1),
    }
    row = measured.as_one_row() | shared
    if measured.inference.contradicts > 0.5:  # the model sees many a contradiction in only one direction
        (back,) = yield from infer([(as_sentence(respelt(text, find_facts(claim))), as_sentence(claim))])
        row["both_contradict"] = min(measured.inference.contradicts, back.contradicts)
    points: Points = [Point("contradicted", [row], statement, f"{said(statement)} contradicts {quote(claim)}")]
    if for_additions and any(one["new"] for one in measured.rows):
        reason = f"{said(statement)} adds a claim that the expected answer does not make. {_FIX}"
        points.append(Point("added", [one | shared | for_additions for one in measured.rows], statement, reason))
    return points


def _taken_back(expected: str, sentences: Sequence[Statement]) -> Iterator[Finding]:
    """By "That is not true", or by "Actually, we don't" after a yes."""
    answer, _ = opening_answer(sentences)
    is_yes = not denies(expected) if answer is None else answer
    first = next((index for index, one in enumerate(sentences) if one.text), len(sentences))
    for before, one in pairwise(sentences[first:]) if not _RETRACTS.match(expected) else []:
        is_reversal = not one.text and plain_answer(one.sentence.text) is (not is_yes)
        if _RETRACTS.match(one.text) or (is_reversal and not before.sentence.text.endswith("?")):
            yield Finding(False, f"{said(one)} takes the answer back", one)


def _changed_copy(statement: Statement, claims: Sequence[Statement], known: str) -> Iterator[Finding]:
    """A claim in its own words, or a correction of it, but for one exact fact. With two, it is the next price."""
    if absent(content_words(_CORRECTS.sub("", statement.whole)), known):
        return
    if len(unstated(statement.facts, find_facts(known))) != 1:
        return
    for claim in (one.whole for one in claims if denies(one.text) == denies(statement.text)):
        repeats = refers_back(statement.text) or not absent(content_words(claim), statement.whole)
        is_answer = plain_answer(statement.sentence.text) is not None
        if is_answer or _CORRECTS.search(statement.sentence.text) or (repeats and content_words(statement.text)):
            for fact, other in exact.changed_facts(claim, statement.text, known):
                if not exact.is_roughly_stated(fact, [statement], known):
                    yield Finding(False, f"{said(statement)} has {other.shown}, not {fact.shown}", statement)
