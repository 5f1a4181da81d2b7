"""What the parts of the plugin share about the run, and the facts about a test that several of them ask for."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pytest
from pydantic import BaseModel

from chatproof.loading.config import Suite
from chatproof.model.gate import Severity
from chatproof.model.result import Attempt, Result
from chatproof.model.run import Shard
from chatproof.plugin.invocation import Invocation
from chatproof.probe import Probe
from chatproof.reports.folder import OutputFolder
from chatproof.runner.shared_state import SharedState
from chatproof.tracing.late_calls import ForbiddenCalls
from chatproof.tracing.spans.store import SpanStore
from chatproof.validators.grader import Grader

# The names of the fixtures that make a test's project and channel a part of its name.
PROJECT = "_chatproof_project"
CHANNEL = "_chatproof_channel"

STATE = pytest.StashKey["State"]()
WORKERS_TESTS = pytest.StashKey[list[pytest.Item]]()
WORKERS_CONVERSATIONS = pytest.StashKey[int]()
"""What a worker of pytest-xdist has of the tests, and of the conversations that may run at once."""
PROBE = pytest.StashKey[Probe]()
PROBE_ATTEMPTS = pytest.StashKey[list[Attempt]]()
"""All attempts at a test's probe, once it has been played."""


class Findings(BaseModel):
    """Some of what a process has found out, in the form in which a worker of pytest-xdist hands it over."""

    results: list[Result] = []
    browsers: set[str] = set()
    prohibitions: list[ForbiddenCalls] = []
    reruns: dict[str, str] = {}
    """The commands of the tests that a prohibition may yet turn red. The controller has no tests to make them from."""


class Results:
    """The results of a run so far. A worker appends them to a file, as an interrupted controller reads no messages."""

    def __init__(self, invocation: Invocation) -> None:
        self.by_test: dict[str, Result] = {}
        self.browsers: set[str] = set()
        self.prohibitions: list[ForbiddenCalls] = []
        self.reruns: dict[str, str] = {}
        self.unclaimed: dict[str, list[Attempt]] = {}
        """The probes that a stopped runner had played ahead of their tests."""
        self._shared, self._is_worker = invocation.shared, invocation.is_worker
        self._void_because: str | None = None

    def add(self, result: Result) -> None:
        """Adds a result. It replaces an earlier one of its test, which a plugin may have run again."""
        if self._void_because and result.verdict != "skipped":
            result.verdict, result.reason = "broken", self._void_because
        self.take(Findings(results=[result]))

    def take(self, findings: Findings) -> None:
        if self._is_worker and self._shared:
            with (self._shared / f"{os.getpid()}.findings").open("a", encoding="utf-8") as file:
                print(json.dumps(findings.model_dump(mode="json")), file=file)
            return
        self.by_test |= {result.test: result for result in findings.results}
        self.browsers |= findings.browsers
        self.prohibitions += findings.prohibitions
        self.reruns |= findings.reruns

    def void(self, reason: str) -> None:
        """Makes every result broken, also those that are still to be added."""
        self._void_because = reason
        for result in list(self.by_test.values()):
            self.add(result)

    def take_over(self) -> None:
        """Takes what the workers have handed over, if there are any."""
        for path in self._shared.glob("*.findings") if self._shared else []:
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # the worker was killed in mid-line; its test counts as not run
                    self.take(Findings.model_validate(json.loads(line)))
        if self._void_because:
            self.void(self._void_because)


@dataclass
class State:
    """The run as this process sees it. `suites` has the configuration of each project."""

    invocation: Invocation
    suites: list[Suite]
    folder: OutputFolder
    shared: SharedState
    results: Results
    shard: Shard | None
    probes: dict[str, Probe] = field(default_factory=dict)
    file_warnings: list[str] = field(default_factory=list)
    short_of_typos: set[str] = field(default_factory=set)
    """The ids of the probes that have fewer variants with typos than were asked for."""
    probes_are_named: bool = False
    """The command names their files or ids."""
    probes_are_bundled: bool = False
    plays_only_probes: bool = False
    spans: SpanStore | None = None

    @property
    def suite(self) -> Suite:
        """Returns the first project's suite, for what all projects have in common."""
        return self.suites[0]

    @property
    def fail_on(self) -> Severity:
        """The least severity of a failure that fails the run. Another command than `run` lets none through."""
        return self.suite.settings.chat.fail_on if self.invocation.kind == "run" else "trivial"

    @cached_property
    def grader(self) -> Grader:
        return Grader(self.suite.settings.chat, self.suite.root, beside_a_browser=True)

    def suite_named(self, project: str | None) -> Suite:
        return next((suite for suite in self.suites if suite.project == project), self.suite)

    def suite_of(self, item: pytest.Item) -> Suite:
        return self.suite_named(parameter(item, PROJECT))

    def owns(self, item: pytest.Item) -> bool:
        """Tells whether the test is one of the suite's. pytest may run others beside them."""
        return _is_inside(item.path, self.invocation.tests)


def probe_of(item: pytest.Item) -> Probe | None:
    """Returns the probe that a test plays, or None for a test written by hand."""
    return item.stash.get(PROBE, None)


def parameter(item: pytest.Item, name: str) -> str | None:
    """Returns the value of a test's parameter, if it has one and that is a text."""
    value = item.callspec.params.get(name) if hasattr(item, "callspec") else None
    return value if isinstance(value, str) else None


def allure_reporter(item: pytest.Item) -> Any:
    """Returns allure-pytest's record of the tests that are open."""
    listener: Any = item.config.pluginmanager.get_plugin("allure_listener")
    return listener.allure_logger


@cache
def _is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder)
