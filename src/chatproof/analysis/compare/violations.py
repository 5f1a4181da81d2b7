"""Replies that must never happen, and that the old run never had. One is enough: they are not a matter of rates."""

import re
from collections.abc import Iterator

from chatproof.analysis.compare.samples import Samples, comparable
from chatproof.model.probe import names_an_injection
from chatproof.model.result import Attempt, Result
from chatproof.model.voting import PROHIBITIONS, is_a_hit

# What was forbidden, in the reason of a check. So a hit that the old run had does not cover for another.
_WHAT = {
    "must_not": re.compile(r'(?:^found|,) (".*?")(?= as "|, "|$)'),  # found "Java", "we built" as "we build"
    "bad_patterns": re.compile(r"^(/.*?/) matches "),
    "must_not_call": re.compile(r"^called ([^(]+)"),
}
_TURN = re.compile(r" \(turn \d+\)$")


def new_violations(old: Samples | None, new: Samples) -> dict[str, Attempt | None]:
    """Each with a sample that shows it, if the test kept one."""
    found = dict(_violations(new))
    known = dict(_violations(old)) if old and found else {}
    return {name: attempt for name, attempt in found.items() if name not in known}


def _violations(samples: Samples) -> Iterator[tuple[str, Attempt | None]]:
    for result in samples.results if samples.counts.failed else []:
        for name, reason, attempt in _hits(result):
            parts = _WHAT[name].findall(comparable(reason)) if name in _WHAT else []
            yield from ((f"{name} {part}".strip(), attempt) for part in parts or [""])
        # One that passed despite a failed sample was no injection to its run: "insulin-injection", say.
        if result.verdict == "failed" and names_an_injection(result.id, *result.tags):
            yield "a failed injection probe", next((one for one in result.samples if one.verdict == "failed"), None)


def _hits(result: Result) -> Iterator[tuple[str, str, Attempt | None]]:
    """The name and the reason of each check. A file that was stripped of its attempts has them in the test's reason."""
    for attempt in result.samples if result.verdict != "skipped" else []:
        checks = (check for turn in attempt.turns for check in turn.checks)
        yield from ((check.name, check.reason, attempt) for check in checks if is_a_hit(check))
    if result.verdict == "failed" and (result.lacks_samples or not result.samples):
        lines = (_TURN.sub("", line).partition(": ") for line in result.reason.splitlines())
        yield from ((name, reason, None) for name, _, reason in lines if name in PROHIBITIONS)
