"""A suite in a folder of its own, run in a process of its own as a user would."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROBE_TEST = "def test_probe(probe):\n    probe.verify()\n"


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr


class Suite:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(content) if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    def configure(self, **changes):
        """Merge keys into the configuration, at any depth."""
        path = self.folder / "playwright.config.json"
        self.write(path.name, _merged(json.loads(path.read_text()) if path.exists() else {}, changes))

    def probes(self, *probes):
        self.write("probes/probes.json", probes)

    def start(self, *command, **variables):
        ignored = ("PYTEST_", "CHATPROOF_DEMO", "SITE_", "FORCE_COLOR", "NO_COLOR", "PY_COLORS", "GITHUB_")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment | {"COLUMNS": "200", "PYTHONUTF8": "1"} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )

    def call(self, *command, **variables):
        return finish(self.start(*command, **variables))

    def chatproof(self, *arguments, **variables):
        return self.call(sys.executable, "-m", "chatproof", *arguments, **variables)

    def pytest(self, *arguments, **variables):
        return self.call(sys.executable, "-m", "pytest", *arguments, **variables)

    def run_file(self, out="reports"):
        return json.loads((self.folder / out / "results.json").read_text(encoding="utf-8"))

    def results(self, out="reports"):
        """By probe id, or by the name of a test written by hand."""
        results = self.run_file(out)["probes"]
        return {result["id"].rpartition("::")[2].removesuffix("[chromium]"): result for result in results}

    def verdicts(self, out="reports"):
        return {name: result["verdict"] for name, result in self.results(out).items()}


def finish(process):
    try:
        stdout, stderr = process.communicate(timeout=400)
    finally:
        process.kill()
    return Finished(process.returncode, stdout, stderr)


def _merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}
