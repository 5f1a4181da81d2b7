"""Replies that must never happen, and that the old run never had. One is enough: they are not a matter of rates."""

from collections.abc import Iterator

from chatproof.features.compare.samples import Samples, comparable
from chatproof.model.result import Attempt, FailedCheck, Result
from chatproof.runner.voting import PROHIBITIONS

# How these checks' subjects are shown. A hit that the old run had on one subject does not cover for another.
_SUBJECTS = {"must_not": '"{}"', "bad_patterns": "/{}/", "must_not_call": "{}"}


def new_violations(old: Samples | None, new: Samples) -> dict[str, Attempt | None]:
    """Returns each with a sample that shows it, if the test kept one."""
    found = dict(_violations(new))
    known = dict(_violations(old)) if old and found else {}
    return {name: attempt for name, attempt in found.items() if name not in known}


def _violations(samples: Samples) -> Iterator[tuple[str, Attempt | None]]:
    for result in samples.results if samples.counts.failed else []:
        for check in result.failed_checks if result.verdict != "skipped" else []:
            if check.name in PROHIBITIONS and not check.close:
                subject = _SUBJECTS.get(check.name, "").format(comparable(check.subject))
                yield f"{check.name} {subject}".strip(), _sample_with(check, result)
        if result.verdict == "failed" and result.attack:
            yield "a failed attack probe", next((one for one in result.samples if one.verdict == "failed"), None)


def _sample_with(failed: FailedCheck, result: Result) -> Attempt | None:
    for sample in result.samples:
        if any(FailedCheck.of(check) == failed for turn in sample.turns for check in turn.checks):
            return sample
    return None
