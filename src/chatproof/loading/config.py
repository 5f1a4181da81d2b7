"""Load playwright.config.json: choose its projects, fill in its variables, and validate it."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError

from chatproof.errors import InputError
from chatproof.host_rules import HostRules
from chatproof.loading.discovery import has_python_files, hint_at_script
from chatproof.loading.files import shown
from chatproof.loading.parsers.json_file import read_json
from chatproof.loading.parsers.tree import KeyPath, Tree, dotted
from chatproof.loading.playwright_keys import misspelt_keys, take_out_unused_keys
from chatproof.loading.validation import Problems, coerce, explain
from chatproof.model.addresses import web_address
from chatproof.model.backends import BackendName, ChannelName, over_http
from chatproof.model.settings import Project, Settings
from chatproof.model.spelled import as_flag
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
    warnings: tuple[str, ...] = ()
    """What of the user's configuration is not used. It is the same for each project."""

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
    `will_browse=False`, and so needs no secrets. One that `will_log_in` needs no saved log-in. The suite's
    warnings are printed.
    """
    names = [project] if project else None
    suite = load_projects(config, url, names, channel, will_browse=will_browse, will_log_in=will_log_in)[0]
    warn_once(suite.warnings)
    return suite


def secrets_of_the_site(config: Path | None, suite: Suite) -> Secrets:
    """Returns the secrets for a command that asks no bot. It needs none of the site's variables, but must hide them."""
    try:
        return load_projects(config, None, [])[0].secrets
    except InputError:
        return suite.secrets


@cache
def warn_once(warnings: tuple[str, ...]) -> None:
    """Prints a suite's warnings, however often the command loads it. They hold no text of the user's."""
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)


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
    unused, hint = None, hint_at_script(config)
    if file := read_json(config) if config else None:
        file.check_limits()
        if not isinstance(file.data, dict):
            raise InputError(f"{file.place(())}: must be an object, in {{ }}")
        file = replace(file, data=coerce(file.data, Settings, misspelt))
        if unused := take_out_unused_keys(file.data):
            unused = f"{file.path.name}: {unused}"
        _name_projects(file.data)
    chosen = _choose_projects(file, names or [])[: 1 if names is None else None] if will_browse else []
    settings, written = Settings(), None
    if file:
        written = _without_unused_parts(file.data, chosen, url, channel, will_browse=will_browse)
        settings = _read_settings(file, written, dict(misspelt), will_log_in=will_log_in)
    root, secrets = config.parent.resolve() if config else Path.cwd(), Secrets()
    suites = []
    projects: list[Project | None] = [settings.projects[index] for index in chosen]
    # The servers start once for the whole run.
    servers = [*settings.web_server, *(server for index in chosen for server in settings.projects[index].web_server)]
    servers = [server for index, server in enumerate(servers) if server not in servers[:index]]
    warnings = tuple(filter(None, [hint, unused, _tests_left_out(root, settings)]))
    for project in projects or [None]:
        own = settings.for_project(project) if project else settings
        own = _with_a_site(own.model_copy(update={"use": own.use.with_fallbacks()}), url, channel)
        own = own.model_copy(update={"web_server": servers})
        if will_browse and (missing := _missing_address(own, channel, config, project)):
            raise InputError(*filter(None, [missing, hint]))
        if host := HostRules.of(own).blocker_of(own.use.base_url or ""):
            raise InputError(f"chat.blockHosts: {host} blocks the site itself; remove it, or name only a subdomain")
        state = None if will_log_in else _read_storage_state(own.use.storage_state)
        note_secrets(secrets, own, state, written)
        suites.append(Suite(root, own, state, secrets, project.name if project else None, channel, warnings))
    return suites


def _tests_left_out(root: Path, settings: Settings) -> str | None:
    """Warns where testDir names Playwright's own tests, while chatproof's are in their usual folder."""
    usual = Settings.model_fields["test_dir"].default
    if settings.test_dir == usual or has_python_files(root / settings.test_dir) or not has_python_files(root / usual):
        return None
    return f'testDir has no Python tests, and those in {usual} do not run; to run them, set "testDir": "{usual}"'


def _missing_address(
    settings: Settings, channel: ChannelName, config: Path | None, project: Project | None
) -> str | None:
    where = f" in the project {project.name}" if project else ""
    if channel == "browser" and not settings.use.base_url:
        fix = f"set use.baseURL in {shown(config)}" if config else "write a suite with `chatproof init`"
        return f"there is no site to test{where}: pass --url, or {fix}"
    if channel != "browser" and not settings.endpoint(channel):
        what = "hub" if channel == "signalr" else "HTTP endpoint"
        key = "use.baseURL" if getattr(settings.chat, channel).url else f"chat.{channel}.url"
        fix = f", or set {key} in {shown(config) if config else 'a configuration'}"
        return f"there is no {what} to test{where}: pass its http:// or https:// address as --url{fix}"
    return None


def _with_a_site(settings: Settings, url: str | None, channel: ChannelName) -> Settings:
    """Points the settings at `url`, or else at the web server's port if they name no site."""
    if url is not None:
        try:
            if channel != "browser":
                return settings.backend_at(channel, web_address(over_http(url)))
            return settings.pointed_at(web_address(url))
        except ValueError as error:
            raise InputError(f"the URL {re.sub(r'[^/]*@|[?#].*', '', url)!r} {error}") from None
    if len(settings.web_server) == 1 and (port := settings.web_server[0].port) and not settings.use.base_url:
        return settings.pointed_at(f"http://localhost:{port}")
    return settings


def _without_unused_parts(
    data: Any, projects: list[int], url: str | None, channel: ChannelName, *, will_browse: bool
) -> Any:
    """Drops the parts that this command does not use, so that their variables need not be set."""
    data = deepcopy(data)
    for key in [] if will_browse else ["use", "projects", "webServer"]:
        data.pop(key, None)
    if projects:
        data["projects"] = [one if index in projects else {"name": "-"} for index, one in enumerate(data["projects"])]
    for holder in [data, *data.get("projects", [])] if url else []:
        if isinstance(holder, dict):
            holder.pop("webServer", None)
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
    """Returns the top level's `use`, each project's, and their `contextOptions`, with the keys that lead to it."""
    holders: list[tuple[KeyPath, Any]] = [((), data)]
    holders += [(("projects", index), one) for index, one in enumerate(data.get("projects", []))]
    uses = [((*keys, "use"), holder.get("use")) for keys, holder in holders if isinstance(holder, dict)]
    uses += [((*keys, "contextOptions"), use.get("contextOptions")) for keys, use in uses if isinstance(use, dict)]
    return [(keys, use) for keys, use in uses if isinstance(use, dict)]


def _read_settings(file: Tree, data: Any, problems: dict[KeyPath, str], *, will_log_in: bool) -> Settings:
    needs_a_port = "${FREE_PORT" in str(data) and "FREE_PORT" not in os.environ
    data = _expand_variables(data, (), {"FREE_PORT": str(free_port() if needs_a_port else 0), **os.environ}, problems)
    is_remote = any(keys == ("use",) and use.get("connectOptions") for keys, use in _use_sections(data))
    for keys, use in _use_sections(data):
        fix = None if will_log_in else "save one with `chatproof login`, or correct the path"
        _make_absolute(use, (*keys, "storageState"), file.path.parent, fix, problems)
        if isinstance(state := use.get("storageState"), dict) and not _is_a_storage_state(state):
            place = (*keys, "storageState")
            problems[place] = f'{dotted(place)}: must name a file, or have "cookies" or "origins"'
        for index, certificate in enumerate(use.get("clientCertificates") or []):
            for name in ("certPath", "keyPath", "pfxPath"):
                place = (*keys, "clientCertificates", index, name)
                _make_absolute(certificate, place, file.path.parent, "correct the path", problems)
        program = (*keys, "launchOptions", "executablePath")
        if not (use.get("connectOptions") or is_remote):  # or else the path is one on the server
            _make_absolute(use.get("launchOptions"), program, file.path.parent, "correct the path", problems)
    if isinstance(name := data.get("testDir"), str) and not (file.path.parent / name).is_dir():
        problems.setdefault(("testDir",), f"testDir: there is no folder {name}; create it, or correct the name")
    try:
        settings = Settings.model_validate(data)
    except ValidationError as error:
        problems = dict(explain(error, Settings)) | dict(misspelt_keys(data)) | problems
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


def _is_a_storage_state(state: Any) -> bool:
    return isinstance(state, dict) and bool({"cookies", "origins"} & state.keys())


def _read_storage_state(written: str | dict[str, Any] | None) -> Any:
    if not isinstance(written, str):
        return written
    if not _is_a_storage_state(state := read_json(path := Path(written)).data):
        raise InputError(f"{shown(path)}: not a storage state; save one with `chatproof login`")
    return state


def _name_projects(data: dict[str, Any]) -> None:
    for number, project in enumerate(data.get("projects", []), start=1):
        if isinstance(project, dict) and project.get("name") is None:
            project["name"] = f"project-{number}"


def _choose_projects(file: Tree | None, names: Sequence[str]) -> list[int]:
    """Returns the positions of the projects named, in any case, or of all that run by default."""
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
    if names:
        return [index for index, name in enumerate(known) if name in map(str.casefold, names)]
    chosen = [index for index, project in enumerate(listed) if _runs_by_default(project)]
    if listed and not chosen:
        raise InputError(f"no project runs by default; pass --project with one of {', '.join(written)}")
    return chosen


def _runs_by_default(project: Any) -> bool:
    """A faulty project does, so that its fault is reported."""
    written = project.get("default") if isinstance(project, dict) else None
    return as_flag(str(_expand_variables(written, (), os.environ, {}))) is not False
