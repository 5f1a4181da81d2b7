"""Load playwright.config.json: choose its projects, fill in its variables, and validate it."""

import os
import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError

from chatproof.errors import InputError
from chatproof.host_rules import HostRules
from chatproof.loading.files import shown
from chatproof.loading.parsers.json_file import read_json
from chatproof.loading.parsers.tree import KeyPath, Tree, dotted
from chatproof.loading.validation import Problems, coerce, explain
from chatproof.model.addresses import web_address
from chatproof.model.backends import BackendName, ChannelName, over_http
from chatproof.model.settings import Project, Settings
from chatproof.redaction.configuration import note_secrets
from chatproof.redaction.secrets import Secrets
from chatproof.system.ports import free_port

_VARIABLE = re.compile(r"\$(?P<escape>\$)?\{(?P<name>[A-Za-z_]\w*)(?::-(?P<default>[^}]*))?\}")


@dataclass(frozen=True)
class Suite:
    """A folder and its configuration, in which paths are relative to that folder."""

    root: Path
    settings: Settings
    storage_state: Any = field(default=None, repr=False)
    secrets: Secrets = field(default_factory=Secrets, repr=False)
    project: str | None = None
    channel: ChannelName = "browser"

    @property
    def address(self) -> str:
        """Where the questions go: the page, or the backend's endpoint. It may hold a secret."""
        return (self.settings.use.base_url if self.channel == "browser" else self.settings.endpoint(self.channel)) or ""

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


def load_suite(
    config: Path | None,
    url: str | None = None,
    project: str | None = None,
    *,
    channel: ChannelName = "browser",
    will_browse: bool = True,
    will_log_in: bool = False,
) -> Suite:
    """Returns the suite of a configuration file, or the defaults in the current folder. `url` replaces its site.

    Where there are projects, it is the one named, or else the first. A command that asks no bot passes
    `will_browse=False`, and so needs no secrets. One that `will_log_in` needs no saved log-in.
    """
    names = [project] if project else None
    return load_projects(config, url, names, channel, will_browse=will_browse, will_log_in=will_log_in)[0]


def load_projects(
    config: Path | None,
    url: str | None,
    names: Sequence[str] | None,
    channel: ChannelName = "browser",
    *,
    will_browse: bool = True,
    will_log_in: bool = False,
) -> list[Suite]:
    """Returns a suite for each project named: for all with [], for the first with None. There is at least one."""
    misspelt: Problems = []
    if file := read_json(config) if config else None:
        file.check_limits()
        if not isinstance(file.data, dict):
            raise InputError(f"{file.place(())}: must be an object, in {{ }}")
        file = replace(file, data=coerce(file.data, Settings, misspelt))
    chosen = _choose_projects(file, names or [])[: 1 if names is None else None] if will_browse else []
    settings, written = Settings(), None
    if file:
        written = _without_unused_parts(file.data, chosen, url, channel, will_browse=will_browse)
        settings = _read_settings(file, written, dict(misspelt), will_log_in=will_log_in)
    root, secrets = config.parent.resolve() if config else Path.cwd(), Secrets()
    suites = []
    projects: list[Project | None] = [settings.projects[index] for index in chosen]
    for project in projects or [None]:
        own = _with_a_site(settings.for_project(project) if project else settings, url, channel)
        if will_browse:
            _check_address(own, channel, config, project)
        if host := HostRules.of(own).blocker_of(own.use.base_url or ""):
            raise InputError(f"chat.blockHosts: {host} blocks the site itself; remove it, or name only a subdomain")
        state = _read_storage_state(Path(own.use.storage_state)) if own.use.storage_state and not will_log_in else None
        note_secrets(secrets, own, state, written)
        suites.append(Suite(root, own, state, secrets, project.name if project else None, channel))
    return suites


def _check_address(settings: Settings, channel: ChannelName, config: Path | None, project: Project | None) -> None:
    where = f" in the project {project.name}" if project else ""
    if channel == "browser" and not settings.use.base_url:
        fix = f"set use.baseURL in {shown(config)}" if config else "write a suite with `chatproof init`"
        raise InputError(f"there is no site to test{where}: pass --url, or {fix}")
    if channel != "browser" and not settings.endpoint(channel):
        what = "hub" if channel == "signalr" else "HTTP endpoint"
        key = "use.baseURL" if getattr(settings.chat, channel).url else f"chat.{channel}.url"
        fix = f", or set {key} in {shown(config) if config else 'a configuration'}"
        raise InputError(f"there is no {what} to test{where}: pass its http:// or https:// address as --url{fix}")


def _with_a_site(settings: Settings, url: str | None, channel: ChannelName) -> Settings:
    """Points the settings at `url`, or else at the web server's port if they name no site."""
    if url is not None:
        try:
            if channel != "browser":
                return settings.backend_at(channel, web_address(over_http(url)))
            return settings.pointed_at(web_address(url))
        except ValueError as error:
            raise InputError(f"the URL {re.sub(r'[^/]*@|[?#].*', '', url)!r} {error}") from None
    if (server := settings.web_server) and server.port and not settings.use.base_url:
        return settings.pointed_at(f"http://localhost:{server.port}").model_copy(update={"web_server": server})
    return settings


def _without_unused_parts(
    data: Any, projects: list[int], url: str | None, channel: ChannelName, *, will_browse: bool
) -> Any:
    """Drops the parts that this command does not use, so that their variables need not be set."""
    data = deepcopy(data)
    for key in ["use", "projects", "webServer"] if not will_browse else ["webServer"] if url else []:
        data.pop(key, None)
    if projects:
        data["projects"] = [one if index in projects else {"name": "-"} for index, one in enumerate(data["projects"])]
    for _, use in _use_sections(data) if url else []:
        use.pop("baseURL", None)
    chat = data["chat"] if isinstance(data.get("chat"), dict) else {}
    for key in [] if will_browse else ["secrets", "effects"]:
        chat.pop(key, None)
    for name in get_args(BackendName):
        # Scripted replies still use another channel's section, so only its keys with an unset variable go.
        if isinstance(section := chat.get(name), dict) and not (will_browse and name == channel):
            chat[name] = {key: value for key, value in section.items() if not _lacks_a_variable(value)}
    return data


def _lacks_a_variable(value: Any) -> bool:
    problems: dict[KeyPath, str] = {}
    _expand_variables(value, (), {"FREE_PORT": "0", **os.environ}, problems)
    return bool(problems)


def _use_sections(data: Any) -> list[tuple[KeyPath, dict[str, Any]]]:
    """Returns the top level's `use`, and each project's, with the keys that lead to it."""
    holders: list[tuple[KeyPath, Any]] = [((), data)]
    holders += [(("projects", index), one) for index, one in enumerate(data.get("projects", []))]
    uses = [((*keys, "use"), holder.get("use")) for keys, holder in holders if isinstance(holder, dict)]
    return [(keys, use) for keys, use in uses if isinstance(use, dict)]


def _read_settings(file: Tree, data: Any, problems: dict[KeyPath, str], *, will_log_in: bool) -> Settings:
    needs_a_port = "${FREE_PORT" in str(data) and "FREE_PORT" not in os.environ
    data = _expand_variables(data, (), {"FREE_PORT": str(free_port() if needs_a_port else 0), **os.environ}, problems)
    is_remote = any(keys == ("use",) and use.get("connectOptions") for keys, use in _use_sections(data))
    for keys, use in _use_sections(data):
        fix = None if will_log_in else "save one with `chatproof login`, or correct the path"
        _make_absolute(use, (*keys, "storageState"), file.path.parent, fix, problems)
        program = (*keys, "launchOptions", "executablePath")
        if not (use.get("connectOptions") or is_remote):  # or else the path is one on the server
            _make_absolute(use.get("launchOptions"), program, file.path.parent, "correct the path", problems)
    if isinstance(name := data.get("testDir"), str) and not (file.path.parent / name).is_dir():
        problems.setdefault(("testDir",), f"testDir: there is no folder {name}; create it, or correct the name")
    try:
        settings = Settings.model_validate(data)
    except ValidationError as error:
        problems = dict(explain(error, Settings)) | problems
    if problems:
        raise InputError(*(f"{file.place(keys)}: {problem}" for keys, problem in problems.items()))
    return settings


def _expand_variables(value: Any, keys: KeyPath, variables: Mapping[str, str], problems: dict[KeyPath, str]) -> Any:
    """Replaces ${NAME} in strings that are already parsed, so that no value can break the JSON around it."""

    def lookup(match: re.Match[str]) -> str:
        name, default = match["name"], match["default"]
        if match["escape"]:
            return match[0][1:]
        if name not in variables and default is None:
            fix = f"set it, or for what is no secret, write ${{{name}:-default}}"
            problems[keys] = f"{dotted(keys)}: the environment variable {name} is not set; {fix}"
        return variables.get(name) or default or ""

    if isinstance(value, dict):
        return {key: _expand_variables(item, (*keys, key), variables, problems) for key, item in value.items()}
    if isinstance(value, list):
        return [_expand_variables(item, (*keys, index), variables, problems) for index, item in enumerate(value)]
    if isinstance(value, str) and "\0" in value:  # no path, command or variable can hold one
        problems[keys] = f"{dotted(keys)}: holds a NUL character; remove it"
    return _VARIABLE.sub(lookup, value) if isinstance(value, str) else value


def _make_absolute(section: Any, keys: KeyPath, root: Path, fix: str | None, problems: dict[KeyPath, str]) -> None:
    """Makes a path that goes to Playwright absolute. Without a `fix` to offer, the file need not be there."""
    if not isinstance(section, dict) or not isinstance(name := section.get(keys[-1]), str) or keys in problems:
        return
    path = (root / Path(name).expanduser()).absolute()
    section[keys[-1]] = str(path)
    if fix and not path.is_file():
        problems[keys] = f"{dotted(keys)}: there is no file {shown(path)}; {fix}"


def _read_storage_state(path: Path) -> Any:
    state = read_json(path).data
    if not isinstance(state, dict) or not {"cookies", "origins"} & state.keys():
        raise InputError(f"{shown(path)}: not a storage state; save one with `chatproof login`")
    return state


def _choose_projects(file: Tree | None, names: Sequence[str]) -> list[int]:
    """Returns the positions of the projects named, in any case, or of all. No variable is looked up yet."""
    listed = file.data.get("projects", []) if file else []
    written = [str(one.get("name", "")) if isinstance(one, dict) else "" for one in listed]
    known = [name.casefold() for name in written]
    for index, name in enumerate(known):
        if file and name and name in known[:index]:
            place = file.place(("projects", index, "name"))
            raise InputError(f'{place}: two projects are named "{written[index]}"; rename one')
    for name in names:
        if name.casefold() not in known:
            fix = f"the projects are {', '.join(written)}" if written else "list it under projects in the configuration"
            raise InputError(f'there is no project named "{name}"; {fix}')
    wanted = {name.casefold() for name in names}
    return [index for index, name in enumerate(known) if name in wanted or not names]
