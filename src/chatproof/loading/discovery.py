"""Find a suite. Every pytest run on the machine comes through here, so nothing heavy is imported."""

import os
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.parsers.json_file import read_json
from chatproof.loading.spelling import folded

CONFIG_NAME = "playwright.config.json"
_SCRIPTS = [f"playwright.config.{suffix}" for suffix in ("ts", "js", "mts", "mjs", "cts", "cjs")]
PROBES_FOR_ANY_SITE = ["probes/ordinary_question.json", "probes/forced_failures.py", "probes/safety.py"]


def find_config(start: Path) -> Path | None:
    """Returns the configuration in this folder, or in the nearest one above it."""
    return next((path for folder in (start, *start.parents) if (path := folder / CONFIG_NAME).is_file()), None)


def hint_at_script(config: Path | None) -> str | None:
    """Says that a playwright.config.ts or the like is not read, if one is nearer than the configuration in use."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / CONFIG_NAME).is_file() or (config and not folder.is_relative_to(config.parent.resolve())):
            break
        if script := next((folder / name for name in _SCRIPTS if (folder / name).is_file()), None):
            fix = f"write its settings as JSON into {CONFIG_NAME} beside it, with the same keys"
            return f"{os.path.relpath(script)} is not read, as chatproof runs no JavaScript configuration; {fix}"
    return None


def peek_test_dir(config: Path) -> Path:
    """Returns the test folder even of a faulty configuration, whose errors concern only those who run it."""
    try:
        data = read_json(config).data
    except InputError:
        data = {}
    name = {folded(key): value for key, value in data.items()}.get("testdir") if isinstance(data, dict) else None
    name = "e2e" if name is None else name
    # When the name is the faulty part, any folder may be meant.
    folder = config.parent / name if isinstance(name, str) else config.parent
    return (folder if folder.is_dir() or name == "e2e" else config.parent).resolve()


def has_python_files(folder: Path) -> bool:
    return folder.is_dir() and any(folder.rglob("*.py"))


def bundled_suite() -> Path:
    """Returns the suite that `chatproof init` copies: in the installed package, or at the root of a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "_suite" if (package / "_suite").is_dir() else package.parents[1]
