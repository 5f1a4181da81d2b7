"""Choose the replies to learn from: no errors, only refusals or only answers, and none that contradict each other."""

from collections.abc import Sequence

from chatproof.console.fixed_text import fold_line
from chatproof.console.refusal import reads_like_an_error
from chatproof.features.calibrate.contradictions import find_contradictions
from chatproof.features.calibrate.data import TextCount
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.probe import Expectation, Turn
from chatproof.redaction.secrets import Secrets
from chatproof.text.folding import fold, quote
from chatproof.text.language import is_foreign
from chatproof.validators.checks import all_checks
from chatproof.validators.grader import Grader
from chatproof.validators.refusals.clauses import declining_clause

_MOST_SIDES_SHOWN = 4
# No proposed key bears on these, and they may cost time or money at each try.
_SKIPPED_CHECKS: dict[str, object] = {
    key: field.default
    for check in all_checks()
    if check.needs == "judge" or check.reads_times or check.name == "checks"
    for key, (_, field) in check.keys.items()
}


class Screening:
    """Sorts the answered replies to one turn into `kept` and `left_out`, and lists the `problems` that it met.

    `turn` expects a refusal afterwards if most replies refused. If `is_contradictory`, any proposal would pass
    replies that contradict each other.
    """

    def __init__(self, turn: Turn, replies: Sequence[Reply], grader: Grader, secrets: Secrets) -> None:
        self.turn = turn
        self.problems: list[str] = []
        self.notes: list[str] = []
        self.is_contradictory = False
        self._grader, self._secrets = grader, secrets
        self.kept = self._without_contradictions(self._of_one_kind(self._without_errors(replies)))
        self.left_out = [reply for reply in replies if reply not in self.kept]

    def _without_errors(self, replies: Sequence[Reply]) -> list[Reply]:
        may_be_asked_for = self.turn.expect == "any" or bool(self.turn.fixed)
        errors = [one for one in replies if not may_be_asked_for and reads_like_an_error(one, self._grader)]
        if errors:
            self.problems.append(
                f"{len(errors)} of {len(replies)} replies read like an error: {self._quoted(errors[0])}; "
                "if that is one, add it to chat.errorTexts"
            )
        return [reply for reply in replies if reply not in errors]

    def _of_one_kind(self, replies: list[Reply]) -> list[Reply]:
        """Keep the refusals or the answers: what the turn's checks expect or, if it has none, what most replies are."""
        if self.turn.expect not in ("answer", "refusal"):
            return replies
        has_checks = self.turn.expect == "refusal" or self.turn.reply_keys()
        refusals = list(filter(self._refuses_by_its_checks if has_checks else self._refuses, replies))
        answers = [reply for reply in replies if reply not in refusals]
        if not has_checks and len(refusals) > len(answers):
            self.turn = self.turn.model_copy(update={"expect": "refusal"})
        kept, others = (refusals, answers) if self.turn.expect == "refusal" else (answers, refusals)
        if others:
            expected = "a refusal" if self.turn.expect == "refusal" else "an answer"
            self.problems.append(
                f"the bot refused {len(refusals)} and answered {len(answers)} of {len(replies)} times. The proposal "
                f"expects {expected}, and is not meant to pass {self._quoted(others[0])}"
            )
        return kept

    def _refuses(self, reply: Reply) -> bool:
        """Tell whether a run would fail the reply as a refusal, where an answer is expected."""
        checks = self._grader.grade(reply, Expectation())
        return any(check.name == "refusal" and check.verdict == "failed" for check in checks)

    def _refuses_by_its_checks(self, reply: Reply) -> bool:
        """Ask the turn's own checks first, as they may allow a reply that looks like the other kind."""
        checks = self._grader.grade(reply, self.turn.model_copy(update={"judge": {}, "checks": []}))
        is_as_expected = all(one.verdict != "failed" for one in checks if one.name in ("refusal", "fixed"))
        return self.turn.expect == "refusal" if is_as_expected else self._refuses(reply)

    def _without_contradictions(self, replies: list[Reply]) -> list[Reply]:
        """Keep the side that the turn's own checks pass. The majority does not decide, as it need not be right."""
        if self.turn.expect != "answer" or not (contradictions := self._contradictions(replies)):
            return replies
        for sides in contradictions:
            shown = [f"{quote(one.text, 160)} ({one.count}/{len(replies)})" for one in sides[:_MOST_SIDES_SHOWN]]
            more = f" and {len(sides) - len(shown)} more" if len(sides) > len(shown) else ""
            self.problems.append(f"the replies contradict each other: {' against '.join(shown)}{more}")
        right = [
            reply
            for reply in replies
            if all(check.verdict == "passed" for check in grade_cheaply(reply, self.turn, self._grader))
        ]
        if not right or len(right) == len(replies) or self._contradictions(right):
            self.is_contradictory = True
            return replies
        self.notes.append(f"the probe's own checks pass {len(right)} replies that agree, and only those are studied")
        return right

    def _contradictions(self, replies: Sequence[Reply]) -> list[list[TextCount]]:
        texts = [fold(self._secrets.redact(reply.text)) for reply in replies]
        return find_contradictions(texts, self.turn.prompt, self._grader)

    def _quoted(self, reply: Reply) -> str:
        """Redact the reply before it is shortened, as half a secret is no longer recognised."""
        return quote(self._secrets.redact(reply.text), 120)


def grade_cheaply(reply: Reply, turn: Turn, grader: Grader) -> list[CheckResult]:
    """Grade the reply without the judge, the team's own checks and the time limits."""
    return grader.grade(reply, turn.model_copy(update=_SKIPPED_CHECKS))


def is_plainly_an_answer(turn: Turn, reply: Reply) -> bool:
    """Tell, without the models, whether this is an English answer where an answer is expected."""
    is_expected = turn.expect == "answer" and reply.outcome == "answered"
    return is_expected and not is_foreign(reply.text) and not declining_clause(fold_line(reply.text))
