"""Streaming conversations at once against the demo site: python benchmarks/load.py [--users N] [--duration S]"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from chatproof.features.load.results import LoadReport

# The bot streams it back, and it is compared whole: a piece that is lost, doubled or another user's fails the check.
_REFERENCE = " ".join(["{marker}", *(f"part{number}" for number in range(40)), "{marker}"])
_PROBE = {
    "id": "recalls",
    "turns": [
        {"question": f"My reference is {_REFERENCE}.", "patterns": "noted|in mind"},
        *[{"question": "What was my reference?", "fixed": f"your reference is {_REFERENCE}."}] * 4,
    ],
}
_CONFIGURATION = {
    "use": {"baseURL": "http://127.0.0.1:${FREE_PORT}/"},
    "webServer": {"command": "chatproof demo --port ${FREE_PORT}", "url": "http://127.0.0.1:${FREE_PORT}/"},
    "chat": {"signalr": {"url": "/hubs/chat"}, "http": {"url": "/api/chat", "done": "done"}},
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", default="200")
    parser.add_argument("--duration", default="60")
    options = parser.parse_args()
    reports = [measure(channel, options.users, options.duration) for channel in ("signalr", "http")]
    return 0 if all(report.verdict == "passed" for report in reports) else 1


def measure(channel: str, users: str, duration: str) -> LoadReport:
    pace = ["--users", users, "--duration", duration, "--ramp-up", "0", "--think", "0"]
    command = [sys.executable, "-m", "chatproof", "load", "probe.json", "--channel", channel, *pace, "--json"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "playwright.config.json").write_text(json.dumps(_CONFIGURATION), encoding="utf-8")
        Path(folder, "probe.json").write_text(json.dumps(_PROBE), encoding="utf-8")
        finished = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if not finished.stdout:
        sys.exit(finished.stderr)
    report = LoadReport.model_validate_json(finished.stdout)
    counts, first, whole = report.counts, report.first_text_s, report.reply_s
    print(
        f"{channel}: {report.verdict}; {counts.most_streaming} streaming at once; {counts.finished} of "
        f"{counts.attempts} finished, {report.checks.passed} exact, {report.markers.leaks} mixed up; "
        f"{report.replies_per_s:.0f} a second; first text {first.p50}, {first.p95}, {first.p99} s; "
        f"end {whole.p50}, {whole.p95}, {whole.p99} s",
        *report.doubts,
        *report.warnings,
        sep="\n  ",
    )
    return report


if __name__ == "__main__":
    sys.exit(main())
