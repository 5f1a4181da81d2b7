"""checks: a team's own functions, each from a Reply to a CheckResult or a bool."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer

from chatproof.errors import describe_crash, first_line
from chatproof.model.fields import Holds, as_list, import_name, imported
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.validators.check import Check, CheckContext

OwnFunction = Annotated[Callable[[Reply], CheckResult | bool], BeforeValidator(imported), PlainSerializer(import_name)]


class OwnChecks(Check):
    """Gives a result for each function, under that function's name."""

    checks: Annotated[list[OwnFunction], BeforeValidator(as_list), Holds.NAMES] = Field(
        [], description='Functions of your own, as "module:function", that take the reply and return whether it passes.'
    )
    is_positive = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        return (run_own_check(function, context.reply) for function in self.checks)


def run_own_check(check: OwnFunction, reply: Reply) -> CheckResult:
    """Calls the function. An assertion that fails is a failure, and any other exception gives no verdict."""
    name = getattr(check, "__name__", type(check).__name__)
    named = partial(CheckResult, name=name)
    try:
        result: object = check(reply)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, AssertionError) or type(error).__name__ == "Failed":  # from pytest.fail()
            return named(verdict="failed", code="assertion", reason=first_line(error) or describe_crash(error))
        return named(verdict="broken", code="crashed", reason=describe_crash(error))
    if isinstance(result, CheckResult):
        return result.model_copy(update={"name": result.name or name, "code": result.code or "returned"})
    if isinstance(result, bool):
        return named(verdict="passed" if result else "failed", code="returned", reason=f"returned {result}")
    # A message or a list of faults is truthy, and would pass.
    reason = f"returned {type(result).__name__}; return True, False or a CheckResult"
    return named(verdict="broken", code="unclear", reason=reason)
