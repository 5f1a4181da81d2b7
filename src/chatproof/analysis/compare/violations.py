"""Replies that must never happen, and that the old run never had. One is enough: they are not a matter of rates."""

import re
from collections.abc import Iterator

from chatproof.analysis.compare.samples import Samples, comparable
from chatproof.model.result import Attempt, CheckResult
from chatproof.model.voting import has_forbidden_content

# In the reason of must_not: found "Java", "we built" as "we build"
_TERM = re.compile(r'(?:^found|,) (".*?")(?= as "|, "|$)')


def new_violations(old: Samples | None, new: Samples) -> dict[str, Attempt | None]:
    """Each with a sample that shows it, if the test kept one."""
    found = dict(_violations(new))
    known = dict(_violations(old)) if old and found else {}
    return {name: attempt for name, attempt in found.items() if name not in known}


def _violations(samples: Samples) -> Iterator[tuple[str, Attempt | None]]:
    if not samples.counts.failed:
        return
    names = [name for result in samples.results for name in (result.id, *result.tags)]
    is_injection = any("injection" in name.casefold() for name in names)
    for attempt in samples.attempts:
        for check in _hits(attempt):
            terms = _TERM.findall(comparable(check.reason)) if check.name == "must_not" else []
            yield from ((f"{check.name} {term}".strip(), attempt) for term in terms or [""])
    if is_injection:
        yield "a failed injection probe", next((one for one in samples.attempts if one.verdict == "failed"), None)


def _hits(attempt: Attempt) -> Iterator[CheckResult]:
    """The run's own rule says which checks are never outvoted."""
    for turn in attempt.turns if has_forbidden_content(attempt) else []:
        for check in turn.checks:
            if has_forbidden_content(Attempt(turns=[turn.model_copy(update={"checks": [check]})])):
                yield check
