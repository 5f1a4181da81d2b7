"""What the parts of the plugin share about the run, and the facts about a test that several of them ask for."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pytest

from chatproof.loading.config import Suite
from chatproof.model.result import Attempt, Result, Shard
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
WORKER_SHARE = pytest.StashKey["WorkerShare"]()
PROBE = pytest.StashKey[Probe]()
PROBE_ATTEMPTS = pytest.StashKey[list[Attempt]]()
"""All attempts at a test's probe, once it has been played."""


@dataclass(frozen=True)
class ChosenProbes:
    """The probes of a run, by id, and how they came to be chosen."""

    by_id: dict[str, Probe] = field(default_factory=dict)
    file_warnings: list[str] = field(default_factory=list)
    are_named: bool = False
    """The command names their files or ids."""
    exclude_other_tests: bool = False
    are_bundled: bool = False


@dataclass(frozen=True)
class WorkerShare:
    """What a worker of pytest-xdist has of the tests, and of the conversations that may run at once."""

    tests: list[pytest.Item]
    at_once: int


class Results:
    """The results of a run so far.

    A worker of pytest-xdist hands them over in a file, as an interrupted controller reads no more messages.
    """

    def __init__(self, invocation: Invocation) -> None:
        self.by_test: dict[str, Result] = {}
        self.browsers: set[str] = set()
        self.unclaimed: dict[str, list[Attempt]] = {}
        """The probes that a stopped runner had played ahead of their tests."""
        self._shared = invocation.shared
        self._file = (
            invocation.shared / f"{os.getpid()}.results" if invocation.is_worker and invocation.shared else None
        )
        self._void_because: str | None = None

    def add(self, result: Result) -> None:
        """Adds a result. It replaces an earlier one of its test, which a plugin may have run again."""
        self._hand_over(result.model_dump(mode="json"))
        if not self._file:
            self.by_test[result.test] = result
            if self._void_because and result.verdict != "skipped":
                result.verdict, result.reason = "broken", self._void_because

    def add_browser(self, name: str) -> None:
        self._hand_over(name)
        self.browsers.add(name)

    def void(self, reason: str) -> None:
        """Makes every result broken, also those that are still to be added."""
        self._void_because = reason
        for result in list(self.by_test.values()):
            self.add(result)

    def take_over(self) -> None:
        """Adds what the workers have handed over, if there are any."""
        for path in self._shared.glob("*.results") if self._shared else []:
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # the worker was killed in mid-line; its test counts as not run
                    if isinstance(entry := json.loads(line), str):
                        self.add_browser(entry)
                    else:
                        self.add(Result.model_validate(entry))

    def _hand_over(self, entry: object) -> None:
        if self._file:
            with self._file.open("a", encoding="utf-8") as file:
                print(json.dumps(entry), file=file)


@dataclass
class State:
    """The run as this process sees it. `suites` has the configuration of each project."""

    invocation: Invocation
    suites: list[Suite]
    folder: OutputFolder
    shared: SharedState
    results: Results
    shard: Shard | None
    probes: ChosenProbes = field(default_factory=ChosenProbes)
    spans: SpanStore | None = None
    prohibitions: list[ForbiddenCalls] = field(default_factory=list)

    @property
    def suite(self) -> Suite:
        """Returns the first project's suite, for what all projects have in common."""
        return self.suites[0]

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
