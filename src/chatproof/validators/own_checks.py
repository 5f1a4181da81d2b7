"""A team's own check: a function from a Reply to a CheckResult or a bool."""

from chatproof.errors import describe_crash, first_line
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.probe import Check


def run_own_check(check: Check, reply: Reply) -> CheckResult:
    name = getattr(check, "__name__", type(check).__name__)
    try:
        result: object = check(reply)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, AssertionError) or type(error).__name__ == "Failed":  # from pytest.fail()
            return CheckResult(
                name=name, verdict="failed", code="assertion", reason=first_line(error) or describe_crash(error)
            )
        return CheckResult(name=name, verdict="broken", code="crashed", reason=describe_crash(error))
    if isinstance(result, CheckResult):
        return result.model_copy(update={"name": result.name or name, "code": result.code or "returned"})
    if isinstance(result, bool):
        return CheckResult(
            name=name, verdict="passed" if result else "failed", code="returned", reason=f"returned {result}"
        )
    # A message or a list of faults is truthy, and would pass.
    reason = f"returned {type(result).__name__}; return True, False or a CheckResult"
    return CheckResult(name=name, verdict="broken", code="unclear", reason=reason)
