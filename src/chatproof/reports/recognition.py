"""Know chatproof's files by their content, in a folder that has no record of them."""

import base64
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from chatproof.model.result import Run
from chatproof.reports.allure_files import TEST_LABEL, attachment_holders, label_of, read_item
from chatproof.reports.allure_results import categories_json, milliseconds
from chatproof.reports.markdown import summary_markdown
from chatproof.reports.spreadsheet import results_csv
from chatproof.reports.written import EVIDENCE_NAME, RANDOM_NAME, is_plain_file

_JUNIT = re.compile(rb"<\?xml[^>]*>\s*<testsuites>\s*<testsuite name=\"chatproof\" tests=")
_ALLURE3_TITLE = re.compile(rb"<title>\s*chatproof\s*</title>")
_ALLURE2_ENVIRONMENT = re.compile(rb"widgets/environment\.json', ?'([A-Za-z0-9+/=]*)'")


def read_run(path: Path) -> Run | None:
    """None for anything else. Each key of a Run has a default, so that `{}` would do for one."""
    with suppress(OSError, ValidationError):
        run = Run.model_validate_json(path.read_bytes())
        if {"format", "started_at", "probes"} <= run.model_fields_set and run.started_at.tzinfo:
            return run
    return None


def recognise(out: Path, known: set[Path]) -> set[Path]:
    run = read_run(out / "results.json") if is_plain_file(out / "results.json") else None
    found = set(_allure_files(out / "allure-results", run, known))
    if _JUNIT.match(_content(out / "junit.xml")):
        found.add(out / "junit.xml")
    if run or found:
        if _content(path := out / "allure-results/categories.json").replace(b"\r", b"") == categories_json():
            found.add(path)
        if re.search(
            rb"(?m)^chatproof=.*\nPlaywright=", _content(path := out / "allure-results/environment.properties")
        ):
            found.add(path)
    if run:
        found |= {out / "results.json", *_evidence(out, run)}
        if _content(path := out / "summary.md") == summary_markdown(run).encode():
            found.add(path)
        if _content(path := out / "results.csv") == results_csv(run):
            found.add(path)
        if _is_our_report(_content(path := out / "allure-report/index.html")):
            found.add(path)
    return set(filter(is_plain_file, found))


def _allure_files(folder: Path, run: Run | None, known: set[Path]) -> Iterator[Path]:
    tests = {*(result.test for result in run.probes), *run.not_run} if run else set()
    own: set[str] = set()
    for kind in ("result", "container"):
        for path in folder.glob(f"*-{kind}.json"):
            if path in known or not RANDOM_NAME.fullmatch(path.name) or not (item := read_item(path)):
                continue
            with suppress(TypeError, KeyError, AttributeError):  # another tool's may have any shape
                if _is_our_test(item, run, tests) if kind == "result" else own.intersection(item["children"]):
                    own.add(item["uuid"])
                    names = [one["source"] for holder in attachment_holders(item) for one in holder["attachments"]]
                    yield path
                    yield from (folder / name for name in names if _is_attachment(name))


def _is_our_test(test: dict[str, Any], run: Run | None, tests: set[str]) -> bool:
    if name := label_of(test, TEST_LABEL):
        return name in tests or any(one["name"] == "Transcript" for one in test.get("attachments", []))
    if not run:
        return False
    # The test that was interrupted never got its label.
    is_of_the_run = 0 <= test["start"] - milliseconds(run.started_at) <= run.duration_s * 1000
    return is_of_the_run and any(name.endswith(f"::{test['name']}") for name in run.not_run)


def _is_attachment(name: str) -> bool:
    return bool(RANDOM_NAME.fullmatch(name)) and "-attachment." in name and Path(name).name == name


def _evidence(out: Path, run: Run) -> Iterator[Path]:
    for result in run.probes:
        for attachment in (one for attempt in result.attempts for one in attempt.attachments):
            path = Path(attachment.path)
            is_in_place = path.parts[:1] == ("test-results",) and os.pardir not in path.parts
            if is_in_place and EVIDENCE_NAME.fullmatch(path.name):
                yield out / path


def _is_our_report(page: bytes) -> bool:
    with suppress(ValueError):
        environment = _ALLURE2_ENVIRONMENT.search(page)
        return bool(_ALLURE3_TITLE.search(page) or (environment and b'"chatproof"' in base64.b64decode(environment[1])))
    return False


def _content(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes() if is_plain_file(path) else b""
    return b""
