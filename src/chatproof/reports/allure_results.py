"""Write a Result into the Allure test that allure-pytest has open for it."""

import html
import json
import uuid
from datetime import datetime
from pathlib import Path
from typing import Any

from allure_commons.model2 import Label, Parameter, StatusDetails, TestStepResult

from chatproof.model.result import CheckResult, Result, Run, TurnResult
from chatproof.reports.safe_text import one_line, visible
from chatproof.reports.transcript import transcript_html
from chatproof.reports.turns import no_text, question_of, reason_of, timings

# Ties an Allure result to the same test in earlier runs.
TEST_LABEL = "nodeid"
_KINDS_OF_FAILURE = {
    "Missing or unfinished reply": "outcome: (no reply|the reply is|the widget reported)",
    "Input wrongly sent or held back": "outcome: the widget (sent|did not send)",
    "Forbidden content": "(must_not|bad_patterns|link_hosts): ",
    "Invented claim": "(source|never_claims): ",
    "Wrong or missing refusal": "refusal: ",
    "Wrong answer": "(fixed|must_have|patterns|expected_answer|cites|json_schema|judge): ",
    "Too slow or too long": "max_[a-z_]+: ",
}
# The first that fits the start of a test's message: (name, status, pattern).
CATEGORIES = [
    *((name, "failed", start) for name, start in _KINDS_OF_FAILURE.items()),
    ("Other failed checks", "failed", f"(?!{'|'.join(_KINDS_OF_FAILURE.values())})"),
    ("No verdict: the site, a selector or a check needs attention", "broken", ""),
]
_FILES = {
    "screenshot": ("Screenshot", "image/png"),
    "trace": ("Playwright trace", "application/vnd.allure.playwright-trace"),
    "video": ("Video", "video/webm"),
}


def write_test(reporter: Any, result: Result, out_dir: Path, *, is_probe: bool, details: str | None) -> None:
    """`details` replaces the traceback."""
    test = reporter.get_test(None)
    test.status = result.verdict
    if result.verdict != "passed":
        trace = details if details is not None else test.statusDetails and test.statusDetails.trace
        test.statusDetails = StatusDetails(message=visible(result.reason), trace=visible(trace or ""))
    test.labels.append(Label(TEST_LABEL, result.test))
    if is_probe:
        test.name = result.id
        # The test only waited; the conversation took place earlier, beside others.
        test.start = milliseconds(result.started_at)
        test.stop = test.start + round(result.duration_s * 1000)
    for attempt in result.attempts:
        test.steps += [_turn_step(number, turn) for number, turn in enumerate(attempt.turns, 1)]
        if attempt.turns:
            page = transcript_html(attempt, result.warnings)
            reporter.attach_data(uuid.uuid4(), f"<!doctype html>{page}", "Transcript", "text/html", "html", test.uuid)
            # Also where it shows without a click.
            test.descriptionHtml = (test.descriptionHtml or f"<p>{html.escape(test.description or '')}</p>") + page
        for attachment in attempt.attachments:
            path = out_dir / attachment.path
            reporter.attach_file(uuid.uuid4(), path, *_FILES[attachment.kind], path.suffix[1:], test.uuid)
    test.steps.sort(key=lambda step: step.start)


def write_run(folder: Path, run: Run) -> None:
    properties = [f"{key}={value}\n".replace("\\", "\\\\") for key, value in run.environment.items()]
    (folder / "environment.properties").write_text("".join(properties), encoding="utf-8")
    categories = [
        {"name": name, "matchedStatuses": [status], "messageRegex": f"{start}.*"} for name, status, start in CATEGORIES
    ]
    (folder / "categories.json").write_text(json.dumps(categories, indent=1), encoding="utf-8")
    for path in folder.glob("*-container.json"):
        if _is_routine(json.loads(path.read_text(encoding="utf-8"))):
            path.unlink()


def milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def _is_routine(container: dict[str, Any]) -> bool:
    """A fixture with nothing to show. Twenty of them would stand between a reviewer and the conversation."""
    fixtures = container.get("befores", []) + container.get("afters", [])
    return not any(fixture.get("steps") or fixture.get("attachments") for fixture in fixtures)


def _turn_step(number: int, turn: TurnResult) -> TestStepResult:
    reply, start = turn.reply, milliseconds(turn.started_at)
    stop = start + round((reply.total_s or 0) * 1000)
    shown = {"Reply": visible(reply.text) or no_text(reply), "Timing": timings(reply)}
    shown["Finished because"] = visible(reply.finished_because)
    return TestStepResult(
        name=f"Turn {number}: {one_line(question_of(reply))}",
        status=turn.verdict,
        start=start,
        stop=stop,
        parameters=[Parameter(name, value) for name, value in shown.items() if value],
        steps=[_check_step(check, stop) for check in turn.checks],
    )


def _check_step(check: CheckResult, at: int) -> TestStepResult:
    return TestStepResult(
        name=one_line(f"{check.name}: {reason_of(check)}", 900), status=check.verdict, start=at, stop=at
    )
