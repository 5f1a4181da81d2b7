"""Set pytest up for a suite: the configuration gives pytest-playwright and allure-pytest their defaults."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pytest

from chatproof.errors import InputError
from chatproof.loading.config import Suite, load_suite
from chatproof.model.result import now
from chatproof.model.settings import Settings
from chatproof.plugin import fixtures
from chatproof.plugin.invocation import Invocation
from chatproof.plugin.probe_tests import ProbeTests
from chatproof.plugin.recorder import Recorder
from chatproof.plugin.state import STATE, State
from chatproof.reports.folder import OutputFolder
from chatproof.reports.safe_text import for_terminal

# About pytest-playwright's own base_url fixture; nothing that a suite could mend.
_BASE_URL_WARNING = "ignore:(?s)Session-scoped fixtures.*'base_url' fixture:pytest.PytestRemovedIn10Warning"


def activate(config: pytest.Config, args: list[str], invocation: Invocation) -> None:
    options = config.known_args_namespace
    if not (options.collectonly or options.markers or options.cacheshow):
        config.pluginmanager.register(guard := _StaleResults(invocation))
        config.add_cleanup(guard.remove)
    with _as_usage_error():
        if missing := [name for name in ("tracing", "allure_report_dir") if not hasattr(options, name)]:
            needed = "pytest-playwright" if "tracing" in missing else "allure-pytest"
            raise InputError(f"a chatproof suite needs the {needed} plugin; do not switch it off")
        if getattr(options, "numprocesses", None) or getattr(options, "tx", None):
            raise InputError("chatproof plays probes side by side itself; instead of -n, set workers or use --workers")
        url = invocation.url if invocation.url is not None else _base_url(args)
        suite = load_suite(invocation.config_file, url)
    out = suite.out_dir(invocation.out)
    state = config.stash[STATE] = State(invocation, suite, OutputFolder(out, suite.history_dir(out)))
    use = suite.settings.use
    # In front, so that a flag which the user passed wins.
    args[:0] = [
        f"--tracing={use.trace}",
        f"--video={use.video}",
        f"--screenshot={use.screenshot}",
        f"--output={state.folder.evidence}",
        f"--maxfail={suite.settings.max_failures}",
        *([] if options.browser else [f"--browser={use.browser_name}"]),
    ]
    for plugin in (fixtures, _Configuration(state), ProbeTests(state), Recorder(state)):
        config.pluginmanager.register(plugin)


class _StaleResults:
    """A run that cannot start must not leave the last one's results to pass for its own. The history keeps them."""

    def __init__(self, invocation: Invocation) -> None:
        root = invocation.config_file.parent if invocation.config_file else Path.cwd()
        out = Suite(root, Settings()).out_dir(invocation.out)
        self._folder = OutputFolder(out, history=out)
        self._started_at = now()
        self._has_run = False

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        self._has_run = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)

    def remove(self) -> None:
        with suppress(InputError, OSError):  # no results of ours are there
            if not self._has_run and self._folder.latest_run().started_at < self._started_at:
                self._folder.clear()


class _Configuration:
    def __init__(self, state: State) -> None:
        self._state = state

    @pytest.hookimpl(tryfirst=True)  # before allure-pytest reads its folder
    def pytest_configure(self, config: pytest.Config) -> None:
        state, options = self._state, config.option
        state.suite = _with_flags(state.suite, config, state.invocation.workers)
        options.base_url = state.suite.settings.use.base_url
        with _as_usage_error():
            state.select_probes(config)
            if not options.collectonly:
                state.folder.create()
                options.allure_report_dir = options.allure_report_dir or str(state.folder.allure_results)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        # As a marker, the filter also holds under -W error.
        item.add_marker(pytest.mark.filterwarnings(_BASE_URL_WARNING))


def _with_flags(suite: Suite, config: pytest.Config, workers: int | None) -> Suite:
    options, settings = config.option, suite.settings
    recording = {"trace": options.tracing, "video": options.video, "screenshot": options.screenshot}
    changes = {"use": settings.use.model_copy(update=recording), "workers": workers or settings.workers}
    return replace(suite, settings=settings.model_copy(update=changes))


def _base_url(args: list[str]) -> str | None:
    """Read by hand, as pytest-playwright declares this option only later."""
    url = os.environ.get("PYTEST_BASE_URL") or None
    for argument, following in zip(args, [*args[1:], None], strict=True):
        name, has_value, value = argument.partition("=")
        if name == "--base-url":
            url = value if has_value else following
    return url


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise pytest.UsageError(for_terminal(str(error))) from None
