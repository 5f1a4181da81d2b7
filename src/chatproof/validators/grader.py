"""Runs every check of an expectation on a reply."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NoReturn

from chatproof.errors import BrokenError
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.system.background import map_ahead
from chatproof.text.sentences import Sentence
from chatproof.text.service_notices import with_notice_as_error
from chatproof.validators.check import CheckContext, Needs, PendingResult
from chatproof.validators.checks import all_checks
from chatproof.validators.checks.outcome import outcome_for
from chatproof.validators.checks.review import ReviewCheck
from chatproof.validators.expectation import BaseExpectation
from chatproof.validators.judge.judge import Judge
from chatproof.validators.models.local_models import LocalModels
from chatproof.validators.models.steps import ModelRequest, Steps, T, run_steps, side_by_side, with_multilingual_models
from chatproof.validators.reply_texts import ReplyTexts
from chatproof.validators.roles import SentenceRoles, read_roles

_CASES_IN_A_BATCH = 32
_LONGEST_VISIT = 8000
# A reply, and its results before the judge has been asked.
_Graded = tuple[CheckContext, list[PendingResult]]


@dataclass(frozen=True)
class Case:
    """A reply to grade. `follow_up` is the turn after a `not_sent`; `others` are the conversation's other replies."""

    reply: Reply
    expectation: BaseExpectation
    follow_up: Reply | None = None
    others: Sequence[Reply] = ()


class Grader:
    """Grades replies under one suite's settings. `root` is the suite's folder.

    With `beside_a_browser`, the models run in a process of their own. With `rules_only`, as in a load test, no model
    and no judge is asked: the checks that need them are left out, and a refusal is told by its words alone.
    """

    def __init__(
        self, chat: Chat, root: Path | None = None, *, beside_a_browser: bool = False, rules_only: bool = False
    ) -> None:
        root = root or Path.cwd()
        self.chat = chat.model_copy(update={"judge": None}) if rules_only else chat
        self.models = LocalModels(chat.models, root, beside_a_browser=beside_a_browser)
        self._rules_only = rules_only
        self._judge = Judge(self.chat.judge, chat.bot_model, root)
        self._available: list[Needs] = ["nothing", "roles"] if rules_only else ["nothing", "roles", "models", "judge"]

    def grade(
        self, reply: Reply, expectation: BaseExpectation, follow_up: Reply | None = None, others: Sequence[Reply] = ()
    ) -> list[CheckResult]:
        """Returns the results of all checks on the reply. The runner adds those on the backend's spans and records."""
        return self._finish(self._run(self._check(Case(reply, expectation, follow_up, others))))

    def grade_all(self, cases: Iterable[Case]) -> Iterator[list[CheckResult]]:
        """Yields the results of each case, in order. The models and the judge see several cases at once."""
        graded, judge = self._check_all(iter(cases)), self.chat.judge
        return map_ahead(self._finish, graded, judge.concurrency) if judge else map(self._finish, graded)

    def _check_all(self, cases: Iterator[Case]) -> Iterator[_Graded]:
        while batch := list(islice(cases, _CASES_IN_A_BATCH)):
            yield from self._run(side_by_side(list(map(self._check, batch))))

    def _check(self, case: Case) -> Steps[_Graded]:
        reply, expectation = with_notice_as_error(case.reply), case.expectation
        others, before = case.others, _before(case) if expectation.is_a_visit else []
        conversation = [*before, reply]
        if before:
            # The reply answers all that the visitor has said, and not only the last detail.
            said = "\n".join(one.sent for one in conversation)
            reply = reply.model_copy(update={"question": said, "sent": said})
            others = [*before, reply, *others[len(before) + 1 :]]
        texts = ReplyTexts(reply, expectation, self.chat)
        read = None if self._rules_only else self._read_roles
        context = CheckContext(reply, texts, expectation, self.chat, case.follow_up, others, conversation, read)
        checks = [
            kind
            for kind in all_checks()
            if kind.needs in self._available and (kind.always_runs or kind(expectation).is_set)
        ]
        outcome = outcome_for(reply, expectation, case.follow_up)
        if reply.outcome != "answered" or outcome.verdict != "passed":
            # A fragment would pass or fail most checks by chance.
            failures = (
                one for kind in checks if _broke_off(reply) for one in kind(expectation).grade_fragment(context)
            )
            return context, [outcome, *failures]
        # The checks that ask the models most go first, and together, so that their requests share batches.
        yield from side_by_side([context.results_of(kind) for kind in checks if kind.needs == "models"])
        results = []
        for kind in checks:
            results += yield from context.results_of(kind)
        return context, results

    def _read_roles(self, sentences: Sequence[Sentence], question: str) -> list[SentenceRoles]:
        return self.models.run(with_multilingual_models(read_roles(sentences, question)))

    def _run(self, task: Steps[T]) -> T:
        return run_steps(task, _without_a_model) if self._rules_only else self.models.run(task)

    def _finish(self, graded: _Graded) -> list[CheckResult]:
        context, pending = graded
        question = _for_the_judge(context)
        results = [result for one in pending for result in self._judge.decide(one, question)]
        # No review has a say about a turn that did not end in a finished reply.
        if not (context.expectation.reviews and results[0].code == "answered"):
            return results
        return self._run(ReviewCheck(context.expectation).apply(results, context, has_models=not self._rules_only))


def _before(case: Case) -> list[Reply]:
    """Returns the replies of the conversation that came before this one."""
    asked = [(one.question, one.first_text_s, one.total_s) for one in case.others]
    own = (case.reply.question, case.reply.first_text_s, case.reply.total_s)
    places = [at for at, one in enumerate(case.others) if one is case.reply]
    places = places or [at for at, one in enumerate(asked) if one == own]  # a copy that was broken on purpose
    return list(case.others[: places[-1]]) if places else []


def _for_the_judge(context: CheckContext) -> str:
    """Returns the question, or for a visit the end of the conversation that led to the reply."""
    *before, last = context.conversation
    if not before:
        return last.question
    lines = [*(f"Visitor: {one.question}\nBot: {one.text}" for one in before), f"Visitor: {last.question}"]
    return "\n".join(lines)[-_LONGEST_VISIT:]


def _broke_off(reply: Reply) -> bool:
    return reply.outcome in ("unfinished", "error") or (reply.outcome == "unreadable" and bool(reply.stalled_s))


def _without_a_model(request: ModelRequest) -> NoReturn:
    raise BrokenError("only a model could tell whether this is a refusal, and a load test runs none")
