"""`chatproof run` is pytest, with defaults and exit statuses of its own."""

import os
from importlib import import_module
from pathlib import Path

import pytest

from chatproof.cli.status import Status
from chatproof.garbage import loaded_for_good
from chatproof.loading.discovery import find_config, peek_test_dir
from chatproof.plugin.invocation import Invocation

_NO_SUITE = Path(__file__).resolve().parents[1] / "plugin" / "no_suite.py"


def run_suite(arguments: list[str], url: str | None, workers: int | None, out: Path | None) -> Status:
    config_file = find_config(Path.cwd()) or _config_of_a_path(arguments)
    if config_file and (tests := peek_test_dir(config_file)).is_dir():
        defaults = [f"--rootdir={config_file.parent}"]
    else:
        tests = _NO_SUITE
        defaults = [f"--rootdir={config_file.parent if config_file else Path.cwd()}", "-c", os.devnull, "--noconftest"]
    if not {"-q", "-qq", "--quiet"} & set(arguments):
        defaults += ["-o", "verbosity_test_cases=1", "--no-header"]
    # Before pytest would rewrite the asserts in all of it, which is slow where it cannot keep the result.
    with loaded_for_good():
        import_module("chatproof.plugin.activation")
    invocation = Invocation(config_file, tests, url, workers, out, names_probe_files=True)
    return _status(pytest.main([str(tests), *defaults, *arguments], plugins=[invocation]), invocation)


def _config_of_a_path(arguments: list[str]) -> Path | None:
    """Lets `chatproof run path/to/suite` work from anywhere."""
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
