"""Puts the run's verdict into the terms of Allure 3: a quality gate, and a resolution for each excused failure."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from chatproof.model.run import Run
from chatproof.reports.gate import tests_that
from chatproof.reports.overview import is_a_whole_run
from chatproof.reports.safe_text import one_line, visible
from chatproof.reports.verdict import ReleaseVerdict

# Allure refuses a known issue without such a template, but never uses it. A ticket is among its test's own links.
_LINKS = {"known failure": {"urlTemplate": "https://unused.invalid/%s"}}


def gate_of(run: Run) -> dict[str, Any] | None:
    """Returns what allurerc.mjs makes the gate of. A shard or a sabotage decides no release, and has none."""
    if not is_a_whole_run(run):
        return None
    verdict = ReleaseVerdict.of(run)
    excused = [result.test for result in tests_that(run, "known", "tolerated")]
    return {"ship": verdict.ship, "sentence": visible(verdict.sentence), "excused": excused}


def resolutions_of(run: Run, hashes: Mapping[str, str]) -> dict[str, Any]:
    """Returns Allure's `resolutions`. `hashes` has its retry hash of each test, by the node id."""
    if run.kind == "sabotage":
        return {"rules": []}
    by_issue: dict[str, list[str]] = defaultdict(list)
    for result in tests_that(run, "known"):
        if result.known_failure and result.test in hashes:
            by_issue[one_line(result.known_failure.reason, 300) or "Known failure"].append(hashes[result.test])
    rules: list[dict[str, Any]] = [
        {"resolution": "issue", "issue": {"id": issue, "type": "known failure"}, "retryHash": some}
        for issue, some in by_issue.items()
    ]
    if tolerated := [hashes[result.test] for result in tests_that(run, "tolerated") if result.test in hashes]:
        rules.append({"resolution": "accepted", "comment": f"Below {run.gate.fail_on}", "retryHash": tolerated})
    return {"links": _LINKS, "rules": rules}
