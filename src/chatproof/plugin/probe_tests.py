"""Choose the probes of a run, and make each a pytest test."""

from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import get_args

import allure
import pytest

from chatproof.errors import InputError
from chatproof.loading.config import Suite
from chatproof.loading.discovery import PROBES_FOR_ANY_SITE, bundled_suite
from chatproof.loading.probe_files import is_a_data_file
from chatproof.loading.probes import load_probes, no_probes_in
from chatproof.loading.wordings import Typos, with_wordings
from chatproof.model.effect import EFFECT
from chatproof.plugin.failures import raise_unless_passed
from chatproof.plugin.private_pytest import any_marker, will_run
from chatproof.plugin.state import PROBE, PROBE_ATTEMPTS, PROJECT, WORKERS_TESTS, State, parameter, probe_of
from chatproof.probe import Group, Probe
from chatproof.reports.safe_text import for_terminal
from chatproof.runner.backends import WIDGET_TAG
from chatproof.runner.runner import Runner
from chatproof.runner.voting import vote

_GROUPS = get_args(Group)


@dataclass
class ProbeTest:
    """The value of the `probe` fixture."""

    _item: pytest.Item
    _runner: Runner

    def verify(self) -> None:
        """Wait for this probe's conversation, and fail the test unless it passed."""
        __tracebackhide__ = True
        item = self._item
        if PROBE_ATTEMPTS not in item.stash:
            if not self._runner.has(item.nodeid):
                self._runner.queue(_playable_from(item))
            item.stash[PROBE_ATTEMPTS] = self._runner.result(item.nodeid)
        raise_unless_passed(vote(item.stash[PROBE_ATTEMPTS], probe_of(item)))


class ProbeTests:
    """The plugin that runs a test with the `probe` fixture once for each probe, and sees that none is left out."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._groups_played: set[str] = set()

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", f"probes(*groups): run once for each probe of {', '.join(_GROUPS)}")
        config.addinivalue_line("markers", f"{WIDGET_TAG}: about the widget itself, and so skipped over a backend")
        for tag in sorted({tag for probe in self._state.probes.values() for tag in probe.tags}):
            config.addinivalue_line("markers", f"{tag}: a tag of probes")

    @pytest.hookimpl(trylast=True)  # after the browser's name, so that one browser plays all its probes in a row
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        marker = metafunc.definition.get_closest_marker("probes")
        if not self._state.owns(metafunc.definition) or not (marker or "probe" in metafunc.fixturenames):
            return
        groups = (marker and marker.args) or _GROUPS
        if unknown := [group for group in groups if group not in _GROUPS]:
            message = f"there is no group of probes named {unknown[0]!r}; the groups are {', '.join(_GROUPS)}"
            pytest.fail(f"{metafunc.definition.nodeid}: {message}", pytrace=False)
        self._groups_played.update(groups)
        probes = [probe for probe in self._state.probes.values() if probe.group in groups]
        if metafunc.definition.get_closest_marker(EFFECT):  # as for a probe's own effect, --typos leaves no record
            probes = [probe for probe in probes if probe.typos or not _has_typos(probe)]
        metafunc.parametrize("probe", list(map(_as_parameter, probes)), indirect=True)

    @pytest.hookimpl(tryfirst=True)  # before -k and -m choose
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        for item in items:
            if self._state.owns(item) and (name := parameter(item, "probe")):
                probe, repeats = self._state.probes[name], self._state.suite_of(item).settings.repeat_each
                item.stash[PROBE] = probe.model_copy(update={"repeat": repeats}) if repeats > probe.repeat else probe
                item.extra_keyword_matches.add(name)  # pytest escapes other scripts in a test's name
        if self._groups_played and not self._state.probes:
            error = no_probes_in([self._state.suite.probe_dir], self._state.file_warnings)
            raise pytest.UsageError(for_terminal(str(error)))
        items[:] = [item for item in items if self._is_wanted(item)]
        if self._must_play_all(session):
            self._check_all_are_played()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        yield
        # A test that forgot to verify its probe, or swallowed its failure, must not pass.
        if isinstance(probe := getattr(item, "funcargs", {}).get("probe"), ProbeTest):
            probe.verify()

    def _is_wanted(self, item: pytest.Item) -> bool:
        if not self._state.owns(item) or probe_of(item):
            return True
        is_for_an_empty_group = "probe" in getattr(item, "fixturenames", ())
        return not (is_for_an_empty_group or self._state.plays_only_probes)

    def _must_play_all(self, session: pytest.Session) -> bool:
        config = session.config
        if session.testsfailed or config.getoption("lf", None):  # not every test was collected
            return False
        is_narrowed = any(config.getoption(name, None) for name in ("ignore", "ignore_glob"))
        paths = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
        is_whole_suite = not is_narrowed and any(map(self._state.invocation.tests.is_relative_to, paths))
        return is_whole_suite or self._state.probes_are_named

    def _check_all_are_played(self) -> None:
        for probe in self._state.probes.values():
            if probe.group not in self._groups_played:
                raise pytest.UsageError(
                    f'no test plays the probe "{probe.id}"; add or select one that takes the `probe` fixture '
                    f'and is marked @pytest.mark.probes("{probe.group}")'
                )


def choose_probes(config: pytest.Config, state: State) -> None:
    """Loads the probe files that the command names, or else the suite's, and keeps those that --probe names."""
    suite, invocation = state.suite, state.invocation
    named: list[Path] = []
    tests: list[str] = []
    warnings = state.file_warnings
    if invocation.names_probe_files:
        all_tests, *arguments = config.args
        named = [Path(argument) for argument in arguments if not _is_test(argument, suite)]
        tests = [argument for argument in arguments if _is_test(argument, suite)]
        config.args = tests or [all_tests]
    is_configured = "probe_dir" in suite.settings.chat.model_fields_set
    has_own = is_configured or suite.probe_dir.is_dir()
    probes = load_probes(named or [suite.probe_dir] * has_own, suite.root, warnings)
    if not probes and not named and invocation.url:
        state.probes_are_bundled = True
        probes = load_probes([bundled_suite() / name for name in PROBES_FOR_ANY_SITE], suite.root)
    # A suite may consist of tests written by hand. Whether one of them needs probes shows at collection.
    if not probes and (named or (is_configured and not tests) or not suite.test_dir.is_dir()):
        raise no_probes_in(named or [suite.probe_dir], warnings)
    repeat, ids = config.option.repeat, config.option.probe
    if invocation.kind == "run":  # a sabotage tests the checks, which all wordings share
        probes = _with_wordings(probes, Typos(config.option.typos, config.option.typo_seed), ids, state)
    by_id = {one.id: one.model_copy(update={"repeat": repeat}) if repeat else one for one in probes}
    if unknown := [name for name in ids if name not in by_id]:
        raise InputError(f'--probe: no probe has the id "{unknown[0]}"; `chatproof probes` lists them')
    state.probes = {
        name: probe
        for name, probe in by_id.items()
        if not ids or name in ids or (probe.wording and probe.wording.id in ids)
    }
    state.probes_are_named, state.plays_only_probes = bool(ids or named), bool(ids or (named and not tests))


def _with_wordings(probes: list[Probe], typos: Typos, ids: list[str], state: State) -> list[Probe]:
    """Returns the run's wordings and those that --probe names, and notes the probes that lack some variants."""
    of_the_run = with_wordings(probes, typos)
    made = Counter(one.wording.id for one in of_the_run if one.wording and _has_typos(one))
    state.short_of_typos = {probe.id for probe in probes if made[probe.id] < typos.wanted_for(probe)}
    named = [one for one in with_wordings(probes, Typos(0), ids) if _has_typos(one)] if ids else []
    return of_the_run + named


def _has_typos(probe: Probe) -> bool:
    return probe.wording is not None and probe.wording.kind == "typos"


def _as_parameter(probe: Probe) -> object:
    marks = [*map(any_marker, probe.tags), allure.severity(probe.severity)]
    if reason := probe.skipped_because:
        marks.append(pytest.mark.skip(reason=reason))
    # The id and not the probe, as Allure's history follows a test by its parameters.
    return pytest.param(probe.id, id=probe.id, marks=marks)


def _playable_from(first: pytest.Item) -> dict[str, Probe]:
    """Returns the probes up to the next test written by hand, which has the site to itself."""
    items, setting = first.config.stash.get(WORKERS_TESTS, first.session.items), _setting(first)
    following = items[items.index(first) :] if first in items else [first]
    row = takewhile(lambda item: probe_of(item) and _setting(item) == setting, following)
    unplayed = (item for item in row if item is first or (will_run(item) and PROBE_ATTEMPTS not in item.stash))
    return {item.nodeid: probe for item in unplayed if (probe := probe_of(item))}


def _setting(item: pytest.Item) -> tuple[str | None, str | None]:
    return parameter(item, "browser_name"), parameter(item, PROJECT)


def _is_test(argument: str, suite: Suite) -> bool:
    path, tests = Path(argument.partition("::")[0]).resolve(), suite.test_dir
    is_probe_file = is_a_data_file(path.name) or path.is_relative_to(suite.probe_dir.resolve())
    return tests.is_dir() and not is_probe_file and (path.is_relative_to(tests) or tests.is_relative_to(path))
