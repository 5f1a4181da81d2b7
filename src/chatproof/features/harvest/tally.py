"""Count how often each question was asked, and how each reply to it was rated."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from chatproof.features.harvest.logs.data import Exchange
from chatproof.features.harvest.passwords import find_passwords, is_asked_for
from chatproof.features.harvest.personal_data import StandIns
from chatproof.features.harvest.plain_text import as_text
from chatproof.features.harvest.talk import contexts
from chatproof.features.harvest.wording import spelling_of

LONGEST_QUESTION = 1000

Spellings = tuple[str, ...]
"""Of a question, after those of the earlier turns that it needs."""


@dataclass(slots=True)
class Votes:
    """For one reply to one wording. The texts stay in the log's copy, where the last two fields find them."""

    reply: int
    order: tuple[float, int]
    conversation: int
    turns: tuple[int, ...]
    asked: int = 0
    liked: int = 0
    disliked: int = 0


@dataclass
class Tally:
    votes: dict[tuple[Spellings, int], Votes] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    """For each spelling, the first question that had it, with stand-ins."""
    counts: Counter[str] = field(default_factory=Counter)
    courtesies: int = 0
    unplayable: int = 0

    def add(self, number: int, exchanges: list[Exchange]) -> None:
        questions = [one.question[: LONGEST_QUESTION + 1] for one in exchanges]
        passwords = passwords_in(exchanges)
        for exchange, turns in zip(exchanges, contexts(questions, [one.reply for one in exchanges]), strict=True):
            if turns is None:
                self.courtesies += 1
            elif not turns or any(len(questions[turn]) > LONGEST_QUESTION for turn in turns):
                self.unplayable += 1
            else:
                spellings = self._spell(with_stand_ins(exchanges, turns, StandIns(passwords)))
                self._count(spellings, exchange, number, tuple(turns))

    def spell(self, questions: Iterable[str]) -> Spellings:
        return self._spell(list(map(StandIns().put_into, questions)))

    def _spell(self, texts: list[str]) -> Spellings:
        spellings = tuple(sys.intern(spelling_of(text)) for text in texts)
        for spelling, text in zip(spellings, texts, strict=True):
            self.texts.setdefault(spelling, text)
        return spellings

    def _count(self, spellings: Spellings, exchange: Exchange, number: int, turns: tuple[int, ...]) -> None:
        self.counts[spellings[-1]] += 1
        # Replies that nobody rated are not told apart, as a language model seldom repeats one.
        reply = hash(" ".join(exchange.reply.casefold().split())) if exchange.rating else 0
        votes = self.votes.setdefault((spellings, reply), Votes(reply, exchange.order, number, turns))
        votes.asked += 1
        votes.liked += exchange.rating == "up"
        votes.disliked += exchange.rating == "down"
        if exchange.reply and exchange.order > votes.order:
            votes.order, votes.conversation, votes.turns = exchange.order, number, turns


def passwords_in(exchanges: list[Exchange]) -> list[str]:
    """Returns the visitor's passwords, which may come up again in a turn that does not say what they are."""
    found, before = [], ""
    for exchange in exchanges:
        question = as_text(exchange.question[: 10 * LONGEST_QUESTION])
        found += [question[start:end] for start, end in find_passwords(question)]
        found += [question] * is_asked_for(before, question)
        before = exchange.reply
    return found


def with_stand_ins(exchanges: list[Exchange], turns: Iterable[int], stand_ins: StandIns) -> list[str]:
    """The questions of these turns, fit to be written."""
    return [
        stand_ins.put_into(as_text(exchanges[turn].question), exchanges[turn - 1].reply if turn else "")
        for turn in turns
    ]


def tally(conversations: Mapping[int, list[Exchange]], numbers: Iterable[int]) -> Tally:
    counted = Tally()
    for number in numbers:
        counted.add(number, conversations[number])
    return counted
