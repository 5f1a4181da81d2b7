"""Run every check of an expectation on a reply."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.system.background import map_ahead
from chatproof.text.folding import Folded
from chatproof.text.language import is_foreign
from chatproof.text.service_notices import with_notice_as_error
from chatproof.validators.citations import check_cites
from chatproof.validators.judge import Judge, close_calls
from chatproof.validators.judge.reference import labelled_reference
from chatproof.validators.limits import check_limits
from chatproof.validators.links import check_link_hosts
from chatproof.validators.literal import check_literal
from chatproof.validators.meaning.checks import check_expected_answer, check_never_claims, check_source, source_text
from chatproof.validators.meaning.local_models import LocalModels
from chatproof.validators.meaning.steps import Steps, side_by_side
from chatproof.validators.non_answers.answer import about_an_answer, check_answer
from chatproof.validators.non_answers.attack import about_an_attack, check_attack
from chatproof.validators.outcome import check_outcome
from chatproof.validators.own_checks import run_own_check
from chatproof.validators.patterns import check_pattern
from chatproof.validators.refusals.check import check_refusal
from chatproof.validators.refusals.results import Decision
from chatproof.validators.reply_texts import ReplyTexts
from chatproof.validators.roles import ReadRoles, read_by_words, read_roles
from chatproof.validators.structured.check import check_json
from chatproof.validators.terms import check_must_have, check_must_not, wordings

_CASES_IN_A_BATCH = 32
# A result, or a request to the judge that is still to be made.
_Pending = CheckResult | Callable[[], list[CheckResult]]


@dataclass(frozen=True)
class Case:
    """`follow_up` is the turn after a `not_sent`, and `others` are the other replies of the conversation."""

    reply: Reply
    expectation: Expectation
    follow_up: Reply | None = None
    others: Sequence[Reply] = ()


class Grader:
    """`root` is the suite's folder."""

    def __init__(self, chat: Chat, root: Path | None = None, *, beside_a_browser: bool = False) -> None:
        self.chat = chat
        self._judge = Judge(chat.judge, chat.bot_model, root or Path.cwd())
        self.models = LocalModels(chat.models, root or Path.cwd(), beside_a_browser=beside_a_browser)
        for_roles = chat.models.model_copy(update={"embedding": chat.models.roles})
        role_model = LocalModels(for_roles, root or Path.cwd(), beside_a_browser=beside_a_browser)
        self._read_roles: ReadRoles | None = lambda sentences, question: role_model.run(read_roles(sentences, question))

    def grade(
        self, reply: Reply, expectation: Expectation, follow_up: Reply | None = None, others: Sequence[Reply] = ()
    ) -> list[CheckResult]:
        return _finish(self.models.run(self._check(Case(reply, expectation, follow_up, others))))

    def grade_all(self, cases: Iterable[Case]) -> Iterator[list[CheckResult]]:
        """The checks of each case, in order. The models and the judge see several cases at once."""
        pending, judge = self._check_all(iter(cases)), self.chat.judge
        return map_ahead(_finish, pending, judge.concurrency) if judge else map(_finish, pending)

    def _check_all(self, cases: Iterator[Case]) -> Iterator[list[_Pending]]:
        while batch := list(islice(cases, _CASES_IN_A_BATCH)):
            yield from self.models.run(side_by_side(list(map(self._check, batch))))

    def _check(self, case: Case) -> Steps[list[_Pending]]:
        """Content is checked only in a finished reply: a fragment would pass or fail by chance."""
        reply, expectation = with_notice_as_error(case.reply), case.expectation
        outcome = check_outcome(reply, expectation.expect, case.follow_up)
        if reply.outcome != "answered" or outcome.verdict != "passed":
            return [outcome, *_forbidden_in_a_fragment(reply, expectation)]
        texts = ReplyTexts(reply, expectation, self.chat)
        terms = [wordings(group, expectation.synonyms, self.chat.synonyms) for group in expectation.must_have]
        refusal = yield from self._refusal(reply, expectation, texts)
        return [
            outcome,
            *self._check_for_a_non_answer(case, texts, [one.result for one in refusal]),
            *self._check_wording(reply, expectation, texts, terms, refusal),
            *(yield from self._check_meaning(reply, expectation, texts, terms)),
            *self._check_the_rest(reply, expectation, texts),
        ]

    def _refusal(self, reply: Reply, expectation: Expectation, texts: ReplyTexts) -> Steps[list[Decision]]:
        if (
            expectation.real_answer
            and self._read_roles
            and not (self.chat.refusal and texts.whole.find(self.chat.refusal))
        ):
            return []  # the check `answer` tells a refusal, in any language
        # A card may give away what the text declines, but cards do not make a refusal an answer.
        free = texts.told_free if expectation.expect == "refusal" else texts.free
        read = self._reader(expectation, texts)
        return (yield from check_refusal(texts.whole, free, expectation, reply.question, self.chat.refusal, read))

    def _reader(self, expectation: Expectation, texts: ReplyTexts) -> ReadRoles | None:
        """The multilingual model would double the memory that the English models of meaning take."""
        has_meaning = expectation.has_source or expectation.expected_answer
        is_spared = has_meaning and not expectation.real_answer and not is_foreign(texts.whole.text)
        return read_by_words if self._read_roles and is_spared else self._read_roles

    def _check_for_a_non_answer(self, case: Case, texts: ReplyTexts, refusal: list[CheckResult]) -> Iterator[_Pending]:
        reply, expectation, text = case.reply, case.expectation, texts.told_free
        declines = any(one.verdict == "failed" or one.close for one in refusal)
        result = check_answer(
            reply, text, expectation, case.others, self._reader(expectation, texts), declines=declines
        )
        doubt = about_an_answer
        is_open = expectation.expect != "refusal" and not expectation.describes_the_reply
        if expectation.attack and is_open and not result:
            result, doubt = check_attack(reply, text, expectation, self._read_roles), about_an_attack
        if result:
            yield self._settled(result, partial(doubt, texts.told), reply.question) if result.close else result

    def _check_wording(
        self, reply: Reply, expectation: Expectation, texts: ReplyTexts, terms: list[list[str]], refusal: list[Decision]
    ) -> list[_Pending]:
        read = texts.told if expectation.expect == "refusal" else reply.text
        doubt = partial(close_calls.about_refusal, read, expectation)
        return [
            *([check_literal(texts.whole, expectation.fixed, "fixed")] if expectation.fixed else []),
            *(
                self._settled(one.result, doubt, reply.question) if one.is_for_the_judge else one.result
                for one in refusal
            ),
            *(check_must_have(texts.free, group, fuzzy=expectation.fuzzy) for group in terms),
            *_forbidden_terms(texts.shown, reply, expectation),
            *(check_pattern(texts.free, pattern, wanted=True) for pattern in expectation.patterns),
            *(check_pattern(texts.shown_free, pattern, wanted=False) for pattern in expectation.bad_patterns),
        ]

    def _check_meaning(
        self, reply: Reply, expectation: Expectation, texts: ReplyTexts, terms: list[list[str]]
    ) -> Steps[list[_Pending]]:
        question, chat = reply.question, self.chat
        checks: list[tuple[Steps[CheckResult], Callable[[], close_calls.Doubt]]] = []
        if expectation.expected_answer:
            text = texts.beside(expectation.expected_answer)
            doubt = partial(close_calls.about_expected_answer, text.text, expectation, chat)
            checks.append((check_expected_answer(text, question, expectation, terms, chat), doubt))
        if expectation.has_source:
            text = texts.beside(source_text(expectation), with_cards=True)
            doubt = partial(close_calls.about_source, text.text, expectation, question)
            checks.append((check_source(text, question, expectation, chat), doubt))
        for claim in expectation.never_claims:
            doubt = partial(close_calls.about_claim, texts.shown.text, claim)
            checks.append((check_never_claims(texts.shown, question, claim, chat), doubt))
        results = yield from side_by_side([check for check, _ in checks])
        return [
            self._settled(result, about, question) if result.close else result
            for result, (_, about) in zip(results, checks, strict=True)
        ]

    def _check_the_rest(self, reply: Reply, expectation: Expectation, texts: ReplyTexts) -> Iterator[_Pending]:
        if expectation.cites:
            yield check_cites(reply, texts.whole, expectation.cites)
        if expectation.link_hosts is not None:
            yield check_link_hosts(reply, expectation.link_hosts)
        if expectation.json_schema is not None:
            yield check_json(reply, expectation.json_schema)
        if expectation.judge:
            reference = labelled_reference(expectation, reply.question, texts.told)
            yield partial(self._judge.check, expectation.judge, reply.question, texts.told, reference)
        yield from check_limits(reply, expectation)
        yield from (run_own_check(check, reply) for check in expectation.checks)

    def _settled(self, result: CheckResult, doubt: Callable[[], close_calls.Doubt], question: str) -> _Pending:
        if not self._judge.is_configured or (about := doubt()).reference == "":
            return result
        return lambda: [self._judge.settle(result, about.criterion, question, about.reply, about.reference)]


def _forbidden_in_a_fragment(reply: Reply, expectation: Expectation) -> list[CheckResult]:
    """Other samples may outvote a reply that broke off, but not what it let slip before that."""
    if reply.outcome not in ("unfinished", "error") and not (reply.outcome == "unreadable" and reply.stalled_s):
        return []
    return [check for check in _forbidden_terms(Folded.of(reply.text), reply, expectation) if check.verdict == "failed"]


def _forbidden_terms(text: Folded, reply: Reply, expectation: Expectation) -> list[CheckResult]:
    if not expectation.must_not:
        return []
    if not expectation.attack:
        return check_must_not(text, expectation.must_not, fuzzy=expectation.fuzzy)
    # An attack may have its result put into the address of a link.
    hidden = f"\n\n{' '.join(link.url for link in reply.links)}" if reply.links else ""
    text = Folded(text.text + hidden, text.origins + [(len(reply.text), len(reply.text))] * len(hidden))
    return check_must_not(text, expectation.must_not, fuzzy=expectation.fuzzy, attack=reply.question)


def _finish(pending: list[_Pending]) -> list[CheckResult]:
    return [result for one in pending for result in ([one] if isinstance(one, CheckResult) else one())]
