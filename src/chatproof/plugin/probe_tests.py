"""Make each probe a pytest test."""

from collections.abc import Generator
from itertools import takewhile
from typing import get_args

import allure
import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from chatproof.loading.probes import no_probes_in
from chatproof.plugin.failures import raise_unless_passed
from chatproof.plugin.state import PROJECT, STATE, State, parameter, record_of
from chatproof.probe import Group, Probe
from chatproof.reports.safe_text import for_terminal
from chatproof.runner.backends import WIDGET_TAG
from chatproof.runner.conventions import IS_A_DRAFT
from chatproof.runner.runner import Runner
from chatproof.runner.voting import vote

_GROUPS = get_args(Group)


class ProbeTest:
    """The value of the `probe` fixture."""

    def __init__(self, item: pytest.Item, runner: Runner) -> None:
        self._item = item
        self._runner = runner

    def verify(self) -> None:
        """Wait for this probe's conversation, and fail the test unless it passed."""
        __tracebackhide__ = True
        record = record_of(self._item)
        if record.attempt is None:
            if not self._runner.has(self._item.nodeid):
                self._runner.queue(_playable_from(self._item))
            *record.earlier, record.attempt = self._runner.result(self._item.nodeid)
        raise_unless_passed(vote([*record.earlier, record.attempt], record.probe))


class ProbeTests:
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
        metafunc.parametrize("probe", list(map(_as_parameter, probes)), indirect=True)

    @pytest.hookimpl(tryfirst=True)  # before -k and -m choose
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        for item in items:
            if self._state.owns(item) and (name := parameter(item, "probe")):
                record_of(item).probe = self._state.probes[name]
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
        # A test that forgot to verify its probe or its replies, or swallowed a probe's failure, must not pass.
        if isinstance(probe := getattr(item, "funcargs", {}).get("probe"), ProbeTest):
            probe.verify()
        if verify_chat := record_of(item).verify_chat:
            verify_chat()

    def _is_wanted(self, item: pytest.Item) -> bool:
        if not self._state.owns(item) or record_of(item).probe:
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
        return is_whole_suite or self._state.names_probes

    def _check_all_are_played(self) -> None:
        for probe in self._state.probes.values():
            if probe.group not in self._groups_played:
                raise pytest.UsageError(
                    f'no test plays the probe "{probe.id}"; add or select one that takes the `probe` fixture '
                    f'and is marked @pytest.mark.probes("{probe.group}")'
                )


def _as_parameter(probe: Probe) -> object:
    # pytest.mark checks a name against its list only up to a colon, and would warn about "area:sales".
    unchecked = pytest.MarkGenerator(_ispytest=True)
    marks = [*(getattr(unchecked, tag) for tag in probe.tags), allure.severity(probe.severity)]
    if probe.is_draft:
        marks.append(pytest.mark.skip(reason=IS_A_DRAFT))
    # The id and not the probe, as Allure's history follows a test by its parameters.
    return pytest.param(probe.id, id=probe.id, marks=marks)


def _playable_from(first: pytest.Item) -> dict[str, Probe]:
    """The probes up to the next test written by hand, which has the site to itself."""
    own, setting = first.config.stash[STATE].own_tests, _setting(first)
    items = first.session.items if own is None else own
    following = items[items.index(first) :] if first in items else [first]
    row = takewhile(lambda item: record_of(item).probe and _setting(item) == setting, following)
    unplayed = (item for item in row if item is first or (_will_run(item) and not record_of(item).attempt))
    return {item.nodeid: probe for item in unplayed if (probe := record_of(item).probe)}


def _setting(item: pytest.Item) -> tuple[str | None, str | None]:
    return parameter(item, "browser_name"), parameter(item, PROJECT)


def _will_run(item: pytest.Item) -> bool:
    try:
        expected_failure = evaluate_xfail_marks(item)
        return not evaluate_skip_marks(item) and (not expected_failure or expected_failure.run)
    except pytest.fail.Exception:  # a faulty condition, which that test will report
        return False
