"""Find a suite. Every pytest run on the machine comes through here, so nothing heavy is imported."""

from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.parsers.json_file import read_json
from chatproof.loading.spelling import folded

CONFIG_NAME = "playwright.config.json"
PROBES_FOR_ANY_SITE = ["probes/ordinary_question.json", "probes/forced_failures.py"]


def find_config(start: Path) -> Path | None:
    """Returns the configuration in this folder, or in the nearest one above it."""
    return next((path for folder in (start, *start.parents) if (path := folder / CONFIG_NAME).is_file()), None)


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


def bundled_suite() -> Path:
    """Returns the suite that `chatproof init` copies: in the installed package, or at the root of a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "_suite" if (package / "_suite").is_dir() else package.parents[1]
