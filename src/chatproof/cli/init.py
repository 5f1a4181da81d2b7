"""`chatproof init` writes a new suite, from the one that ships with the package."""

import json
import sys
from dataclasses import replace
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

from chatproof.browser.chat_page import ChatPage
from chatproof.cli.detect import config_for, detect, tell_variables, write_selectors
from chatproof.console.refusal import ask_for_refusal, out_of_scope_file
from chatproof.console.reply_timeout import reply_timeout_ms, with_reply_timeout
from chatproof.errors import BrokenError, InputError
from chatproof.loading.config import load_suite
from chatproof.loading.discovery import CONFIG_NAME, PROBES_FOR_ANY_SITE, bundled_suite
from chatproof.loading.files import shown
from chatproof.loading.parsers.json_edit import set_values
from chatproof.model.settings import Chat
from chatproof.redaction.terminal import guard_streams
from chatproof.system.writing import write_new

_ACCESSIBILITY = "e2e/test_accessibility.py"
_FOR_ANY_SITE = [
    *("playwright.config.schema.json", "probes.schema.json", ".vscode/settings.json"),
    *("pages/__init__.py", "reports/README.md", *PROBES_FOR_ANY_SITE),
    *("e2e/test_conversations.py", "e2e/test_forced_failures.py", "e2e/test_in_scope.py", _ACCESSIBILITY),
]
_FOR_THE_DEMO = [CONFIG_NAME, "conftest.py", "e2e/*.py", "pages/*.py", "probes/*.*"]
_FOR_A_NEW_SITE = ["conftest.py", "pages/site_chat.py", "probes/in_scope.json"]
_OUT_OF_SCOPE_FILE = Path("probes/out_of_scope.json")
# The `timeout` of a test leaves room for a conversation with this many slow replies.
_REPLIES_IN_A_TEST = 6
_TEST_TIMEOUT_MS = _REPLIES_IN_A_TEST * Chat.model_fields["reply_timeout"].default
_GITIGNORE = "__pycache__/\n.pytest_cache/\n/reports/*\n!/reports/README.md\n"
_PYPROJECT = """\
[project]
name = "chat-tests"
version = "0.1.0"
requires-python = ">=3.11"
# chatproof is not on PyPI: name its wheel or its git repository, as "chatproof @ URL".
dependencies = [{dependency}]

[tool.setuptools]
packages = []

[tool.pytest.ini_options]
testpaths = ["e2e"]
markers = ["smoke: the few tests to run on every change"]
"""


def write_suite(folder: Path, url: str | None, reply_timeout: str | None, workers: int | None) -> None:
    """Write a suite for the demo, or for the site at `url`, whose selectors and refusal are then learned."""
    where = "" if folder.resolve() == Path.cwd() else f" in {folder}"
    timeout_ms = reply_timeout_ms(reply_timeout)
    if url is None:
        _set_limits(folder, _write(folder, _bundled(_FOR_THE_DEMO)), timeout_ms, workers)
        print(f"\nNext{where}: `chatproof run` tests the demo site, and `chatproof report` makes the report.")
        return
    suite = with_reply_timeout(load_suite(None, url), timeout_ms)
    guard_streams(suite.secrets, sys.stdout, sys.stderr)
    config = {"$schema": "./playwright.config.schema.json", "timeout": _TEST_TIMEOUT_MS, **config_for(url)}
    templates = files(__package__) / "new_site"
    own = {Path(name): (templates / f"{Path(name).name}.txt").read_bytes() for name in _FOR_A_NEW_SITE}
    written = _write(folder, {Path(CONFIG_NAME): f"{json.dumps(config, indent=2)}\n".encode()} | own)
    _set_limits(folder, written, timeout_ms, workers)
    if Path(CONFIG_NAME) not in written:
        print(f"\nNext{where}: `chatproof detect --url URL` pins the widget in the configuration that was kept.")
        return
    print()
    tell_variables(config)
    try:
        selectors = detect(suite, ChatPage, None)
    except BrokenError as error:
        raise BrokenError(f"{error}\nThe suite is written. Then run `chatproof detect`{where}.") from None
    write_selectors(folder / CONFIG_NAME, selectors)
    pinned = replace(suite, settings=suite.settings.with_selectors(selectors))
    learned = ask_for_refusal(pinned, workers)
    if learned.timeout_advice:
        print(learned.timeout_advice)
        if (workers or suite.settings.workers) > 1:
            print("If it answers one question at a time, also pass --workers 1.")
        print(f"To set the suite up with that, delete {shown(folder / CONFIG_NAME)} and run `chatproof init` again.")
    if refusal := learned.sentence:
        # In the configuration, ${NAME} would be a variable.
        set_values(folder / CONFIG_NAME, ["chat"], {"refusal": refusal.replace("${", "$${")})
        print(f"Set as chat.refusal in {shown(folder / CONFIG_NAME)}.")
        _write_new(folder, {_OUT_OF_SCOPE_FILE: out_of_scope_file()})
    print()
    print(f"Next{where}: `chatproof draft` writes probes from the site's help pages; or fill in probes/in_scope.json.")
    print("Then `chatproof run` tests, and `chatproof report` makes the report.")


def _set_limits(folder: Path, written: list[Path], timeout_ms: int | None, workers: int | None) -> None:
    """Write the options into a new configuration. For one that was kept, say what to set by hand."""
    path, values = folder / CONFIG_NAME, dict[str, int]()
    if timeout_ms:
        values |= {"chat.replyTimeout": timeout_ms, "timeout": max(_REPLIES_IN_A_TEST * timeout_ms, _TEST_TIMEOUT_MS)}
    if workers:
        values["workers"] = workers
    if not values:
        return
    listed = ", ".join(f"{key} to {value}" for key, value in values.items())
    if Path(CONFIG_NAME) not in written:
        print(f"\nThe options are not saved, as {shown(path)} was kept. In that file, set {listed}.")
        return
    for name, value in values.items():
        *section, key = name.split(".")
        set_values(path, section, {key: value})
    print(f"\nSet {listed} in {shown(path)}.")


def _bundled(patterns: list[str]) -> dict[Path, bytes]:
    suite = bundled_suite()
    return {path.relative_to(suite): path.read_bytes() for pattern in patterns for path in sorted(suite.glob(pattern))}


def _write(folder: Path, own: dict[Path, bytes]) -> list[Path]:
    """Write these files and those that every suite has. Return the names of those that were not there already."""
    source = _installed_from()
    project = _PYPROJECT.format(dependency=json.dumps(f"chatproof @ {source}") if source else "")
    common = {Path(".gitignore"): _GITIGNORE.encode(), Path("pyproject.toml"): project.encode()}
    written = _write_new(folder, own | _bundled(_FOR_ANY_SITE) | common)
    if Path(_ACCESSIBILITY) in written:
        path = shown(folder / _ACCESSIBILITY)
        print(f"\nFour tests check the widget's accessibility. To switch them off, delete {path}.")
    return written


def _write_new(folder: Path, contents: dict[Path, bytes]) -> list[Path]:
    written = []
    for name, content in sorted(contents.items()):
        path = folder / name
        try:
            if path.exists() or path.is_symlink():
                print(f"kept   {shown(path)} (it was there already)")
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            write_new(path, content)
        except OSError as error:
            raise InputError(f"{shown(path)}: cannot be written: {error.strerror}; choose another folder") from None
        print(f"wrote  {shown(path)}")
        written.append(name)
    return written


def _installed_from() -> str | None:
    """Return the address from which pip installed chatproof, without any credentials."""
    origin = json.loads(distribution("chatproof").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        return None
    parts = urlsplit(origin["url"])
    host = parts.netloc if parts.username == "git" and not parts.password else parts.netloc.rpartition("@")[2]
    url = f"{parts.scheme}://{host}{parts.path}"
    return f"{vcs['vcs']}+{url}@{vcs['commit_id']}" if (vcs := origin.get("vcs_info")) else url
