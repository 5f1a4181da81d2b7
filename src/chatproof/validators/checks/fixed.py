"""fixed: text that must be in the reply to the letter."""

from collections.abc import Iterator

from pydantic import Field

from chatproof.model.fields import Text
from chatproof.model.result import CheckResult
from chatproof.validators.check import Category, Check, CheckContext


class FixedText(Check):
    """Passes if the reply has the text. A near miss fails, and shows what differs."""

    fixed: Text | None = Field(None, description="Text that must appear in the reply to the letter, case included.")
    category = Category.WRONG_ANSWER
    is_positive = describes_reply = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        from chatproof.validators.literal import check_literal

        if self.fixed:
            yield check_literal(context.texts.whole, self.fixed, self.name)
