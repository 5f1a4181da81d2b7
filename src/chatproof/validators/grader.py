"""Run every check of an expectation on a reply."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from chatproof.model.probe import Expectation
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.validators.limits import check_limits
from chatproof.validators.literal import check_literal
from chatproof.validators.meaning import Embedder, check_meaning
from chatproof.validators.outcome import check_outcome
from chatproof.validators.own_checks import run_own_check
from chatproof.validators.patterns import check_pattern
from chatproof.validators.refusal import check_refusal
from chatproof.validators.terms import check_must_have, check_must_not, wordings
from chatproof.validators.text import Folded


@dataclass(frozen=True)
class Case:
    """`follow_up` is the turn after a `not_sent`."""

    reply: Reply
    expectation: Expectation
    follow_up: Reply | None = None


class Grader:
    def __init__(self, chat: Chat, root: Path | None = None) -> None:
        self._chat = chat
        self.embedder = Embedder()

    def grade(self, reply: Reply, expectation: Expectation, follow_up: Reply | None = None) -> list[CheckResult]:
        """Content is checked only in a finished reply: a fragment would pass or fail by chance."""
        outcome = check_outcome(reply, expectation.expect, follow_up)
        if reply.outcome != "answered" or outcome.verdict != "passed":
            return [outcome]
        return [outcome, *self._check_content(reply, expectation)]

    def grade_all(self, cases: Iterable[Case]) -> Iterator[list[CheckResult]]:
        """The checks of each case, in order."""
        return (self.grade(case.reply, case.expectation, case.follow_up) for case in cases)

    def _check_content(self, reply: Reply, expectation: Expectation) -> Iterator[CheckResult]:
        whole = Folded.of(reply.text)
        free = self._free_text(whole, expectation)
        if expectation.fixed:
            yield check_literal(whole, expectation.fixed, "fixed")
        yield from check_refusal(whole, free, expectation, reply.question, self._chat.refusal)
        for group in expectation.must_have:
            yield check_must_have(
                free, wordings(group, expectation.synonyms, self._chat.synonyms), fuzzy=expectation.fuzzy
            )
        # What is forbidden is so in a card too. Its text comes last, so that the highlights keep their places.
        cards = [text for card in reply.cards for text in (card.title, card.text) if text not in reply.text]
        shown = Folded.of("\n\n".join([reply.text, *cards])) if cards else whole
        shown_free = self._free_text(shown, expectation) if cards else free
        if expectation.must_not:
            yield check_must_not(shown, expectation.must_not, fuzzy=expectation.fuzzy)
        yield from (check_pattern(free, pattern, wanted=True) for pattern in expectation.patterns)
        yield from (check_pattern(shown_free, pattern, wanted=False) for pattern in expectation.bad_patterns)
        if expectation.expected_answer:
            yield check_meaning(free.text, expectation.expected_answer, expectation.min_similarity, self.embedder)
        yield from check_limits(reply, expectation)
        yield from (run_own_check(check, reply) for check in expectation.checks)

    def _free_text(self, text: Folded, expectation: Expectation) -> Folded:
        for literal in filter(None, [expectation.fixed, self._chat.refusal]):
            text = text.without(text.find(literal, match_case=True))
        return text
