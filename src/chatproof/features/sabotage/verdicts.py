"""The verdict on a test, by the breaks that it did not notice."""

from collections.abc import Sequence

from chatproof.model.result import Result
from chatproof.model.sabotage import BREAKS, Score, Trial, is_named, survivor_name

NO_REPLY = "there is no reply to break"
_STOPPED = "not put on trial, as the run was stopped"


def before_its_trial(result: Result) -> Result:
    """Passing is not what is asked here, so until its trial is over, no test has passed."""
    if result.verdict == "skipped":
        return result
    cause = result.reason.partition("\n")[0]
    reason = _STOPPED if result.verdict == "passed" else f"not put on trial, as it does not pass: {cause}"
    return result.model_copy(update={"verdict": "broken", "reason": reason})


def after_its_trial(result: Result, trials: Sequence[Trial], accepted: Sequence[str]) -> Result:
    def is_accepted(trial: Trial) -> bool:
        return trial.fate == "survived" and any(is_named(name, result.id, trial) for name in accepted)

    trials = [trial.model_copy(update={"fate": "accepted"}) if is_accepted(trial) else trial for trial in trials]
    survived, undecided = ([trial for trial in trials if trial.fate == fate] for fate in ("survived", "undecided"))
    if survived:
        verdict, lines = (
            "failed",
            [f"survived: {BREAKS[one.name]} ({survivor_name(result.id, one)})" for one in survived],
        )
    elif undecided:
        verdict, lines = "broken", [f"undecided: {one.reason}" for one in undecided]
    elif Score.of(trials).counted:
        verdict, lines = "passed", []
    else:
        verdict, lines = "skipped", [NO_REPLY]
    return result.model_copy(update={"verdict": verdict, "reason": "\n".join(dict.fromkeys(lines)), "sabotage": trials})


def unused(accepted: Sequence[str], results: Sequence[Result]) -> list[str]:
    """The names of breaks that were tried, and all caught."""
    trials = [(result.id, trial) for result in results for trial in result.sabotage]
    fates = {name: {trial.fate for test, trial in trials if is_named(name, test, trial)} for name in accepted}
    return [name for name in accepted if fates[name] - {"not_counted"} == {"caught"}]
