"""Give a test its verdict, by the breaks that it did not notice."""

import re
from collections.abc import Sequence

from chatproof.model.result import Attempt, Result
from chatproof.model.sabotage import BREAKS, Score, Trial
from chatproof.reports.gate import bearing

NO_REPLY = "there is no reply to break"
_STOPPED = "not put on trial, as the run was stopped"
_FROM_THE_RECORD = " (from the record; --fresh asks again)"


def before_the_breaks(result: Result, recorded: Attempt | None) -> Result:
    """Returns the result of a test whose breaks are still to be tried. Until they are, it has not passed.

    `recorded` is its failure in an earlier run, if it was not run again for that reason.
    """
    if result.verdict == "skipped":
        return result.model_copy(update={"known_failure": None})
    cause, source = result.reason.partition("\n")[0], _FROM_THE_RECORD if recorded else ""
    reason = _STOPPED if result.verdict == "passed" else f"not put on trial, as it does not pass{source}: {cause}"
    untried = result.model_copy(update={"verdict": "broken", "reason": reason, "known_failure": None})
    if result.known_failure and bearing(result, "trivial") == "known":
        untried.verdict, untried.reason = "skipped", f"it is a known failure{source}: {result.known_failure.reason}"
        untried.known_failure, untried.rerun = result.known_failure, ""
    if result.verdict == "failed" and result.is_written_by_hand:
        # The next sabotage must be able to tell that it failed, and when.
        untried.started_at = recorded.started_at if recorded else result.started_at
        last = result.attempts[-1] if result.attempts else Attempt()
        untried.attempts = [*result.attempts[:-1], last.model_copy(update={"failure": result.reason})]
    return untried


def after_the_breaks(result: Result, trials: Sequence[Trial], accepted: Sequence[str]) -> Result:
    """Returns the test's result with its breaks. It fails if one survived that is not `accepted`."""
    for trial in trials:
        if trial.fate == "survived" and any(is_named(name, result.id, trial) for name in accepted):
            trial.fate = "accepted"
    survived, undecided = ([trial for trial in trials if trial.fate == fate] for fate in ("survived", "undecided"))
    if survived:
        verdict = "failed"
        lines = [f"survived: {BREAKS[one.name]} ({survivor_name(result.id, one)})" for one in survived]
    elif undecided:
        verdict, lines = "broken", [f"undecided: {one.reason}" for one in undecided]
    elif Score.of(trials).counted:
        verdict, lines = "passed", []
    else:
        verdict, lines = "skipped", [NO_REPLY]
    changes = {"verdict": verdict, "reason": "\n".join(dict.fromkeys(lines)), "sabotage": trials}
    return result.model_copy(update=changes | {"known_failure": None})  # that would excuse a survivor


def needlessly_accepted(accepted: Sequence[str], results: Sequence[Result]) -> list[str]:
    """Returns the accepted names whose breaks were tried and all caught, so that they can be removed."""
    trials = [(result.id, trial) for result in results for trial in result.sabotage]
    fates = {name: {trial.fate for test, trial in trials if is_named(name, test, trial)} for name in accepted}
    return [name for name in accepted if fates[name] - {"not_counted"} == {"caught"}]


def survivor_name(test: str, trial: Trial) -> str:
    """Returns ID:BREAK, without the browser or the channel that pytest adds to the name of a test."""
    test = re.sub(r"\[(chromium|firefox|webkit|signalr|http)\]$", "", test)
    return f"{test}:{trial.name}" + (f":{trial.turn}" if trial.turn > 1 else "")


def is_named(accepted: str, test: str, trial: Trial) -> bool:
    """Tells whether an accepted survivor names this break.

    A star stands for any text. A name without a turn is that of the first, unless it has a star.
    """
    pattern = ".*".join(map(re.escape, accepted.removesuffix(":1").split("*")))
    any_turn = r"(:\d+)?" if "*" in accepted and not re.search(r":\d+$", accepted) else ""
    return re.fullmatch(pattern + any_turn, survivor_name(test, trial)) is not None
