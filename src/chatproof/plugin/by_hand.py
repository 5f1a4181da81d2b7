"""What becomes of an attempt of a test written by hand: it is retried, is one sample of several, or is the last."""

from dataclasses import dataclass

from chatproof.model.result import Attempt, Result
from chatproof.plugin.state import Record
from chatproof.runner.dead_site import is_about_its_question
from chatproof.runner.retrying import may_hide_a_wrong_reply
from chatproof.runner.voting import vote

# How pytest begins the failure of a strict xfail that passed.
STRICT_XPASS = "[XPASS(strict)]"


@dataclass(frozen=True)
class Ending:
    """`result` has pytest's verdict on this attempt alone."""

    result: Result
    attempt: Attempt
    was_set_up: bool
    is_no_replys_fault: bool


def is_put_by(record: Record, ending: Ending) -> bool:
    """It is if the test runs again. After the last sample, the Result has the verdict of all."""
    return _is_retried(record, ending) or _has_more_samples(record, ending.result, ending.attempt)


def sampling_warnings(result: Result, repeat: int) -> list[str]:
    if repeat == 1 or result.pass_rate or result.verdict == "skipped":
        return []
    return ["it was sampled once, as --repeat leaves a test alone that has the mark `flaky` or runs under --reruns"]


def _is_retried(record: Record, ending: Ending) -> bool:
    result, attempt = ending.result, ending.attempt
    is_broken = result.verdict == "broken"
    seen = attempt.model_copy(update={"error": result.reason}) if is_broken else attempt
    may_retry = is_broken and ending.is_no_replys_fault and not may_hide_a_wrong_reply(attempt)
    may_retry &= not (record.has_an_effect and record.witness and record.witness.has_asked)
    if may_retry and record.retries and not (record.runner and record.runner.is_over):
        record.pause_before_retry_s = record.retries.pause_before_next(was_turned_away=record.was_turned_away)
    record.was_turned_away = False
    if record.pause_before_retry_s is not None:
        seen.retried, seen.error = True, None if attempt.verdict == "broken" else seen.error
        record.earlier.append(seen)
    elif record.runner and _tells_of_the_site(record, ending):
        record.runner.pulse.note([*record.earlier, seen])
    return seen.retried


def _tells_of_the_site(record: Record, ending: Ending) -> bool:
    """One test's faulty fixture or unwelcome question, however often it is sampled, does not show a dead site."""
    if record.scripted:  # its widget may not even open without the real backend
        return False
    if ending.attempt.turns:
        return not (record.samples_taken and is_about_its_question(ending.attempt))
    return not (ending.was_set_up or record.samples_taken)


def _has_more_samples(record: Record, result: Result, attempt: Attempt) -> bool:
    if result.verdict == "skipped" and all(map(_went_well, record.earlier)):
        _end_as_skipped(record, result, attempt)
        return False
    if not (record.samples_left or record.samples_taken):
        return False
    _give_pytests_verdict(result, attempt)
    if record.samples_left:
        record.earlier.append(attempt)
        return True
    voted = vote([*record.earlier, attempt])
    result.verdict, result.reason = voted.verdict, voted.reason
    return False


def _went_well(attempt: Attempt) -> bool:
    return attempt.retried or attempt.verdict == "passed" or (attempt.failure or "").startswith(STRICT_XPASS)


def _end_as_skipped(record: Record, result: Result, attempt: Attempt) -> None:
    """Every sample must pass, so one that fails as expected is the failure that xfail expects of the test."""
    record.samples_left = 0
    for earlier in record.earlier:
        earlier.failure = None
    if record.samples_taken and result.skip_code == "expected_to_fail":
        attempt.failure = result.reason
    elif record.samples_taken:
        attempt.error = result.reason


def _give_pytests_verdict(result: Result, attempt: Attempt) -> None:
    """The test may assert more than its checks do, or expect one of them to fail."""
    if result.verdict == "passed":
        for check in (check for turn in attempt.turns for check in turn.checks if check.verdict != "passed"):
            check.verdict, check.reason = "passed", f"{check.verdict}, as the test expects: {check.reason}"
    elif result.verdict != attempt.verdict:
        reason = result.reason or result.verdict
        attempt.failure, attempt.error = (reason, None) if result.verdict == "failed" else (None, reason)
