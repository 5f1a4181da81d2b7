"""Load playwright.config.json."""

import os
import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from chatproof.errors import InputError
from chatproof.loading.json_file import JsonFile, KeyPath, read_json, shown
from chatproof.loading.problems import dotted, explain
from chatproof.model.address import web_address
from chatproof.model.settings import Settings

_VARIABLE = re.compile(r"\$(?P<escape>\$)?\{(?P<name>[A-Za-z_]\w*)(?::-(?P<default>[^}]*))?\}")


@dataclass(frozen=True)
class Suite:
    """A folder and its configuration, in which paths are relative to that folder."""

    root: Path
    settings: Settings
    storage_state: Any = field(default=None, repr=False)

    @property
    def test_dir(self) -> Path:
        return (self.root / self.settings.test_dir).resolve()

    @property
    def probe_dir(self) -> Path:
        return self.root / self.settings.chat.probe_dir

    def out_dir(self, chosen: Path | None) -> Path:
        return chosen.absolute() if chosen else self.root / "reports"

    def history_dir(self, out_dir: Path) -> Path:
        chosen = self.settings.chat.history_dir
        return self.root / chosen if chosen else out_dir / "history"


def load_suite(config: Path | None, url: str | None = None, *, will_browse: bool = True) -> Suite:
    """The suite of a configuration file, or the defaults in the current folder. `url` replaces its own site.

    A command that opens no browser passes `will_browse=False`, and so needs no secrets and no saved log-in.
    """
    settings = Settings()
    if config:
        unused = ["use", "webServer"] if not will_browse else ["webServer"] if url else []
        settings = _read_settings(read_json(config), unused, url)
    if url is not None:
        try:
            settings = settings.pointed_at(web_address(url))
        except ValueError as error:
            raise InputError(f"the URL {url!r} {error}") from None
    elif (server := settings.web_server) and server.port and not settings.use.base_url:
        settings = settings.pointed_at(f"http://localhost:{server.port}").model_copy(update={"web_server": server})
    if will_browse and not settings.use.base_url:
        fix = f"set use.baseURL in {shown(config)}" if config else "write a suite with `chatproof init`"
        raise InputError(f"there is no site to test: pass --url, or {fix}")
    state = _read_storage_state(Path(settings.use.storage_state)) if settings.use.storage_state else None
    return Suite(config.parent.resolve() if config else Path.cwd(), settings, state)


def _read_settings(file: JsonFile, unused: list[str], url: str | None) -> Settings:
    problems: dict[KeyPath, str] = {}
    data = file.data
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if key not in unused}
        if url and isinstance(data.get("use"), dict):
            data["use"] = {key: value for key, value in data["use"].items() if key != "baseURL"}
    data = _expand(data, (), {"FREE_PORT": str(_free_port()), **os.environ}, problems)
    _anchor_files(data, file.path.parent, problems)
    _check_test_dir(data, file.path.parent, problems)
    try:
        settings = Settings.model_validate(data)
    except ValidationError as error:
        problems = dict(explain(error, Settings)) | problems
    if problems:
        raise InputError(*(f"{file.place(keys)}: {problem}" for keys, problem in problems.items()))
    return settings


def _expand(value: Any, keys: KeyPath, variables: Mapping[str, str], problems: dict[KeyPath, str]) -> Any:
    """Replace ${NAME} in parsed strings, so that no value can break the JSON around it."""

    def lookup(match: re.Match[str]) -> str:
        name, default = match["name"], match["default"]
        if match["escape"]:
            return match[0][1:]
        if name not in variables and default is None:
            problems[keys] = (
                f"{dotted(keys)}: the environment variable {name} is not set; set it, or write ${{{name}:-default}}"
            )
        return variables.get(name) or default or ""

    if len(keys) > 8:  # deeper than any valid key
        return value
    if isinstance(value, dict):
        return {key: _expand(item, (*keys, key), variables, problems) for key, item in value.items()}
    if isinstance(value, list):
        return [_expand(item, (*keys, index), variables, problems) for index, item in enumerate(value)]
    if isinstance(value, str) and "\0" in value:  # no path, command or variable can hold one
        problems[keys] = f"{dotted(keys)}: holds a NUL character; remove it"
    return _VARIABLE.sub(lookup, value) if isinstance(value, str) else value


def _anchor_files(data: Any, root: Path, problems: dict[KeyPath, str]) -> None:
    """Make the paths that go to Playwright absolute, and check that the files are there."""
    for keys in [("use", "storageState"), ("use", "launchOptions", "executablePath")]:
        section = data
        for key in keys[:-1]:
            section = section.get(key) if isinstance(section, dict) else None
        if not isinstance(section, dict) or not isinstance(name := section.get(keys[-1]), str) or keys in problems:
            continue
        path = (root / Path(name).expanduser()).absolute()
        section[keys[-1]] = str(path)
        if not path.is_file():
            problems[keys] = f"{dotted(keys)}: there is no file {shown(path)}; create it, or correct the path"


def _check_test_dir(data: Any, root: Path, problems: dict[KeyPath, str]) -> None:
    name = data.get("testDir") if isinstance(data, dict) else None
    if isinstance(name, str) and not (root / name).is_dir():
        problems.setdefault(("testDir",), f"testDir: there is no folder {name}; create it, or correct the name")


def _read_storage_state(path: Path) -> Any:
    state = read_json(path).data
    if not isinstance(state, dict) or not {"cookies", "origins"} & state.keys():
        raise InputError(f"{shown(path)}: not a storage state; save one with `playwright open --save-storage=FILE URL`")
    return state


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
