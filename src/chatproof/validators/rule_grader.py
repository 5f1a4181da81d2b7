"""Grades by the checks that need no model and no judge."""

from pathlib import Path

from chatproof.model.settings import Chat
from chatproof.validators.checks import all_checks
from chatproof.validators.grader import Grader

NOT_RULES = tuple(key for check in all_checks() if check.needs != "nothing" for key in check.keys)


class RuleGrader(Grader):
    """The same as `Grader(chat, root, rules_only=True)`."""

    def __init__(self, chat: Chat, root: Path) -> None:
        super().__init__(chat, root, rules_only=True)
