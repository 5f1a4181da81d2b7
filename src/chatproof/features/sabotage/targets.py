"""The tests that passed as they are, each with the replies that sabotage will break."""

from dataclasses import dataclass, field

import pytest

from chatproof.features.sabotage.page.saboteur import SeenTurn
from chatproof.features.sabotage.passed_reply import PassedReply
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, Result, TurnResult
from chatproof.plugin.chat import CHAT
from chatproof.plugin.state import probe_of
from chatproof.probe import Probe, Turn
from chatproof.runner.conventions import FOLLOW_UP
from chatproof.runner.regrade import as_sent


@dataclass(frozen=True)
class Target:
    """A test that passed, with the `replies` of its conversation. One that `uses_only_page` asks through `page`."""

    item: pytest.Item
    result: Result
    replies: list[Reply]
    passed_replies: list[PassedReply] = field(default_factory=list)
    greeting: str = ""
    uses_only_page: bool = False
    marker: str = ""

    @property
    def is_by_hand(self) -> bool:
        return probe_of(self.item) is None

    @property
    def first_turn(self) -> Turn:
        probe = probe_of(self.item)
        return probe.conversation()[0] if probe else Turn(question=self.replies[0].question)

    def text_before(self, passed: PassedReply, greeting: str) -> str:
        earlier = [reply.text for reply in self.replies[: passed.turn - 1] if reply.text]
        return earlier[-1] if earlier else self.greeting or greeting


def target_of(item: pytest.Item, result: Result, seen: list[SeenTurn]) -> Target:
    """Gathers the replies of a test. `seen` are the turns that were seen in its page."""
    attempt, chat = next(iter(result.samples), Attempt()), item.stash.get(CHAT, None)
    replies, greeting = [turn.reply for turn in attempt.turns], seen[0].previous if seen else ""
    if probe := probe_of(item):
        return Target(item, result, replies, _of_a_probe(probe, attempt))
    if not (chat and (turns := chat.dialogue.attempt.turns)):
        replies = [Reply(question=one.question, sent=one.question, text=one.text, bubbles=[one.text]) for one in seen]
        passed_replies = [PassedReply(result.id, len(replies), reply, []) for reply in replies[-1:] if reply.text]
        attempts = [Attempt(turns=[TurnResult(reply=reply) for reply in replies])] if replies else result.attempts
        result = result.model_copy(update={"attempts": attempts})
        return Target(item, result, replies, passed_replies, greeting, uses_only_page=True)
    replies = [turn.reply for turn in turns]
    is_follow_up = len(replies) > 1 and replies[-2].outcome == "not_sent" and replies[-1].question == FOLLOW_UP
    met = [one for one in chat.dialogue.expected if all(check.verdict == "passed" for check in one.checks)]
    passed_replies = [
        PassedReply(result.id, number, turn.reply, [one.expectation for one in met if one.turn is turn])
        for number, turn in enumerate(turns[: -1 if is_follow_up else None], 1)
        if turn.reply.outcome == "answered"
    ]
    return Target(item, result, replies, passed_replies, greeting, marker=chat.marker)


def _of_a_probe(probe: Probe, attempt: Attempt) -> list[PassedReply]:
    """Leaves out a turn that checks nothing and only leads up to the next."""
    turns = list(as_sent(probe.conversation(), attempt))
    return [
        PassedReply(probe.id, number, played.reply, [turn])
        for number, (turn, played) in enumerate(zip(turns, attempt.turns, strict=False), 1)
        if played.reply.outcome == "answered" and (turn.reply_keys() or turn.expect != "answer" or number == len(turns))
    ]
