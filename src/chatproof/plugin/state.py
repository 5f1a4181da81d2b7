"""What the parts of the plugin share: about the run, and about each test."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from chatproof.channels.browser.fibers import TimeLimit
from chatproof.loading.config import Suite
from chatproof.loading.discovery import bundled_suite
from chatproof.loading.probes import load_probes, no_probes_in
from chatproof.model.probe import Probe
from chatproof.model.result import Attempt
from chatproof.plugin.invocation import Invocation
from chatproof.reports.folder import OutputFolder


@dataclass
class State:
    invocation: Invocation
    suite: Suite
    folder: OutputFolder
    probes: dict[str, Probe] = field(default_factory=dict)
    names_probes: bool = False
    plays_only_probes: bool = False
    plays_bundled_probes: bool = False
    browsers: set[str] = field(default_factory=set)

    def owns(self, item: pytest.Item) -> bool:
        return item.path.resolve().is_relative_to(self.invocation.tests)

    def select_probes(self, config: pytest.Config) -> None:
        """Load the probe files that the command names, or else the suite's."""
        named: list[Path] = []
        if self.invocation.names_probe_files:
            all_tests, *arguments = config.args
            named = [Path(argument) for argument in arguments if not self._is_test(argument)]
            tests = [argument for argument in arguments if self._is_test(argument)]
            self.names_probes, self.plays_only_probes = bool(named), bool(named) and not tests
            config.args = tests or [all_tests]
        is_configured = "probe_dir" in self.suite.settings.chat.model_fields_set
        has_own = is_configured or (self.invocation.config_file is not None and self.suite.probe_dir.exists())
        probes = load_probes(named or [self.suite.probe_dir] * has_own, self.suite.root)
        if not probes and not named and self.invocation.url:
            self.plays_bundled_probes = True
            probes = load_probes([bundled_suite() / "probes" / "forced_failures.py"], self.suite.root)
        if not probes:
            raise no_probes_in(named or [self.suite.probe_dir])
        self.probes = {probe.id: probe for probe in probes}

    def _is_test(self, argument: str) -> bool:
        path, tests = Path(argument.partition("::")[0]).resolve(), self.suite.test_dir
        is_probe_file = path.suffix == ".json" or path.is_relative_to(self.suite.probe_dir.resolve())
        return tests.is_dir() and not is_probe_file and (path.is_relative_to(tests) or tests.is_relative_to(path))


@dataclass
class Record:
    """What is known of one test so far."""

    probe: Probe | None = None
    attempt: Attempt | None = None
    warnings: list[str] = field(default_factory=list)
    time_limit: TimeLimit | None = None
    verify_chat: Callable[[], None] | None = None


STATE = pytest.StashKey[State]()
_RECORD = pytest.StashKey[Record]()


def record_of(item: pytest.Item) -> Record:
    return item.stash.setdefault(_RECORD, Record())


def parameter(item: pytest.Item, name: str) -> str | None:
    value = item.callspec.params.get(name) if hasattr(item, "callspec") else None
    return value if isinstance(value, str) else None
