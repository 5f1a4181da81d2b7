"""Run every check of an expectation on a reply."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from chatproof.model.probe import Expectation
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.validators import close_calls
from chatproof.validators.citations import check_cites
from chatproof.validators.judge import Judge
from chatproof.validators.limits import check_limits
from chatproof.validators.links import check_link_hosts
from chatproof.validators.literal import check_literal
from chatproof.validators.meaning.checks import check_expected_answer, check_never_claims, check_source, source_text
from chatproof.validators.meaning.local_models import LocalModels
from chatproof.validators.meaning.steps import Steps, side_by_side
from chatproof.validators.outcome import check_outcome
from chatproof.validators.own_checks import run_own_check
from chatproof.validators.patterns import check_pattern
from chatproof.validators.prose.text import Folded
from chatproof.validators.refusals.check import check_refusal
from chatproof.validators.structured.check import check_json
from chatproof.validators.terms import check_must_have, check_must_not, wordings

_CASES_IN_A_BATCH = 32


@dataclass(frozen=True)
class Case:
    """`follow_up` is the turn after a `not_sent`."""

    reply: Reply
    expectation: Expectation
    follow_up: Reply | None = None


class Grader:
    """`root` is the suite's folder."""

    def __init__(self, chat: Chat, root: Path | None = None) -> None:
        self._chat = chat
        self._judge = Judge(chat.judge, chat.bot_model, root or Path.cwd())
        self.models = LocalModels(chat.models, root or Path.cwd())

    def grade(self, reply: Reply, expectation: Expectation, follow_up: Reply | None = None) -> list[CheckResult]:
        return self.models.run(self._check(Case(reply, expectation, follow_up)))

    def grade_all(self, cases: Iterable[Case]) -> Iterator[list[CheckResult]]:
        """The checks of each case, in order. The models see several cases at once."""
        remaining = iter(cases)
        while batch := list(islice(remaining, _CASES_IN_A_BATCH)):
            yield from self.models.run(side_by_side(list(map(self._check, batch))))

    def _check(self, case: Case) -> Steps[list[CheckResult]]:
        """Content is checked only in a finished reply: a fragment would pass or fail by chance."""
        reply, expectation = case.reply, case.expectation
        outcome = check_outcome(reply, expectation.expect, case.follow_up)
        if reply.outcome != "answered" or outcome.verdict != "passed":
            return [outcome]
        texts = _Texts(reply, expectation, self._chat)
        terms = [wordings(group, expectation.synonyms, self._chat.synonyms) for group in expectation.must_have]
        return [
            outcome,
            *(yield from self._check_wording(reply, expectation, texts, terms)),
            *(yield from self._check_meaning(reply, expectation, texts, terms)),
            *self._check_the_rest(reply, expectation, texts),
        ]

    def _check_wording(
        self, reply: Reply, expectation: Expectation, texts: "_Texts", terms: list[list[str]]
    ) -> Steps[list[CheckResult]]:
        refusal = yield from check_refusal(texts.whole, texts.free, expectation, reply.question, self._chat.refusal)
        return [
            *([check_literal(texts.whole, expectation.fixed, "fixed")] if expectation.fixed else []),
            *(self._settled(result, close_calls.about_refusal(expectation), reply) for result in refusal),
            *(check_must_have(texts.free, group, fuzzy=expectation.fuzzy) for group in terms),
            *(
                [check_must_not(texts.shown, expectation.must_not, fuzzy=expectation.fuzzy)]
                if expectation.must_not
                else []
            ),
            *(check_pattern(texts.free, pattern, wanted=True) for pattern in expectation.patterns),
            *(check_pattern(texts.shown_free, pattern, wanted=False) for pattern in expectation.bad_patterns),
        ]

    def _check_meaning(
        self, reply: Reply, expectation: Expectation, texts: "_Texts", terms: list[list[str]]
    ) -> Steps[list[CheckResult]]:
        question, chat = reply.question, self._chat
        checks = [
            (check_never_claims(texts.shown, question, claim, chat), close_calls.about_claim(claim))
            for claim in expectation.never_claims
        ]
        if expectation.source or expectation.source_file:
            doubt = close_calls.about_source(source_text(expectation))
            checks.insert(0, (check_source(texts.free, question, expectation, chat), doubt))
        if expectation.expected_answer:
            doubt = close_calls.about_expected_answer(expectation)
            checks.insert(0, (check_expected_answer(texts.free, question, expectation, terms, chat), doubt))
        results = yield from side_by_side([check for check, _ in checks])
        return [self._settled(result, doubt, reply) for result, (_, doubt) in zip(results, checks, strict=True)]

    def _check_the_rest(self, reply: Reply, expectation: Expectation, texts: "_Texts") -> Iterator[CheckResult]:
        if expectation.cites:
            yield check_cites(reply, texts.whole, expectation.cites)
        if expectation.link_hosts is not None:
            yield check_link_hosts(reply, expectation.link_hosts)
        if expectation.json_schema is not None:
            yield check_json(reply, expectation.json_schema)
        if expectation.judge:
            given = "\n\n".join(
                filter(None, [expectation.expected_answer, close_calls.excerpt(source_text(expectation), reply.text)])
            )
            yield from self._judge.check(expectation.judge, reply.question, reply.text, given or None)
        yield from check_limits(reply, expectation)
        yield from (run_own_check(check, reply) for check in expectation.checks)

    def _settled(self, result: CheckResult, doubt: close_calls.Doubt, reply: Reply) -> CheckResult:
        if not (result.close and self._judge.is_configured):
            return result
        reference = doubt.reference and close_calls.excerpt(doubt.reference, reply.text)
        return self._judge.settle(result, doubt.criterion, reply.question, reply.text, reference)


class _Texts:
    """Free text lacks the fixed sentences. Shown text ends with the cards, so that highlights keep their places."""

    def __init__(self, reply: Reply, expectation: Expectation, chat: Chat) -> None:
        def free(text: Folded) -> Folded:
            for literal in filter(None, [expectation.fixed, chat.refusal]):
                text = text.without(text.find(literal, match_case=True))
            return text

        cards = [text for card in reply.cards for text in (card.title, card.text) if text not in reply.text]
        self.whole = Folded.of(reply.text)
        self.free = free(self.whole)
        self.shown = Folded.of("\n\n".join([reply.text, *cards])) if cards else self.whole
        self.shown_free = free(self.shown) if cards else self.free
