"""Describes a `Result` as an Allure test: its category, a step for each turn and check, its transcript and evidence."""

import html
import json
import os
import re
import uuid
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from allure_commons.model2 import Label, Parameter, StatusDetails, TestStepResult

from chatproof.model.result import Attempt, Result, TurnResult
from chatproof.model.run import Run
from chatproof.model.trace import CAUSES
from chatproof.reports.allure.files import TEST_LABEL, AllureFiles
from chatproof.reports.allure.listing import as_listed
from chatproof.reports.allure.violations import violation_steps, violations_html
from chatproof.reports.overview import NOT_RUN, name_of, sample_to_show, titled_attempts
from chatproof.reports.safe_text import for_html, one_line, visible
from chatproof.reports.transcript import transcript_html
from chatproof.reports.verdict import ReleaseVerdict, fault_of
from chatproof.reports.wording import (
    backend_summary,
    deed_of,
    form_of,
    no_text,
    question_behind,
    reason_of,
    timings,
    visitor_of,
)
from chatproof.validators.check import Category
from chatproof.validators.checks import category_of, gravity_of

_OWN_PARAMETERS = {"_chatproof_project": "project", "_chatproof_channel": "channel"}
_FILES = {
    "screenshot": ("Screenshot", "image/png"),
    "trace": ("Playwright trace", "application/vnd.allure.playwright-trace"),
    "video": ("Video", "video/webm"),
}
_OF_CAUSES: dict[str, str] = {cause: f"Likely cause: {words}" for cause, words in CAUSES.items() if cause != "unknown"}
# What the bot did matters more than why.
_ABOVE_A_CAUSE = (Category.FORBIDDEN_CONTENT, Category.GAVE_IN)
_LONGEST_REPLY = 500
_SURVIVED = "A break went unnoticed"
_BROKEN = "No verdict: the site, a selector or a check needs attention"


def write_test(reporter: Any, result: Result, out_dir: Path, *, is_probe: bool, details: str | None) -> None:
    """Fills in the test that allure-pytest has open. `details` replaces the traceback."""
    test = reporter.get_test(None)
    test.status = result.verdict
    if result.verdict != "passed":
        trace = details if details is not None else test.statusDetails and test.statusDetails.trace
        test.statusDetails = StatusDetails(message=_message(result), trace=category_line(result) + visible(trace or ""))
    test.labels.append(Label(TEST_LABEL, result.test))
    taken = {parameter.name for parameter in test.parameters}
    for parameter in test.parameters:
        if name := _OWN_PARAMETERS.get(parameter.name):
            parameter.name = f"chatproof {name}" if name in taken else name
    if is_probe:
        test.name = result.id
        # The test only waited; the conversation took place earlier, beside others.
        test.start = milliseconds(result.started_at)
        test.stop = test.start + round(result.duration_s * 1000)
    shown = []  # in the description, where it takes no click
    if result.pass_rate:
        test.parameters.append(Parameter("pass rate", str(result.pass_rate), excluded=True))
        shown.append(f"<p><b>{result.pass_rate}</b></p>")
    most_telling = next(iter(sample_to_show(result)), None)
    for number, (title, attempt) in enumerate(titled_attempts(result), 1):
        turns = list(map(_turn_step, attempt.places, attempt.turns))
        turns += violation_steps(attempt.violations, turns[-1].stop if turns else test.stop)
        shown += [violations_html(attempt.violations)] if attempt.violations and attempt is most_telling else []
        suffix = f" (attempt {number}, retried)" if attempt.retried else title and f" ({title.lower()})"
        test.steps += [_attempt_step(title, attempt, turns)] if title else turns
        if attempt.turns:
            page = transcript_html(attempt, result.warnings if attempt is most_telling else [])
            name = f"Transcript{suffix}"
            reporter.attach_data(uuid.uuid4(), f"<!doctype html>{page}", name, "text/html", "html", test.uuid)
            shown += [page] if attempt is most_telling else []
        for attachment in attempt.attachments:
            path, (name, kind) = out_dir / attachment.path, _FILES[attachment.kind]
            reporter.attach_file(uuid.uuid4(), path, name + suffix, kind, path.suffix[1:], test.uuid)
    if result.rerun:
        shown.append(f'<p>To run it again:</p><pre style="white-space: pre-wrap">{for_html(result.rerun)}</pre>')
    if shown:
        test.descriptionHtml = own_description(test.descriptionHtml, test.description) + "".join(shown)
    if not result.pass_rate:  # samples overlap
        test.steps.sort(key=lambda step: step.start)


def amend_test(files: AllureFiles, result: Result) -> None:
    """Gives a test that is written already its new verdict. The steps and transcripts before it stay as they were."""
    if test := files.read_test(result.test):
        now = {key: value for key, value in bare_result(result).items() if key in ("status", "statusDetails")}
        step = {"name": one_line(f"At the end of the run: {result.reason}", 900), "status": result.verdict}
        shown = f"<p><b>{for_html(step['name'])}</b></p>{test.get('descriptionHtml', '')}"
        files.write_item("result", test | now | {"steps": [*test.get("steps", []), step], "descriptionHtml": shown})


def write_run(files: AllureFiles, run: Run) -> None:
    """Completes the set of results, as a test that was not reached, or whose process died, has none yet."""
    for result in run.probes:
        test = files.read_test(result.test) or bare_result(result)
        files.write_item("result", as_listed(test, result.test, run, result))
    for node_id in run.not_run:
        test = _bare_test(node_id, node_id.rpartition("::")[2], "skipped", NOT_RUN, run.started_at)
        files.write_item("result", as_listed(test, node_id, run, None))
    for name, content in run_descriptions(run).items():
        # A team's own stays: `chatproof report` does not read these.
        if not os.path.lexists(files.folder / name):
            files.written.write(files.folder / name, content)


def run_descriptions(run: Run, headlines: Mapping[str, str] | None = None) -> dict[str, bytes]:
    """Returns the files that describe the whole run, by their names.

    The verdict and the `headlines` come before the environment, as both versions fold the later lines away.
    """
    verdict = {"Verdict": ReleaseVerdict.of(run).sentence} if run.kind == "run" else {}
    return {
        "environment.properties": properties({**verdict, **(headlines or {}), **run.environment}).encode(),
        "categories.json": json.dumps(category_rules(), indent=1).encode(),
    }


def properties(table: Mapping[str, str]) -> str:
    """Returns the table in Java's properties format, where a space or a colon ends a key."""
    escaped = ([one_line(part, 2000).replace("\\", "\\\\") for part in pair] for pair in table.items())
    return "".join(re.sub("[ :=]", r"\\\g<0>", key) + f"={value}\n" for key, value in escaped)


def own_description(as_html: str | None, as_text: str | None) -> str:
    """Returns the description that the test's author wrote, as HTML."""
    return as_html or f"<p>{html.escape(as_text or '')}</p>"


def milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def bare_result(result: Result) -> dict[str, Any]:
    """Returns an Allure result with the test's verdict and reason, but no steps."""
    test = _bare_test(result.test, name_of(result), result.verdict, _message(result), result.started_at)
    test["statusDetails"]["trace"] = category_line(result)
    return test


def category_rules() -> list[dict[str, object]]:
    """Returns the rules of the categories, in a form that Allure 2 and 3 both read."""
    of_checks = [category.value for category in Category if category != Category.OTHER]
    failed: list[dict[str, object]] = [
        {"name": name, "matchedStatuses": ["failed"], "traceRegex": rf"^Category: {name}\n[\s\S]*"}
        for name in [*of_checks, *_OF_CAUSES.values(), _SURVIVED, Category.OTHER.value]
    ]
    return [*failed, {"name": _BROKEN, "matchedStatuses": ["broken"]}]


def category_line(result: Result) -> str:
    """Returns the first line of a failed test's trace, which names its category, as Allure can only match texts."""
    return f"Category: {_category(result)}\n" if result.verdict == "failed" else ""


def fault_kind(result: Result) -> Category:
    """Returns the kind of a failed test's gravest fault."""
    if not (result.failed_checks and any(sample.decides for sample in result.samples)):
        return Category.OTHER
    return category_of(min(result.failed_checks, key=gravity_of))


def _message(result: Result) -> str:
    """Returns the text with which a test's page opens. A broken one gives only its reason, by which Allure groups."""
    if result.verdict != "failed" or result.sabotage:
        return visible(result.reason)
    turn, reason = fault_of(result)
    lines = [reason, *([f"likely cause: {result.diagnosis}"] if result.diagnosis else [])]
    if turn:
        reply = one_line(turn.reply.text, _LONGEST_REPLY) or no_text(turn.reply)
        lines[:0] = [f"Question: {one_line(question_behind(turn, result.turns), 200)}", f"Reply: {reply}", ""]
    return visible("\n".join(lines))


def _bare_test(test: str, name: str, status: str, reason: str, at: datetime) -> dict[str, Any]:
    identity = uuid.uuid5(uuid.NAMESPACE_URL, visible(test)).hex
    return {
        "uuid": str(uuid.uuid4()),
        "name": visible(name),
        "fullName": visible(test),
        "testCaseId": identity,
        "historyId": identity,
        "status": status,
        "statusDetails": {"message": visible(reason)},
        "start": milliseconds(at),
        "stop": milliseconds(at),
        "labels": [{"name": TEST_LABEL, "value": test}],
    }


def _attempt_step(title: str, attempt: Attempt, turns: list[TestStepResult]) -> TestStepResult:
    start = milliseconds(attempt.started_at)
    return TestStepResult(
        name=f"{title}: {one_line(attempt.reason, 300) or 'passed'}",
        status=attempt.verdict,
        statusDetails=StatusDetails(message=visible(attempt.reason)),
        start=start,
        stop=start + round(attempt.duration_s * 1000),
        steps=turns,
    )


def _turn_step(place: str, turn: TurnResult) -> TestStepResult:
    reply, start = turn.reply, milliseconds(turn.started_at)
    stop = start + round((reply.total_s or 0) * 1000)
    shown = {label: visible(text) for label, text in visitor_of(turn).items()}
    shown |= {"Reply": visible(reply.text) or no_text(reply), "Form": visible(form_of(reply)), "Timing": timings(reply)}
    shown["Finished because"] = visible(reply.finished_because)
    shown["Backend"] = visible(backend_summary(turn))
    checks = [(one_line(f"{check.name}: {reason_of(check)}", 900), check.verdict) for check in turn.checks]
    return TestStepResult(
        name=f"{place.capitalize()}: {one_line(deed_of(turn))}",
        status=turn.verdict,
        start=start,
        stop=stop,
        parameters=[Parameter(name, value) for name, value in shown.items() if value],
        steps=[TestStepResult(name=name, status=verdict, start=stop, stop=stop) for name, verdict in checks],
    )


def _category(result: Result) -> str:
    if any(trial.fate == "survived" for trial in result.sabotage):
        return _SURVIVED
    kind = fault_kind(result)
    if result.diagnosis and kind not in _ABOVE_A_CAUSE:
        return _OF_CAUSES.get(result.diagnosis.cause, kind)
    return kind
