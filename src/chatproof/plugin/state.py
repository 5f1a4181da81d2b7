"""What the parts of the plugin share: about the run, and about each test."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pytest

from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.site import Site
from chatproof.errors import InputError
from chatproof.loading.config import Suite
from chatproof.loading.discovery import PROBES_FOR_ANY_SITE, bundled_suite
from chatproof.loading.probe_files import is_a_data_file
from chatproof.loading.probes import load_probes, no_probes_in
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, Shard, TurnResult
from chatproof.plugin.invocation import Invocation
from chatproof.plugin.results import Results
from chatproof.plugin.scripted_turns import ScriptedTurns
from chatproof.plugin.tracked_reply import LentReply
from chatproof.probe import Probe
from chatproof.reports.folder import OutputFolder
from chatproof.runner.backend_checks import TurnObserver
from chatproof.runner.retrying import Retries
from chatproof.runner.runner import Runner
from chatproof.runner.shared_state import SharedState
from chatproof.tracing.late_calls import Prohibition
from chatproof.tracing.spans.store import SpanStore
from chatproof.validators.grader import Grader


@dataclass
class State:
    invocation: Invocation
    suites: list[Suite]
    """One for each project."""
    folder: OutputFolder
    ledger: SharedState
    shard: Shard | None = None
    results: Results = field(default_factory=Results)
    probes: dict[str, Probe] = field(default_factory=dict)
    file_warnings: list[str] = field(default_factory=list)
    """About the probe files. Each test's result carries them."""
    names_probes: bool = False
    plays_only_probes: bool = False
    plays_bundled_probes: bool = False
    browsers: set[str] = field(default_factory=set)
    spans: SpanStore | None = None
    prohibitions: list[Prohibition] = field(default_factory=list)
    unclaimed: dict[str, list[Attempt]] = field(default_factory=dict)
    """What a stopped runner had played ahead."""
    # A worker of pytest-xdist has its share of the tests, and of the conversations at once.
    own_tests: list[pytest.Item] | None = None
    at_once: int | None = None
    # For sabotage.
    runner: Runner | None = None
    on_site: Callable[[Site], None] = lambda _: None
    is_in_a_trial: bool = False
    closing_lines: list[str] = field(default_factory=list)
    _is_owned: dict[Path, bool] = field(default_factory=dict)

    @property
    def suite(self) -> Suite:
        """For what all projects have in common."""
        return self.suites[0]

    @cached_property
    def grader(self) -> Grader:
        return Grader(self.suite.settings.chat, self.suite.root, beside_a_browser=True)

    def suite_named(self, project: str | None) -> Suite:
        return next((suite for suite in self.suites if suite.project == project), self.suite)

    def suite_of(self, item: pytest.Item) -> Suite:
        return self.suite_named(parameter(item, PROJECT))

    def owns(self, item: pytest.Item) -> bool:
        if item.path not in self._is_owned:
            self._is_owned[item.path] = item.path.resolve().is_relative_to(self.invocation.tests)
        return self._is_owned[item.path]

    def select_probes(self, config: pytest.Config) -> None:
        """Load the probe files that the command names, or else the suite's."""
        named: list[Path] = []
        tests: list[str] = []
        if self.invocation.names_probe_files:
            all_tests, *arguments = config.args
            named = [Path(argument) for argument in arguments if not self._is_test(argument)]
            tests = [argument for argument in arguments if self._is_test(argument)]
            self.names_probes, self.plays_only_probes = bool(named), bool(named) and not tests
            config.args = tests or [all_tests]
        is_configured = "probe_dir" in self.suite.settings.chat.model_fields_set
        has_own = is_configured or self.suite.probe_dir.is_dir()
        probes = load_probes(named or [self.suite.probe_dir] * has_own, self.suite.root, self.file_warnings)
        if not probes and not named and self.invocation.url:
            self.plays_bundled_probes = True
            probes = load_probes([bundled_suite() / name for name in PROBES_FOR_ANY_SITE], self.suite.root)
        # A suite may consist of tests written by hand. Whether one of them needs probes shows at collection.
        if not probes and (named or (is_configured and not tests) or not self.suite.test_dir.is_dir()):
            raise no_probes_in(named or [self.suite.probe_dir], self.file_warnings)
        repeat = 1 if self.invocation.is_sabotage else config.option.repeat
        self.probes = {probe.id: probe.model_copy(update={"repeat": repeat}) if repeat else probe for probe in probes}
        if chosen := config.option.probe:
            if unknown := [name for name in chosen if name not in self.probes]:
                raise InputError(f'--probe: no probe has the id "{unknown[0]}"; `chatproof probes` lists them')
            self.probes = {name: probe for name, probe in self.probes.items() if name in chosen}
            self.names_probes = self.plays_only_probes = True

    def _is_test(self, argument: str) -> bool:
        path, tests = Path(argument.partition("::")[0]).resolve(), self.suite.test_dir
        is_probe_file = is_a_data_file(path.name) or path.is_relative_to(self.suite.probe_dir.resolve())
        return tests.is_dir() and not is_probe_file and (path.is_relative_to(tests) or tests.is_relative_to(path))


@dataclass
class Record:
    """What is known of one test so far."""

    probe: Probe | None = None
    has_an_effect: bool = False
    attempt: Attempt | None = None
    earlier: list[Attempt] = field(default_factory=list)
    """The samples before this one, and the attempts that broke and were retried."""
    time_limit: TimeLimit | None = None
    verify_chat: Callable[[], None] | None = None
    # For a test written by hand.
    runner: Runner | None = None
    lent: list[tuple[LentReply, TurnResult]] = field(default_factory=list)
    is_attack: bool = False
    marker: str = ""
    witness: TurnObserver | None = None
    is_in_a_trial: bool = False
    swap: Callable[[Reply], Reply] | None = None
    """Sabotage's: what the test gets in place of each reply."""
    scripted: ScriptedTurns | None = None
    retries: Retries | None = None
    was_turned_away: bool = False
    pause_before_retry_s: float | None = None
    samples_left: int = 0
    """After the one that is running."""

    @property
    def samples_taken(self) -> int:
        return sum(not attempt.retried for attempt in self.earlier)


PROJECT = "_chatproof_project"
CHANNEL = "_chatproof_channel"
STATE = pytest.StashKey[State]()
_RECORD = pytest.StashKey[Record]()


def record_of(item: pytest.Item) -> Record:
    return item.stash.setdefault(_RECORD, Record())


def parameter(item: pytest.Item, name: str) -> str | None:
    value = item.callspec.params.get(name) if hasattr(item, "callspec") else None
    return value if isinstance(value, str) else None
