"""Grade by the checks that need no model and no judge."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from chatproof.errors import BrokenError
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.probe import BACKSTAGE_KEYS, Expectation
from chatproof.validators.grader import Grader
from chatproof.validators.meaning.local_models import LocalModels
from chatproof.validators.meaning.steps import Answer, Request, Steps, side_by_side
from chatproof.validators.reply_texts import ReplyTexts

NOT_RULES = (
    *("expected_answer", "min_similarity", "allow_additions", "never_claims", "source", "source_file", "judge"),
    *("real_answer", *BACKSTAGE_KEYS),
)


class RuleGrader(Grader):
    """Leaves out the checks in NOT_RULES, and tells a refusal by its words alone."""

    def __init__(self, chat: Chat, root: Path) -> None:
        super().__init__(chat.model_copy(update={"judge": None}), root)
        self.models, self._read_roles = _NoModels(chat.models, root), None

    def grade(
        self, reply: Reply, expectation: Expectation, follow_up: Reply | None = None, others: Sequence[Reply] = ()
    ) -> list[CheckResult]:
        # The other keys stay, as they tell the refusal check what the probe allows.
        return super().grade(reply, expectation.model_copy(update={"judge": {}}), follow_up, others)

    def _check_meaning(
        self, reply: Reply, expectation: Expectation, texts: ReplyTexts, terms: list[list[str]]
    ) -> Steps[list[Any]]:
        return side_by_side([])


class _NoModels(LocalModels):
    def _answer(self, request: Request) -> Answer:
        raise BrokenError("only a model could tell whether this is a refusal, and a load test runs none")
