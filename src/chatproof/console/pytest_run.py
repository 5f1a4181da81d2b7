"""`chatproof run`, and any command that is pytest with defaults and exit statuses of its own."""

import os
import time
from collections.abc import Generator, Sequence
from importlib import import_module
from pathlib import Path

import pytest

from chatproof.console.exiting import Status
from chatproof.errors import InputError
from chatproof.loading.discovery import find_config, has_python_files, peek_test_dir
from chatproof.plugin.invocation import Invocation, RunKind
from chatproof.plugin.private_pytest import settings_file
from chatproof.reports.full_disk import FullDiskError, check_for_room, full_disk_behind
from chatproof.system.heavy_loading import loaded_for_good

_NO_SUITE = Path(__file__).resolve().parents[1] / "plugin" / "no_suite.py"


class _PlainUsageErrors:
    """pytest would put the usage of "pytest.main()" before the cause, and its own paths after it."""

    @pytest.hookimpl(wrapper=True)
    def pytest_cmdline_parse(self) -> Generator[None, pytest.Config, pytest.Config]:
        try:
            return (yield)
        except pytest.UsageError as error:
            if not str(error).startswith("usage: "):
                raise
            cause = str(error).partition(": error: ")[2].partition("\n  inifile: ")[0]
            raise pytest.UsageError(cause.removeprefix("argument ")) from None

    @pytest.hookimpl(wrapper=True)
    def pytest_cmdline_main(self) -> Generator[None, int, int]:
        """A full disk is no bad usage."""
        try:
            return (yield)
        except pytest.UsageError as error:
            raise full_disk_behind(error) or error from None


def did_not_start(arguments: list[str], out: Path | None, kind: RunKind) -> None:
    """Moves the last results away, where a command ends before the plugin is there to do it."""
    from chatproof.plugin.output import move_stale_results

    if not {"--co", "--collect-only"} & set(arguments):
        move_stale_results(Invocation(_config_file(arguments), _NO_SUITE, out=out, kind=kind), time.time())


def run_pytest(
    arguments: list[str],
    url: str | None,
    workers: int | None,
    out: Path | None,
    kind: RunKind = "run",
    plugins: Sequence[object] = (),
) -> Status:
    """Runs the suite. A feature joins in with `plugins` that have the hooks of `plugin.hooks`."""
    config_file = _config_file(arguments)
    has_a_suite = config_file and _has_python_tests(config_file)
    tests = peek_test_dir(config_file) if config_file and has_a_suite else _NO_SUITE
    defaults = [f"--rootdir={config_file.parent if config_file else Path.cwd()}"]
    try:
        check_for_room()  # pytest needs temporary files before it loads a plugin
        defaults += _pytest_settings(tests) if has_a_suite else ["-c", os.devnull, "--noconftest"]
    except (InputError, FullDiskError):
        did_not_start(arguments, out, kind)
        raise
    if not {"-q", "-qq", "--quiet"} & set(arguments):
        defaults += ["-o", "verbosity_test_cases=1", "--no-header"]
    # Before pytest would rewrite the asserts in all of it, which is slow where it cannot keep the result.
    with loaded_for_good():
        import_module("chatproof.plugin.activation")
    invocation = Invocation(config_file, tests, url, workers, out, names_probe_files=True, kind=kind)
    code = pytest.main([str(tests), *defaults, *arguments], plugins=[invocation, _PlainUsageErrors(), *plugins])
    return _status(code, invocation)


def _has_python_tests(config_file: Path) -> bool:
    """A folder of Playwright's own *.spec.ts does not count, unless a conftest.py would be lost without it."""
    tests = peek_test_dir(config_file)
    return has_python_files(tests) or (tests.is_dir() and config_file.with_name("conftest.py").is_file())


def _pytest_settings(tests: Path) -> list[str]:
    """pytest looks only above all the paths named, so a probe file from elsewhere would hide the suite's settings."""
    if any(word.startswith(("-c", "--config-file")) for word in os.environ.get("PYTEST_ADDOPTS", "").split()):
        return []
    try:
        settings = settings_file(tests)
    except pytest.UsageError as error:
        raise InputError(str(error)) from None
    return [f"--config-file={settings}"] if settings else []


def _config_file(arguments: list[str]) -> Path | None:
    """Lets `chatproof run path/to/suite` work from anywhere."""
    if config_file := find_config(Path.cwd()):
        return config_file
    first = arguments[0].partition("::")[0] if arguments else ""
    return find_config(Path(first).resolve()) if os.path.exists(first) else None  # noqa: PTH110 (never raises)


def _status(code: int, invocation: Invocation) -> Status:
    if invocation.was_interrupted:
        return Status.INTERRUPTED
    if invocation.failed:
        return Status.FAILED
    if invocation.broken or code == pytest.ExitCode.INTERNAL_ERROR:
        return Status.BROKEN
    return {0: Status.PASSED, 1: Status.FAILED}.get(code, Status.BAD_INPUT)
