"""Choose the tests of a run: one for each project, those that the site allows, and those of this shard."""

import ast
import hashlib
import inspect
from collections.abc import Generator
from dataclasses import dataclass
from textwrap import indent
from typing import Any

import pytest

from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.model.effect import EFFECT
from chatproof.model.run import Selection
from chatproof.plugin.rerun_command import relative
from chatproof.plugin.state import PROBE, PROJECT, State, parameter, probe_of
from chatproof.redaction.credentials import names_a_credential, parameters
from chatproof.reports.site_identity import fingerprint
from chatproof.runner.admission import why_kept_from_the_site, why_no_effect

UNMARKED_EFFECT = (
    f"a test that checks an effect must be marked @pytest.mark.{EFFECT}, which gives it its safeguards before it sends"
)
_FILTERS = {
    "keyword": "-k",
    "markexpr": "-m",
    "probe": "--probe",
    "project": "--project",
    "deselect": "--deselect",
    "ignore": "--ignore",
    "ignore_glob": "--ignore-glob",
    "lf": "--lf",
    "stepwise": "--stepwise",
}


@dataclass(eq=False)
class Projects:
    """Runs each test once for each project. It is registered late, so that its base_url wins."""

    _state: State
    _browsers_are_chosen: bool

    @pytest.fixture(scope="session")
    @staticmethod
    def base_url(_chatproof_suite: Suite) -> str | None:
        return _chatproof_suite.settings.use.base_url

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if self._state.owns(metafunc.definition):
            names = [suite.project for suite in self._state.suites]
            metafunc.parametrize(PROJECT, names, indirect=True, scope="session")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Keeps each test in its project's browser. pytest-playwright gives it every browser that any project has."""
        if not self._browsers_are_chosen:
            items[:] = [item for item in items if self._is_in_its_browser(item)]

    def _is_in_its_browser(self, item: pytest.Item) -> bool:
        own = self._state.suite_of(item).settings.use.browser_name
        return not self._state.owns(item) or parameter(item, "browser_name") in (None, own)


class Selecting:
    """Skips the tests that may not run against this site, and keeps every Nth of the rest for --shard K/N."""

    def __init__(self, state: State) -> None:
        self._state = state

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", f"{EFFECT}: it leaves a real record, and so is never retried")

    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        for item in filter(self._state.owns, items):
            probe, suite = probe_of(item), self._state.suite_of(item)
            if probe and has_an_effect(item) and not probe.has_an_effect:  # by a marker on its test
                probe = item.stash[PROBE] = probe.model_copy(update={"tags": [*probe.tags, EFFECT]})
            reason = why_kept_from_the_site(probe, suite) if probe else has_an_effect(item) and why_no_effect([], suite)
            if reason:
                item.add_marker(pytest.mark.skip(reason=reason))
            if has_an_effect(item) and (config.getoption("reruns", None) or item.get_closest_marker("flaky")):
                item.add_marker(pytest.mark.flaky(reruns=0), append=False)  # no other plugin may repeat it

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if self._state.owns(item) and not has_an_effect(item) and _is_seen_to_check_an_effect(item):
            raise BrokenError(UNMARKED_EFFECT)

    @pytest.hookimpl(specname="pytest_collection_modifyitems", wrapper=True, tryfirst=True)  # after all else has chosen
    def pytest_keep_the_shard(self, config: pytest.Config, items: list[pytest.Item]) -> Generator[None, None, None]:
        yield
        if not (shard := self._state.shard):
            return
        # By name, as a plugin may shuffle the tests on each machine in another way.
        names = sorted(item.nodeid for item in items)
        if any(not item.get_closest_marker("skip") for item in items):
            shard.selection = hashlib.sha256("\n".join(names).encode()).hexdigest()[:16]
        own = set(names[shard.number - 1 :: shard.total])
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in own])
        items[:] = [item for item in items if item.nodeid in own]


def has_an_effect(item: pytest.Item) -> bool:
    """Tells whether the test may leave a real record, by its marker or its probe."""
    probe = probe_of(item)
    return bool(item.get_closest_marker(EFFECT) or (probe and probe.has_an_effect))


def selection_of(config: pytest.Config, state: State) -> Selection:
    """Returns how the command narrowed the run."""
    given = config.option.file_or_dir[1:] if state.invocation.names_probe_files else config.args
    named = {(config.invocation_params.dir / one).resolve() for one in given if "::" not in one}
    paths = [relative(path, state.suite.root) for path in named if not state.invocation.tests.is_relative_to(path)]
    filters = [one for one in given if "::" in one]
    for option, flag in _FILTERS.items():
        if value := config.getoption(option, None):
            values = value if isinstance(value, list) else [value]
            filters += [flag if one is True else f"{flag} {one}" for one in values]
    browsers = set(config.option.browser)
    if state.suite.channel == "browser" and browsers != {suite.settings.use.browser_name for suite in state.suites}:
        filters += [f"--browser {name}" for name in browsers]
    return state.suite.secrets.redact_model(Selection(paths=sorted(paths), filters=sorted(filters)))


def site_of(suite: Suite) -> str:
    """Returns the site's fingerprint. A credential in the query is left out, as it may be another in each run."""
    lasting = [(name, value) for name, value in parameters(suite.address) if not names_a_credential(name)]
    return fingerprint(suite.address, lasting, is_started_by_the_suite=bool(suite.settings.web_server))


def _is_seen_to_check_an_effect(item: Any) -> bool:
    """Finds a forgotten marker before a real record is made. `chat.check()` gives the same verdict, but too late."""
    try:
        nodes = ast.walk(ast.parse(f"if True:\n{indent(inspect.getsource(item.function), ' ')}"))
    except (AttributeError, OSError, SyntaxError, TypeError):  # its source is not at hand
        return False
    checks = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "chat.check")
    return any(keyword.arg == EFFECT for call in checks for keyword in call.keywords)
