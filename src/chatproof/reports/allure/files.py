"""Reads and writes the JSON files of a set of Allure results."""

import json
import re
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from allure_commons import hookimpl
from attr import asdict

from chatproof.model.run import Run
from chatproof.reports.wording import counted
from chatproof.reports.written_files import WrittenFiles, is_plain_file

# Ties an Allure result to its Result, and to the same test in earlier runs.
TEST_LABEL = "nodeid"
ITEM_NAME = re.compile(r".+-(?P<kind>result|container|globals)\.json")
ATTACHMENT_NAME = re.compile(r".+-attachment\..+")


class AllureFiles:
    """Takes the place of allure-pytest's logger, so that each file is on record and each test has one result."""

    def __init__(self, folder: Path, written: WrittenFiles, run_name: str) -> None:
        self.folder = folder
        self.written = written
        self.is_in_a_suites_test = False
        self._run_name = run_name

    def read_test(self, test: str) -> dict[str, Any] | None:
        return read_item(self._result_path(test))

    def write_item(self, kind: str, item: dict[str, Any]) -> None:
        """Writes a "result", a "container" or "globals". A test's result replaces its earlier one."""
        test = label_of(item, TEST_LABEL) if kind == "result" else None
        path = self._result_path(test) if test else self.folder / f"{uuid.uuid4()}-{kind}.json"
        self.written.add(path, json.dumps(item).encode())

    @hookimpl
    def report_result(self, result: Any) -> None:
        item = _as_data(result)
        # One without its label was interrupted, and still has the status of its set-up: passed.
        if label_of(item, TEST_LABEL) or not self.is_in_a_suites_test:
            self.write_item("result", item)

    @hookimpl
    def report_container(self, container: Any) -> None:
        # Twenty fixtures with nothing to show would stand between a reviewer and the conversation.
        if any(fixture.steps or fixture.attachments for fixture in (*container.befores, *container.afters)):
            self.write_item("container", _as_data(container))

    @hookimpl
    def report_globals(self, globals_item: Any) -> None:
        self.write_item("globals", _as_data(globals_item))

    def _result_path(self, test: str) -> Path:
        """Returns a path that is the same in every process of a run, so that a test has one result."""
        name = json.dumps([self._run_name, test])
        return self.folder / f"{uuid.uuid5(uuid.NAMESPACE_URL, name)}-result.json"


def allure_files_of(out: Path, run: Run) -> set[Path]:
    """Returns the Allure files of the run in this output folder, which are not to be removed.

    A copy of the folder may lack the record of what chatproof wrote. Then a result is known by its test.
    """
    own = WrittenFiles(out).files()
    if out / "results.json" not in own:
        tests = {*(result.test for result in run.probes), *run.not_run}
        for path in out.glob("allure-results/*-result.json"):
            with suppress(TypeError, KeyError, AttributeError):  # another tool's may have any shape
                if label_of(test := read_item(path) or {}, TEST_LABEL) in tests:
                    names = [one["source"] for part in attachment_holders(test) for one in part["attachments"]]
                    own.update(filter(is_plain_file, [path, *(path.parent / Path(name).name for name in names)]))
    return {path for path in own if ITEM_NAME.fullmatch(path.name) or ATTACHMENT_NAME.fullmatch(path.name)}


def foreign_results(folder: Path, own: set[Path]) -> str | None:
    """Returns a warning if the folder holds results that are not among `own`."""
    if not (count := sum(path not in own for path in folder.glob("*-result.json"))):
        return None
    return (
        f"{folder} holds {counted(count, 'Allure result')} that this run did not write. "
        "`chatproof report` leaves them out; another tool that reads the folder would not."
    )


def read_item(path: Path) -> dict[str, Any] | None:
    """Returns the JSON object in the file, or None if it has none."""
    with suppress(OSError, ValueError, RecursionError):
        if is_plain_file(path) and isinstance(item := json.loads(path.read_bytes()), dict):
            return item
    return None


def label_of(test: dict[str, Any], name: str) -> str | None:
    return next((label.get("value") for label in test.get("labels", []) if label["name"] == name), None)


def attachment_holders(item: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yields the item, its steps and its fixtures, where they have attachments."""
    if "attachments" in item:
        yield item
    for key in ("steps", "befores", "afters"):
        for part in item.get(key, []):
            yield from attachment_holders(part)


def _as_data(item: Any) -> dict[str, Any]:
    return asdict(item, filter=lambda _, value: bool(value) or value is False)
