"""Set pytest up for a suite: add its options, load its configuration, and register the parts of the plugin."""

import argparse
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial

import pytest

from chatproof.browser.session.fibers import interruptible
from chatproof.channel import channel_named
from chatproof.errors import InputError
from chatproof.loading.config import Suite, load_projects, warn_once
from chatproof.model.fields import MOST_REPEATS
from chatproof.model.gate import SEVERITIES, severity_meant_by
from chatproof.model.run import Shard
from chatproof.model.settings import Value, normalised
from chatproof.model.wording import MOST_TYPOS
from chatproof.plugin import accessibility, browser_fixtures, chat, fixtures, hooks, scripted
from chatproof.plugin.gate import Excusing
from chatproof.plugin.invocation import Invocation
from chatproof.plugin.output import Output, move_stale_results, own_folder
from chatproof.plugin.probe_tests import ProbeTests, choose_probes
from chatproof.plugin.recorder import RECORDER, Recorder
from chatproof.plugin.redaction import Redaction
from chatproof.plugin.repeating import Repeating
from chatproof.plugin.run_results import RunResults
from chatproof.plugin.selection import Projects, Selecting
from chatproof.plugin.state import STATE, Results, State
from chatproof.plugin.xdist import Controller, Worker, prepare_workers
from chatproof.reports.folder import OutputFolder
from chatproof.reports.safe_text import for_terminal
from chatproof.runner.shared_state import SharedState
from chatproof.validators.models.process import MODEL_PROCESS

# About pytest-playwright's own base_url fixture; nothing that a suite could mend.
_BASE_URL_WARNING = "ignore:(?s)Session-scoped fixtures.*'base_url' fixture:pytest.PytestRemovedIn10Warning"
_RECORDING_FLAGS = {"trace": "--tracing", "video": "--video", "screenshot": "--screenshot"}


def activate(config: pytest.Config, args: list[str], parser: pytest.Parser, invocation: Invocation) -> None:
    """Runs before any conftest.py. The configuration gives pytest-playwright and allure-pytest their defaults."""
    signals = ExitStack()
    signals.enter_context(interruptible())
    config.add_cleanup(signals.close)
    known = config.known_args_namespace
    if not (known.collectonly or known.markers or known.cacheshow or invocation.is_worker):
        config.add_cleanup(partial(move_stale_results, invocation, time.time()))
    config.pluginmanager.add_hookspecs(hooks)
    add_options(parser)
    with _as_usage_error():
        if missing := [name for name in ("tracing", "allure_report_dir") if not hasattr(known, name)]:
            needed = "pytest-playwright" if "tracing" in missing else "allure-pytest"
            raise InputError(f"a chatproof suite needs the {needed} plugin; do not switch it off")
        has_workers = getattr(known, "numprocesses", None) or getattr(known, "tx", None)
        if has_workers and not (invocation.is_worker or known.collectonly):
            prepare_workers(config, invocation)
        url = invocation.url if invocation.url is not None else _base_url(args)
        given = parser.parse_known_args(args)
        suites = [
            _with_flags(one, args, given, invocation)
            for one in load_projects(invocation.config_file, url, given.project, given.channel)
        ]
        settings, out = suites[0].settings, suites[0].out_dir(invocation.out)
        folder = OutputFolder(own_folder(out, invocation), suites[0].history_dir(out))
        state = State(invocation, suites, folder, SharedState(invocation.shared), Results(invocation), given.shard)
        config.stash[STATE] = state
        config.hook.pytest_chatproof_start(state=state, options=given)
    evidence = suites[0].root / settings.output_dir if settings.output_dir and not invocation.out else folder.evidence
    browsers = [] if known.browser else dict.fromkeys(suite.settings.use.browser_name for suite in state.suites)
    # In front, so that a flag which the user passed wins.
    args[:0] = [
        *(f"{flag}={getattr(settings.use, key)}" for key, flag in _RECORDING_FLAGS.items()),
        f"--output={evidence}",
        f"--maxfail={settings.max_failures}",
        *(f"--browser={name}" for name in browsers),
        *([f"--maxprocesses={settings.workers}"] if has_workers else []),
    ]
    output, recorder = Output(state), Recorder(state)
    is_over_a_backend = given.channel != "browser"
    configuration = _Configuration(state, output, browsers_are_chosen=is_over_a_backend or not browsers)
    tests = [configuration, ProbeTests(state), Selecting(state), Repeating(state), Excusing(state)]
    reports = [RunResults(state, output, recorder), output, Redaction(state), output.full_disk]
    config.pluginmanager.register(recorder, RECORDER)
    for plugin in (browser_fixtures, fixtures, chat, scripted, accessibility, *tests, *reports):
        config.pluginmanager.register(plugin)
    if is_over_a_backend:
        from chatproof.plugin import backend  # a browser's run does without its libraries

        config.pluginmanager.register(backend)
    if invocation.shared:
        config.pluginmanager.register(Worker(state) if invocation.is_worker else Controller(state))


def add_options(parser: pytest.Parser) -> None:
    """Adds the pytest options of a suite. No other pytest run has them."""
    group, channel, label = parser.getgroup("chatproof"), _explained(channel_named), _explained(_label)
    group.addoption("--channel", type=channel, default="browser", metavar="NAME", help="browser, signalr or http.")
    group.addoption("--project", action="append", default=[], metavar="NAME", help="Run only this project.")
    group.addoption("--probe", action="append", default=[], metavar="ID", help="Play only this probe.")
    group.addoption("--shard", type=_shard, metavar="K/N", help="Run part K of N.")
    group.addoption("--retries", type=int, choices=range(11), metavar="N", help="Try a broken test again N times.")
    group.addoption("--repeat", type=_repeats, metavar="N", help="Take N samples of each test.")
    typos = range(MOST_TYPOS + 1)
    group.addoption("--typos", type=int, choices=typos, metavar="N", help="Also ask N careless variants of each probe.")
    group.addoption("--typo-seed", type=_seed, default=0, metavar="N", help="Make other typos.")
    group.addoption("--fail-on", type=severity_meant_by, choices=SEVERITIES, help="Let lesser failures pass.")
    group.addoption("--label", action="append", default=[], type=label, metavar="KEY=VALUE", help="Describe the bot.")


@dataclass(eq=False)
class _Configuration:
    """What has to wait until pytest has parsed all its options."""

    state: State
    output: Output
    browsers_are_chosen: bool

    @pytest.hookimpl(tryfirst=True)  # before allure-pytest reads its folder
    def pytest_configure(self, config: pytest.Config) -> None:
        state, chosen = self.state, config.option
        if not state.invocation.is_worker:
            warn_once(state.suite.warnings)
        MODEL_PROCESS.show_downloads()
        chosen.base_url = state.suite.settings.use.base_url
        if state.suite.project:
            config.pluginmanager.register(Projects(state, self.browsers_are_chosen))
        with _as_usage_error():
            choose_probes(config, state)
            if not chosen.collectonly:
                if not state.invocation.is_worker:
                    self.output.claim(config)
                chosen.allure_report_dir = chosen.allure_report_dir or str(state.folder.allure_results)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        # As a marker, the filter also holds under -W error.
        item.add_marker(pytest.mark.filterwarnings(_BASE_URL_WARNING))


def _with_flags(suite: Suite, args: list[str], given: argparse.Namespace, invocation: Invocation) -> Suite:
    settings, names = suite.settings, {argument.partition("=")[0] for argument in args}
    recording = {key: getattr(given, flag[2:]) for key, flag in _RECORDING_FLAGS.items() if flag in names}
    changes = {
        "use": settings.use.model_copy(update=recording),
        "workers": invocation.workers or settings.workers,
        "chat": settings.chat.model_copy(update={"fail_on": given.fail_on or settings.chat.fail_on}),
        "retries": settings.retries if given.retries is None else given.retries,
        "repeat_each": given.repeat or (settings.repeat_each if invocation.kind == "run" else 1),
    }
    return replace(suite, settings=settings.model_copy(update=changes))


def _base_url(args: list[str]) -> str | None:
    """Reads --base-url by hand, as pytest-playwright declares this option only later."""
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


def _explained(parse: Callable[[str], object]) -> Callable[[str], object]:
    """argparse shows the text of an ArgumentTypeError, but not of a ValueError."""

    def parse_or_explain(text: str) -> object:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse_or_explain


def _repeats(text: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", text) or not 1 <= int(text) <= MOST_REPEATS:
        raise argparse.ArgumentTypeError(f"must be a number from 1 to {MOST_REPEATS}")
    return int(text)


def _seed(text: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise argparse.ArgumentTypeError("must be a whole number of up to 18 digits, such as 7")
    return int(text)


def _label(text: str) -> dict[str, Value]:
    name, has_value, value = text.partition("=")
    if not has_value:
        raise argparse.ArgumentTypeError("must be KEY=VALUE, such as prompt_version=7")
    return normalised({name: value})


def _shard(text: str) -> Shard:
    parts = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise argparse.ArgumentTypeError("must be K/N with K from 1 to N, such as 2/4")
    return Shard(number=int(parts[1]), total=int(parts[2]))
