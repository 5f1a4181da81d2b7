"""Set pytest up for a suite: the configuration gives pytest-playwright and allure-pytest their defaults."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from chatproof.browser.session.fibers import interruptible
from chatproof.errors import InputError
from chatproof.loading.config import Suite, load_projects
from chatproof.plugin import browser_fixtures, fixtures, options, scripted
from chatproof.plugin.admission import Admission
from chatproof.plugin.distribution import Controller, Worker, prepare_workers
from chatproof.plugin.full_disk import FullDisk
from chatproof.plugin.invocation import Invocation
from chatproof.plugin.output import Output, guard_results, own_folder
from chatproof.plugin.probe_tests import ProbeTests
from chatproof.plugin.projects import Projects
from chatproof.plugin.recorder import Recorder
from chatproof.plugin.rerunning import Rerunning
from chatproof.plugin.secrecy import Secrecy
from chatproof.plugin.sharding import Sharding
from chatproof.plugin.state import STATE, State
from chatproof.plugin.tally import Tally
from chatproof.reports.folder import OutputFolder
from chatproof.reports.safe_text import for_terminal
from chatproof.runner.shared_state import SharedState
from chatproof.validators.meaning.model_process import MODEL_PROCESS

# About pytest-playwright's own base_url fixture; nothing that a suite could mend.
_BASE_URL_WARNING = "ignore:(?s)Session-scoped fixtures.*'base_url' fixture:pytest.PytestRemovedIn10Warning"
_RECORDING_FLAGS = {"trace": "--tracing", "video": "--video", "screenshot": "--screenshot"}


def activate(config: pytest.Config, args: list[str], parser: pytest.Parser, invocation: Invocation) -> None:
    signals = ExitStack()
    signals.enter_context(interruptible())
    config.add_cleanup(signals.close)
    known = config.known_args_namespace
    if not (known.collectonly or known.markers or known.cacheshow or invocation.is_worker):
        guard_results(config, invocation)
    config.pluginmanager.register(options)
    with _as_usage_error():
        if missing := [name for name in ("tracing", "allure_report_dir") if not hasattr(known, name)]:
            needed = "pytest-playwright" if "tracing" in missing else "allure-pytest"
            raise InputError(f"a chatproof suite needs the {needed} plugin; do not switch it off")
        has_workers = getattr(known, "numprocesses", None) or getattr(known, "tx", None)
        if invocation.is_sabotage:
            _refuse_for_sabotage(parser.parse_known_args(args), has_workers=bool(has_workers))
        if has_workers and not (invocation.is_worker or known.collectonly):
            prepare_workers(config, invocation)
        url = invocation.url if invocation.url is not None else _base_url(args)
        given = parser.parse_known_args(args)
        suites = [
            _with_flags(one, args, given, invocation)
            for one in load_projects(invocation.config_file, url, given.project, given.channel)
        ]
    suites = suites[:1] if invocation.is_sabotage else suites
    settings, out = suites[0].settings, suites[0].out_dir(invocation.out)
    folder = OutputFolder(own_folder(out, invocation), suites[0].history_dir(out))
    state = config.stash[STATE] = State(invocation, suites, folder, SharedState(invocation.shared), given.shard)
    browsers = [] if known.browser else dict.fromkeys(suite.settings.use.browser_name for suite in suites)
    # In front, so that a flag which the user passed wins.
    args[:0] = [
        *(f"{flag}={getattr(settings.use, key)}" for key, flag in _RECORDING_FLAGS.items()),
        f"--output={state.folder.evidence}",
        f"--maxfail={settings.max_failures}",
        *(f"--browser={name}" for name in browsers),
        *([f"--maxprocesses={settings.workers}"] if has_workers else []),
    ]
    full_disk = FullDisk(state)
    output, recorder = Output(state, full_disk), Recorder(state)
    is_over_a_backend = given.channel != "browser"
    configuration = _Configuration(state, output, browsers_are_chosen=is_over_a_backend or not browsers)
    tests = [ProbeTests(state), Admission(state), Sharding(state), Rerunning(state)]
    for plugin in (
        browser_fixtures,
        fixtures,
        scripted,
        configuration,
        *tests,
        recorder,
        Tally(state, output, recorder),
        output,
        Secrecy(state),
        full_disk,
    ):
        config.pluginmanager.register(plugin)
    if is_over_a_backend:
        from chatproof.plugin import backend_fixtures  # a browser's run needs neither
        from chatproof.plugin.backend_tests import BackendTests

        config.pluginmanager.register(backend_fixtures)
        config.pluginmanager.register(BackendTests(state))
    if invocation.is_sabotage:
        from chatproof.features.sabotage.plugin import Sabotage  # no other run needs it

        config.pluginmanager.register(Sabotage(state))
    if invocation.shared:
        config.pluginmanager.register(Worker(state) if invocation.is_worker else Controller(state))


class _Configuration:
    def __init__(self, state: State, output: Output, *, browsers_are_chosen: bool) -> None:
        self._state = state
        self._output = output
        self._browsers_are_chosen = browsers_are_chosen

    @pytest.hookimpl(tryfirst=True)  # before allure-pytest reads its folder
    def pytest_configure(self, config: pytest.Config) -> None:
        state, chosen = self._state, config.option
        MODEL_PROCESS.show_downloads()
        chosen.base_url = state.suite.settings.use.base_url
        if state.suite.project:
            config.pluginmanager.register(Projects(state, browsers_are_chosen=self._browsers_are_chosen))
        with _as_usage_error():
            state.select_probes(config)
            if not chosen.collectonly:
                if not state.invocation.is_worker:
                    self._output.claim(config)
                chosen.allure_report_dir = chosen.allure_report_dir or str(state.folder.allure_results)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        # As a marker, the filter also holds under -W error.
        item.add_marker(pytest.mark.filterwarnings(_BASE_URL_WARNING))


def _refuse_for_sabotage(given: Namespace, *, has_workers: bool) -> None:
    for flag, is_given, fix in [
        ("-n", has_workers, "use --workers"),
        ("--shard", given.shard, "name some of the probe files instead"),
        ("--repeat", given.repeat, "one reply of each test is enough"),
    ]:
        if is_given:
            raise InputError(f"{flag}: `chatproof sabotage` does not take it; {fix}")


def _with_flags(suite: Suite, args: list[str], given: Namespace, invocation: Invocation) -> Suite:
    settings, names = suite.settings, {argument.partition("=")[0] for argument in args}
    recording = {key: getattr(given, flag[2:]) for key, flag in _RECORDING_FLAGS.items() if flag in names}
    changes = {
        "use": settings.use.model_copy(update=recording),
        "workers": invocation.workers or settings.workers,
        "retries": settings.retries if given.retries is None else given.retries,
    }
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
