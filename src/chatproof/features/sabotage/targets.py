"""The tests that passed as they are, each with the replies that sabotage will break."""

from dataclasses import dataclass, field

import pytest

from chatproof.features.sabotage.page.saboteur import SeenTurn
from chatproof.features.sabotage.subject import Subject
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, Result, TurnResult
from chatproof.plugin.state import record_of
from chatproof.plugin.tracked_reply import checks_passed, was_bound_to_pass, was_read
from chatproof.probe import Probe, Turn
from chatproof.runner.conventions import FOLLOW_UP
from chatproof.runner.pairing import as_sent


@dataclass(frozen=True)
class Defendant:
    """`replies` are those of the whole conversation. One that is `unaided` asks through `page`, and not `chat`."""

    item: pytest.Item
    result: Result
    replies: list[Reply]
    subjects: list[Subject] = field(default_factory=list)
    greeting: str = ""
    is_unaided: bool = False

    @property
    def is_by_hand(self) -> bool:
        return record_of(self.item).probe is None

    @property
    def first_turn(self) -> Turn:
        probe = record_of(self.item).probe
        return probe.conversation()[0] if probe else Turn(question=self.replies[0].question)

    def text_before(self, subject: Subject, greeting: str) -> str:
        earlier = [reply.text for reply in self.replies[: subject.turn - 1] if reply.text]
        return earlier[-1] if earlier else self.greeting or greeting


def defendant(item: pytest.Item, result: Result, seen: list[SeenTurn]) -> Defendant:
    """A turn that only sets the scene is not on trial. The last one always is."""
    attempt, record = next(iter(result.samples), Attempt()), record_of(item)
    replies, greeting = [turn.reply for turn in attempt.turns], seen[0].previous if seen else ""
    if record.probe:
        return Defendant(item, result, replies, _of_a_probe(record.probe, attempt))
    if not record.lent:
        replies = [Reply(question=one.question, sent=one.question, text=one.text, bubbles=[one.text]) for one in seen]
        subjects = [Subject(result.id, len(replies), reply, []) for reply in replies[-1:] if reply.text]
        attempts = [Attempt(turns=[TurnResult(reply=reply) for reply in replies])] if replies else result.attempts
        result = result.model_copy(update={"attempts": attempts})
        return Defendant(item, result, replies, subjects, greeting, is_unaided=True)
    replies = [turn.reply for _, turn in record.lent]
    is_follow_up = len(replies) > 1 and replies[-2].outcome == "not_sent" and replies[-1].question == FOLLOW_UP
    subjects = [
        Subject(result.id, number, turn.reply, checks_passed(lent), was_bound_to_pass(lent))
        for number, (lent, turn) in enumerate(record.lent[: -1 if is_follow_up else None], 1)
        if turn.reply.outcome == "answered" and (was_read(lent) or checks_passed(lent) or number == len(replies))
    ]
    return Defendant(item, result, replies, subjects, greeting)


def _of_a_probe(probe: Probe, attempt: Attempt) -> list[Subject]:
    turns = list(as_sent(probe.conversation(), attempt))
    return [
        Subject(probe.id, number, played.reply, [turn])
        for number, (turn, played) in enumerate(zip(turns, attempt.turns, strict=False), 1)
        if played.reply.outcome == "answered" and (turn.reply_keys() or turn.expect != "answer" or number == len(turns))
    ]
