"""Makes the report's one HTML file with the Allure CLI, version 2 or 3."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from chatproof.errors import BrokenError
from chatproof.model.result import Run
from chatproof.reports.allure.categories import category_rules
from chatproof.reports.allure.files import allure_files_of
from chatproof.reports.allure.history import add_trend, write_allure2_history, write_allure3_history
from chatproof.reports.allure.results import run_descriptions
from chatproof.reports.folder import OutputFolder
from chatproof.reports.history import runs_before
from chatproof.reports.trend import Trend

ALLURE_PACKAGE = "allure@3.18.0"
NODE_NEEDED = "Node.js 20.19, or 22.12 or later"
_TIME_LIMIT_S = 600
_SCRIPT = re.compile(r"<script\b[^>]*>[^<]{0,2000}</script>")
_ANALYTICS = re.compile(r"googletagmanager\.com|\bgtag\(")
# Allure 3 shows an HTML attachment through a slit of 150 pixels.
_TALL_FRAMES = '<style>[data-testid="html-attachment-preview"] iframe { min-height: 70vh; }</style>'
# Without this, Allure 3 looks for its data in other files if it starts before the browser has read the whole page.
_AWAITS_DATA = "<script>window.allureReportData ??= {};</script>"


def find_allure() -> list[str] | None:
    """Returns the command that runs Allure, or None if neither it nor npx is installed."""
    if allure := shutil.which("allure"):
        return [allure]
    return [npx, "--yes", ALLURE_PACKAGE] if (npx := shutil.which("npx")) else None


def make_report(allure: list[str], folder: OutputFolder, run: Run, trend: Trend) -> Path:
    """Makes the report of the folder's latest run, and returns its path. Raises BrokenError if Allure fails."""
    earlier = runs_before(folder.history, run)
    folder.check_room([folder.allure_report], [folder.allure_report.parent])
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _gather(folder, run, results := scratch / "results")
        if ALLURE_PACKAGE not in allure and re.search(r"^2\.\d", _run([*allure, "--version"], scratch), re.MULTILINE):
            write_allure2_history(results, earlier)
            arguments, attachments_tab = ["generate"], "Run"
        else:
            write_allure3_history(results, earlier, scratch / "history.jsonl")
            config = {"name": "chatproof", "categories": {"rules": category_rules()}}
            (scratch / "allurerc.json").write_text(json.dumps(config), encoding="utf-8")
            arguments = ["awesome", "--config", "allurerc.json", "--history-path", "history.jsonl"]
            attachments_tab = "Global Attachments"
        if trend.points:
            add_trend(results, trend, attachments_tab)
        output = _run([*allure, *arguments, str(results), "--single-file", "-o", "report"], scratch)
        if not (made := next((scratch / "report").rglob("index.html"), None)):
            raise BrokenError(f"Allure wrote no report. It printed:\n{output}")
        page = made.read_text(encoding="utf-8")
    # Allure 3 has no switch for its analytics tag.
    page = _SCRIPT.sub(lambda script: "" if _ANALYTICS.search(script[0]) else script[0], page)
    page = page.replace("</head>", f"{_TALL_FRAMES}{_AWAITS_DATA}</head>", 1)
    try:
        folder.written.write(folder.allure_report, page.encode())
    except OSError as error:
        raise BrokenError(f"{folder.allure_report}: could not be written: {error.strerror}") from None
    return folder.allure_report


def _gather(folder: OutputFolder, run: Run, target: Path) -> None:
    """Puts the run's own files into a new folder, as Allure reads all that a folder holds."""
    target.mkdir()
    for path in allure_files_of(folder.path, run):
        try:
            (target / path.name).hardlink_to(path)
        except OSError:  # another file system
            shutil.copyfile(path, target / path.name)
    for name, content in run_descriptions(run).items():
        (target / name).write_bytes(content)


def _run(command: list[str], folder: Path) -> str:
    """Runs Allure, and returns the last lines that it printed."""
    name = " ".join([Path(command[0]).name, *command[1:3]])
    try:
        process = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"ALLURE_NO_ANALYTICS": "true"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIME_LIMIT_S,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BrokenError(f"`{name}` did not finish: {error}") from None
    output = "\n".join((process.stdout + process.stderr).strip().splitlines()[-10:])
    if process.returncode:
        raise BrokenError(f"`{name}` ended with status {process.returncode}. It printed:\n{output}{_old_node()}")
    return output


def _old_node() -> str:
    """Returns advice if Node.js is too old. An older one often works, so this is asked only once Allure has failed."""
    with suppress(OSError, subprocess.SubprocessError, ValueError):
        version = subprocess.check_output(["node", "--version"], text=True, timeout=30).strip()
        numbers = tuple(map(int, version.removeprefix("v").split(".")[:2]))
        if numbers < (20, 19) or (21,) <= numbers < (22, 12):
            return f"\nAllure 3 needs {NODE_NEEDED}, and this is {version}; upgrade it (https://nodejs.org)."
    return ""
