"""The pytest plugin. Every pytest run on the machine loads this file, so the rest loads only for a suite's tests."""

import os
from pathlib import Path

import pytest

from chatproof.loading.discovery import find_config, peek_test_dir
from chatproof.plugin.invocation import Invocation


# Before conftest.py is read, so that its fixtures override ours, as ours do pytest-playwright's.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str], parser: pytest.Parser) -> None:
    options = early_config.known_args_namespace
    given = (plugin for plugin in early_config.invocation_params.plugins or () if isinstance(plugin, Invocation))
    if options.help or options.version:
        return
    if invocation := next(given, None) or Invocation.of_this_worker() or _suite_in_scope(early_config):
        from chatproof.plugin.activation import activate

        activate(early_config, args, parser, invocation)


def _suite_in_scope(config: pytest.Config) -> Invocation | None:
    options, here = config.known_args_namespace, config.invocation_params.dir
    # What does not exist is the value of an option that pytest does not know yet.
    named = [here / name.partition("::")[0] for name in options.file_or_dir]
    paths = list(filter(os.path.exists, named))  # Path.exists raises for what is too long to be a name
    if not paths and here == config.rootpath:
        paths = [path for pattern in config.getini("testpaths") for path in here.glob(pattern)]
    ignored = [(here / name).resolve() for name in options.ignore or []]
    for path in map(Path.resolve, paths or [here]):
        if config_file := find_config(path):
            tests = peek_test_dir(config_file)
            is_wanted = path.is_relative_to(tests) or (tests.is_dir() and tests.is_relative_to(path))
            if is_wanted and not any(map(tests.is_relative_to, ignored)):
                return Invocation(config_file, tests)
    return None
