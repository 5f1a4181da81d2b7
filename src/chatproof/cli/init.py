"""`chatproof init`: copy the suite that ships with the package."""

import json
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from chatproof.errors import InputError
from chatproof.loading.discovery import bundled_suite
from chatproof.loading.json_file import shown

_COPIED = [
    *("playwright.config.json", "playwright.config.schema.json", "conftest.py"),
    *("e2e/*.py", "pages/*.py", "probes/*.py", "probes/*.json", "reports/README.md"),
]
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


def write_suite(folder: Path) -> None:
    for name, content in _files():
        path = folder / name
        try:
            if path.exists() or path.is_symlink():
                print(f"kept   {shown(path)} (it was there already)")
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
        except OSError as error:
            raise InputError(f"{shown(path)}: cannot be written: {error.strerror}; choose another folder") from None
        print(f"wrote  {shown(path)}")
    where = "" if folder.resolve() == Path.cwd() else f" in {folder}"
    print(f"\nNext{where}: `chatproof run` tests the demo site, and `chatproof report` makes the report.")


def _files() -> Iterator[tuple[Path, bytes]]:
    suite = bundled_suite()
    for pattern in _COPIED:
        yield from ((path.relative_to(suite), path.read_bytes()) for path in sorted(suite.glob(pattern)))
    yield Path(".gitignore"), _GITIGNORE.encode()
    source = _installed_from()
    yield (
        Path("pyproject.toml"),
        _PYPROJECT.format(dependency=json.dumps(f"chatproof @ {source}") if source else "").encode(),
    )


def _installed_from() -> str | None:
    """The address that pip recorded, without any credentials."""
    origin = json.loads(distribution("chatproof").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        return None
    parts = urlsplit(origin["url"])
    host = parts.netloc if parts.username == "git" and not parts.password else parts.netloc.rpartition("@")[2]
    url = f"{parts.scheme}://{host}{parts.path}"
    return f"{vcs['vcs']}+{url}@{vcs['commit_id']}" if (vcs := origin.get("vcs_info")) else url
