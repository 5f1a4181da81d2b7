"""The command that runs one test again, from the folder where the run was started."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

import pytest

from chatproof.plugin.state import CHANNEL, PROJECT, State, parameter, probe_of
from chatproof.redaction.tokens import without_secrets

_URL_VARIABLE = "CHATPROOF_URL"


def rerun_command(item: pytest.Item, state: State) -> str:
    config, invocation, probe = item.config, state.invocation, probe_of(item)
    words = ["chatproof", invocation.kind] if invocation.names_probe_files else ["pytest"]
    if state.suite.test_dir == invocation.tests:  # else there is no suite, and the test is chatproof's own
        words.append(_test_of(item))
    if probe:
        named = config.option.file_or_dir[1:] if invocation.names_probe_files else []
        words += [path for path in named if path not in config.args]
        # With "=", as pytest would read a separate value as an option, a path or a file of arguments.
        words.append(f"--probe={probe.id}")
    for flag, value in [
        ("--project", parameter(item, PROJECT)),
        ("--browser", _is_given("--browser", config) and parameter(item, "browser_name")),
        ("--channel", state.suite.channel != "browser" and state.suite.channel),
        ("--device", config.option.device),
        ("--browser-channel", config.option.browser_channel),
        ("--repeat", config.option.repeat),
    ]:
        words += [f"{flag}={value}"] if value else []
    if invocation.out and not state.shard:  # a shard's folder is yet to be merged
        words.append(f"--out={_from_start(state.suite.out_dir(invocation.out), config)}")
    return " ".join([*map(quoted, words), *_site(config, state)])


def quoted(word: str) -> str:
    """Quotes a word for a POSIX shell. No "##" is left for a CI server to take as the start of a command."""
    return re.sub(r"(?<=#)#", "''#", shlex.quote(word))


def relative(path: Path, folder: Path) -> str:
    with suppress(ValueError):  # it is on another drive
        path = Path(os.path.relpath(path, folder))
    return path.as_posix()


def _test_of(item: pytest.Item) -> str:
    """Names only the function where options say the rest, as pytest may spell a probe's id otherwise next time."""
    given = set(item.callspec.params) if hasattr(item, "callspec") else set()
    has_browsers = len(item.config.option.browser) > 1 and CHANNEL not in given
    # With projects, those are the projects' browsers.
    has_browsers_from_elsewhere = has_browsers and not _is_given("--browser", item.config) and PROJECT not in given
    name = item.nodeid.partition("::")[2]
    if not (has_browsers_from_elsewhere or given - {"probe", "browser_name", PROJECT, CHANNEL}):
        name = name.partition("[")[0]
    return f"{_from_start(item.path, item.config)}::{name}"


def _site(config: pytest.Config, state: State) -> list[str]:
    """Returns the quoted option for the site. An address that may hold a secret is left to a variable."""
    url = state.invocation.url
    flag = "--url" if state.invocation.names_probe_files else "--base-url"
    if url is None and (_is_given("--base-url", config) or os.environ.get("PYTEST_BASE_URL")):
        url = state.suite.settings.use.base_url
    if not url:
        return []
    if url == without_secrets(url) == state.suite.secrets.redact(url):
        return [flag, quoted(url)]
    names = sorted(name for name, value in os.environ.items() if value == url and re.fullmatch(r"[A-Z]\w*", name))
    return [flag, f'"${{{names[0] if names else _URL_VARIABLE}:?set it to the address that was tested}}"']


def _is_given(flag: str, config: pytest.Config) -> bool:
    return any(str(argument).partition("=")[0] == flag for argument in config.invocation_params.args)


def _from_start(path: Path, config: pytest.Config) -> str:
    name = relative(path, config.invocation_params.dir)
    return f"./{name}" if name.startswith(("-", "@")) else name
