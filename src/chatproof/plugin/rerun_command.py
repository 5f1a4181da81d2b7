"""The command that runs one test again, from the folder where the run was started."""

import os
import re
import shlex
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
        # With "=", as pytest would read a separate value as an option, a path or a file of arguments.
        words += [*_probe_files(config, state), f"--probe={probe.id}"]
    words += _setting(item)
    for flag, value in [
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


def _test_of(item: pytest.Item) -> str:
    """Names only the function where options say the rest, as pytest may spell a probe's id otherwise next time."""
    name = item.nodeid.partition("::")[2]
    return f"{_from_start(item.path, item.config)}::{name if _needs_whole_id(item) else name.partition('[')[0]}"


def _needs_whole_id(item: pytest.Item) -> bool:
    given = set(item.callspec.params) if hasattr(item, "callspec") else set()
    has_browsers = len(item.config.option.browser) > 1 and CHANNEL not in given
    has_browsers_from_elsewhere = has_browsers and not _is_given("--browser", item.config)
    has_its_own = bool(given - {"probe", "browser_name", PROJECT, CHANNEL})
    # With projects, those are the projects' browsers.
    return has_its_own or (has_browsers_from_elsewhere and PROJECT not in given)


def _setting(item: pytest.Item) -> list[str]:
    project, browser = parameter(item, PROJECT), parameter(item, "browser_name")
    words = [f"--project={project}"] if project else []
    return words + ([f"--browser={browser}"] if browser and _is_given("--browser", item.config) else [])


def _probe_files(config: pytest.Config, state: State) -> list[str]:
    paths = config.option.file_or_dir[1:] if state.invocation.names_probe_files else []
    return [path for path in paths if path not in config.args]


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
    try:
        name = Path(os.path.relpath(path, config.invocation_params.dir)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()
    return f"./{name}" if name.startswith(("-", "@")) else name
