"""Set pytest up for a suite: the configuration gives pytest-playwright and allure-pytest their defaults."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import pytest

from chatproof.errors import InputError
from chatproof.loading.config import Suite, load_suite
from chatproof.plugin import browser_fixtures, fixtures
from chatproof.plugin.invocation import Invocation
from chatproof.plugin.output import Output, guard_results
from chatproof.plugin.probe_tests import ProbeTests
from chatproof.plugin.recorder import Recorder
from chatproof.plugin.secrecy import Secrecy
from chatproof.plugin.state import STATE, State
from chatproof.reports.folder import OutputFolder
from chatproof.reports.safe_text import for_terminal

# About pytest-playwright's own base_url fixture; nothing that a suite could mend.
_BASE_URL_WARNING = "ignore:(?s)Session-scoped fixtures.*'base_url' fixture:pytest.PytestRemovedIn10Warning"


def activate(config: pytest.Config, args: list[str], invocation: Invocation) -> None:
    options = config.known_args_namespace
    if not (options.collectonly or options.markers or options.cacheshow):
        guard_results(config, invocation)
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
    output = Output(state)
    plugins = [browser_fixtures, fixtures, _Configuration(state, output), ProbeTests(state), Recorder(state, output)]
    for plugin in (*plugins, output, Secrecy(state)):
        config.pluginmanager.register(plugin)


class _Configuration:
    def __init__(self, state: State, output: Output) -> None:
        self._state = state
        self._output = output

    @pytest.hookimpl(tryfirst=True)  # before allure-pytest reads its folder
    def pytest_configure(self, config: pytest.Config) -> None:
        state, options = self._state, config.option
        state.suite = _with_flags(state.suite, config, state.invocation.workers)
        options.base_url = state.suite.settings.use.base_url
        with _as_usage_error():
            state.select_probes(config)
            if not options.collectonly:
                self._output.claim(config)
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
