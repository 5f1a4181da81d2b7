"""judge: yes/no criteria that a language model decides."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field

from chatproof.model.fields import Holds, Text, as_list
from chatproof.validators.check import Category, Check, CheckContext, JudgeRequest


def _by_name(value: object) -> object:
    """Takes a criterion that has no name as its own name."""
    if isinstance(value, dict):
        return value
    criteria = as_list(value)
    if not all(isinstance(one, str) and one.strip() for one in criteria):
        raise ValueError('must be a yes/no question, a list of them, or {"name": "question"}')
    if any(str(one).strip().casefold() in ("yes", "no", "true", "false", "x") for one in criteria):
        raise ValueError("is no switch; write the yes/no question that the judge must answer about the reply")
    return {criterion: criterion for criterion in criteria}


_Criteria = Annotated[dict[Text, Text], BeforeValidator(_by_name, json_schema_input_type=list[str] | dict[str, str])]


class JudgeCheck(Check):
    """Gives a result for each criterion. The judge also gets the probe's expected answer and source."""

    judge: Annotated[_Criteria, Holds.SENTENCES] = Field(
        {}, description="Yes/no questions about the reply, to each of which a language model must answer yes."
    )
    category = Category.WRONG_ANSWER
    needs = "judge"
    is_positive = reviewable = True

    def grade(self, context: CheckContext) -> Iterator[JudgeRequest]:
        from chatproof.validators.meaning.document import excerpt
        from chatproof.validators.meaning.verdicts import source_text

        expectation, text = context.expectation, context.texts.told
        parts = {
            "Expected answer": expectation.expected_answer,
            "Source": excerpt(source_text(expectation), context.reply.question, text),
        }
        reference = "\n\n".join(f"{label}:\n{part}" for label, part in parts.items() if part)
        yield JudgeRequest(self.judge, text, reference or None)
