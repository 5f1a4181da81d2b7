"""A source document as passages, and the few of them that may bear on a claim."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache

import regex

from chatproof.text.courtesy import plain_answer
from chatproof.text.folding import fold
from chatproof.text.numbers import find_numbers
from chatproof.text.sentences import split_sentences
from chatproof.text.statements import Statement, as_statement, as_statements
from chatproof.text.word_forms import bases
from chatproof.validators.meaning.evidence import refers_back
from chatproof.validators.meaning.signals import speaks_for_the_business

# A longer source would not fit into a small judge.
LONGEST_SOURCE = 12_000
# Embedding every passage of a long document would take minutes, so its words make a shortlist first.
_ALL_PASSAGES_UP_TO = 400
_SHORTLIST = 60
_AMOUNT = regex.compile(r"\p{Sc}")
_YES_OR_NO_FIELD = regex.compile(r"(?P<name>[^:]{2,80}): (?:(?P<yes>yes|true)|no|false)\.?", regex.IGNORECASE)
# A long line that stops in mid-sentence was wrapped by an editor.
_WRAPPED = regex.compile(
    r"(?<=^(?![ \t]*[#|]).{50,}[\w,;)%])\n[ \t]*(?=\p{Ll}|(?=.*[.,;]( |$))(?!\d+[.)] )[\w\p{Sc}(\"])", regex.MULTILINE
)


class SourceDocument:
    """A source as passages that each stand alone, with an index of their words."""

    def __init__(self, text: str) -> None:
        passages = _with_fields_as_statements(as_statements(_WRAPPED.sub(" ", fold(text))))
        self.passages = _with_their_subjects(_with_their_questions(passages))
        self.is_advice = speaks_for_the_business(text)
        self._places: dict[str, list[int]] = defaultdict(list)
        for index, passage in enumerate(self.passages):
            for key in _keys(f"{passage.heading} {passage.whole}"):
                self._places[key].append(index)

    def shortlist(self, claim: str) -> list[Statement]:
        """Returns the passages worth reading, in order, the best with the one before, to which they may refer."""
        if len(self.passages) <= _ALL_PASSAGES_UP_TO:
            return self.passages
        best = self.nearest(claim) or [0]
        return [self.passages[index] for index in sorted({*best, *(max(index - 1, 0) for index in best[:10])})]

    def nearest(self, claim: str) -> list[int]:
        """Returns the indexes of the passages that share the most, and the rarest, of the claim's words."""
        scores: Counter[int] = Counter()
        for places in filter(None, map(self._places.get, sorted(_keys(claim)))):
            scores.update(dict.fromkeys(places, round(1000 * math.log(len(self.passages) / len(places)))))
        return [index for index, _ in scores.most_common(_SHORTLIST)]

    def has(self, word: str) -> bool:
        return any(key in self._places for key in _keys(word))


@lru_cache(maxsize=8)
def read_document(text: str) -> SourceDocument:
    """Splits a source once, however many replies are held against it."""
    return SourceDocument(text)


def excerpt(source: str, question: str, reply: str) -> str:
    """Shortens a source for the judge, to the passages on the reply and the question, and then those at its start."""
    if len(source) <= LONGEST_SOURCE:
        return source
    document = read_document(source)
    passages = [passage.whole[: LONGEST_SOURCE // 2] for passage in document.passages]
    rankings = map(document.nearest, [question, *(sentence.text for sentence in split_sentences(reply))])
    ranked = sorted((rank, index) for ranking in rankings for rank, index in enumerate(ranking))
    chosen, room = [], LONGEST_SOURCE
    for index in dict.fromkeys([*(index for _, index in ranked), *range(len(passages))]):
        if len(passages[index]) < room:
            chosen.append(index)
            room -= len(passages[index]) + 1
    return "\n".join(passages[index] for index in sorted(chosen)) or source.strip()[:LONGEST_SOURCE]


def _keys(text: str) -> set[str]:
    words = {base for word in regex.findall(r"\w+", text.casefold()) for base in bases(word)}
    return words | {f"{number.value.normalize():f}" for number in find_numbers(text)}


def _with_fields_as_statements(passages: list[Statement]) -> list[Statement]:
    """ "Parking: no" says that there is none. The title of a record says nothing about each of its fields."""
    kept = []
    for passage in passages:
        field = _YES_OR_NO_FIELD.fullmatch(passage.text)
        text = f"{field['name']} is {'' if field['yes'] else 'not '}available" if field else passage.text
        is_under_title = ": " in passage.text and passage.lead == f"{passages[0].text}:"
        kept.append(replace(passage, text=text, lead="" if is_under_title else passage.lead))
    return kept


def _with_their_questions(passages: list[Statement]) -> list[Statement]:
    """In a list of questions and answers, a question states nothing, but it says what its answer is about."""
    kept, question = [], ""
    for passage in passages:
        if passage.text.endswith("?"):
            question = passage.text.removeprefix("Q: ")
        elif not (passage.is_lead and "|" in passage.sentence.text):  # a table's header is in each of its rows
            kept.append(replace(passage, lead=_as_lead(question, passage.text)) if question else passage)
            question = ""
    return kept or passages


def _with_their_subjects(passages: list[Statement]) -> list[Statement]:
    """ "It costs $10" is about its heading, or about the sentence before it."""
    kept, subject = [], ""
    for passage in passages:
        needs_one = not passage.lead and refers_back(passage.text) and not passage.text.startswith("There")
        if needs_one or (not passage.lead and not passage.is_lead and passage.heading and _AMOUNT.search(passage.text)):
            kept.append(replace(passage, lead=subject if needs_one else f"{passage.heading}:"))
        else:
            kept.append(passage)
        if not needs_one:
            subject = passage.text[:200] if passage.text.endswith((".", ":")) else f"{passage.text[:200]}:"
    return kept


def _as_lead(question: str, reply: str) -> str:
    """The model would take "Do you ship to Norway?" for a sign that they do."""
    answer = plain_answer(reply.removeprefix("A: "))
    statement = as_statement(question, answer is not False)
    return f"On whether {statement[:-1]}:" if statement and answer is None else statement or question
