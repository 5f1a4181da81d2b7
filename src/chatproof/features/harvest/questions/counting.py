"""Count how often each question was asked, and how each reply to it was rated."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from chatproof.features.harvest.logs.conversations import RatedTurn
from chatproof.features.harvest.personal_data.passwords import passwords_in
from chatproof.features.harvest.personal_data.stand_ins import StandIns, sanitized
from chatproof.features.harvest.questions.follow_ups import turns_needed
from chatproof.features.harvest.questions.keywords import normalized

LONGEST_QUESTION = 1000

Wording = tuple[str, ...]
"""A normalized question, after the earlier turns that it needs."""


@dataclass(slots=True)
class ReplyCount:
    """The counts of one reply to one wording. To save memory, it holds no text but the place of its latest example."""

    reply_hash: int
    order: tuple[float, int]
    conversation: int
    positions: tuple[int, ...]
    asked: int = 0
    liked: int = 0
    disliked: int = 0


class QuestionCounts:
    """Counts the questions of conversations, by their wording and their reply."""

    def __init__(self) -> None:
        self.replies: dict[Wording, dict[int, ReplyCount]] = {}  # by the hash of the reply
        self.texts: dict[str, str] = {}  # each normalized question as it was first typed, with stand-ins
        self.asked: Counter[str] = Counter()
        self.courtesies = self.unplayable = 0

    def add(self, number: int, turns: list[RatedTurn]) -> None:
        questions = [turn.question[: LONGEST_QUESTION + 1] for turn in turns]
        passwords = visitor_passwords(turns)
        for turn, positions in zip(turns, turns_needed(questions, [turn.reply for turn in turns]), strict=True):
            if positions is None:
                self.courtesies += 1
            elif not positions or any(len(questions[at]) > LONGEST_QUESTION for at in positions):
                self.unplayable += 1
            else:
                wording = self.wording_of(clean_questions(turns, positions, StandIns(passwords)))
                self._count(wording, turn, number, tuple(positions))

    def wording_of(self, questions: list[str]) -> Wording:
        """Normalize questions that have their stand-ins, and remember their texts."""
        wording = tuple(sys.intern(normalized(question)) for question in questions)
        for key, question in zip(wording, questions, strict=True):
            self.texts.setdefault(key, question)
        return wording

    def _count(self, wording: Wording, turn: RatedTurn, number: int, positions: tuple[int, ...]) -> None:
        self.asked[wording[-1]] += 1
        # Replies that nobody rated are not told apart, as a language model seldom repeats one.
        reply_hash = hash(" ".join(turn.reply.casefold().split())) if turn.rating else 0
        counts = self.replies.setdefault(wording, {})
        count = counts.setdefault(reply_hash, ReplyCount(reply_hash, turn.order, number, positions))
        count.asked += 1
        count.liked += turn.rating == "up"
        count.disliked += turn.rating == "down"
        if turn.reply and turn.order > count.order:
            count.order, count.conversation, count.positions = turn.order, number, positions


def visitor_passwords(turns: list[RatedTurn]) -> list[str]:
    """Return the passwords of a whole conversation, as one may come up again in a turn that does not say what it is."""
    questions = (sanitized(turn.question[: 10 * LONGEST_QUESTION]) for turn in turns)
    replies_before = ["", *(turn.reply for turn in turns)]
    return [password for found in map(passwords_in, questions, replies_before) for password in found]


def clean_questions(turns: list[RatedTurn], positions: Iterable[int], stand_ins: StandIns) -> list[str]:
    """Return the questions at these positions, fit to be written."""
    return [stand_ins.in_question(sanitized(turns[at].question), turns[at - 1].reply if at else "") for at in positions]
