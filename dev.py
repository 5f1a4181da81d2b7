"""Set up a checkout and run it. Needs only Python 3.11 or later.

python dev.py demo [ARGUMENT...]   test the demo site and make the Allure report; arguments go to `chatproof run`
python dev.py test                 run the linters, the engine's tests, and the suite at the root and its sabotage
python dev.py compat [ARGUMENT...] try real widgets and a real SignalR hub, installed first; arguments go to pytest
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PINS = ROOT / "constraints.txt"
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
WITH_MODELS = "xdist_group(name='models')"
SCRIPT_CHECKS = [
    ["--package=oxlint@1.99.0", "oxlint", "--deny-warnings", "src"],
    [
        "--package=prettier@3.10.3",
        "prettier",
        "--check",
        "--print-width=120",
        "src/chatproof/{browser,features,reports}/**/*.{js,mjs}",
    ],
    ["--package=typescript@7.1.2", "tsc", "--project", "jsconfig.json"],
]


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file must start on any Python, to say so)
        sys.exit("chatproof needs Python 3.11 or later")
    if arguments[:1] not in (["demo"], ["compat"]) and arguments != ["test"]:
        print(__doc__)
        return 0 if arguments[:1] in (["-h"], ["--help"]) else 2
    install_packages()
    if arguments[0] == "test":
        return test()
    install_browser()
    if arguments[0] == "compat":
        return run(PYTHON, "-m", "pytest", "tests/compat", *arguments[1:])
    return demo(arguments[1:])


def demo(arguments: list[str]) -> int:
    status = run(PYTHON, "-m", "chatproof", "run", *arguments)
    if status in (0, 1, 3):  # the run has results
        run(PYTHON, "-m", "chatproof", "report")
    return status


def test() -> int:
    npx = shutil.which("npx")
    if not npx:
        print("Node.js is not installed, so the JavaScript and the Allure report are not checked.")
    script_checks: list[list[str | Path]] = [[npx, "--yes", *check] for check in SCRIPT_CHECKS] if npx else []
    checks: list[list[str | Path]] = [
        [PYTHON, "-m", "ruff", "check", "."],
        [PYTHON, "-m", "ruff", "format", "--check", "."],
        [PYTHON, "-m", "mypy"],
        [PROGRAMS / "lint-imports"],
        *script_checks,
    ]
    suite: list[list[str | Path]] = [[PYTHON, "-m", "pytest", "e2e"], [PYTHON, "-m", "chatproof", "sabotage"]]
    engine: list[str | Path] = [PYTHON, "-m", "pytest", "tests", "--ignore=tests/compat"]
    with_models = [*engine, "-m", WITH_MODELS]
    # Most of them wait for a browser, so more run at once than a small machine has cores.
    # A group shares what is slow to set up.
    others = [*engine, "-m", f"not {WITH_MODELS}", "-n5", "--dist=loadgroup"]
    with ThreadPoolExecutor(1) as pool:  # these keep one core busy, while the suite mostly waits
        beside = [(step, pool.submit(run_aside, *step)) for step in [*checks, with_models]]
        try:
            install_browser()
            failed = [step for step in [*suite, others] if run(*step)]
            failed += [step for step, status in beside if status.result()]
        finally:
            pool.shutdown(cancel_futures=True)
    for step in failed:
        print(f"FAILED: {shown(*step)}")
    return 1 if failed else 0


def install_packages() -> None:
    wanted = "".join([str(ROOT), *(path.read_text(encoding="utf-8") for path in (PINS, ROOT / "pyproject.toml"))])
    installed = VENV / "installed.txt"
    if PYTHON.exists() and installed.exists() and installed.read_text(encoding="utf-8") == wanted:
        return
    print(f"Installing into {VENV.name}; the first time, this takes a few minutes.", flush=True)
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("Python could not make a virtual environment; on Debian or Ubuntu, install python3-venv")
    # Most modules of torch and transformers are never imported; the others are compiled when they first are.
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
    # Only on Linux is PyPI's torch a CUDA build, of several gigabytes.
    if sys.platform == "linux":
        torch = re.findall(r"^torch==[\d.]+", PINS.read_text(encoding="utf-8"), re.MULTILINE)[0] + "+cpu"
        if run(*pip, "--no-deps", torch, quietly=True) and run(*pip, "--no-deps", torch, "-i", TORCH_CPU_INDEX):
            sys.exit(f"pip found no {torch}; allow access to {TORCH_CPU_INDEX}, or name its folder in PIP_FIND_LINKS")
    if run(*pip, "--constraint", PINS, "--editable", ".[dev]"):
        sys.exit("The packages could not be installed; pip gives the reason above.")
    installed.write_text(wanted, encoding="utf-8")


def install_browser() -> None:
    def starts(*, quietly: bool = True) -> bool:
        return run(PYTHON, "-m", "chatproof.console.browser_check", quietly=quietly) == 0

    is_configured = "CHATPROOF_BROWSER" in os.environ
    if starts():
        return
    if not is_configured:
        print("No browser starts here; asking Playwright to download one.", flush=True)
        if run(PYTHON, "-m", "playwright", "install", "chromium", quietly=True) == 0 and starts():
            return
        if apt := apt_get():
            print("That gave no browser; installing Debian's chromium-headless-shell.", flush=True)
            run(*apt, "update", quietly=True)
            run(*apt, "install", "--yes", "chromium-headless-shell", quietly=True)
    if not starts(quietly=False):
        sys.exit(3)


def apt_get() -> list[str] | None:
    """The command, where it can run without asking for a password."""
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return None
    command = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    if os.geteuid() == 0:
        return command
    return ["sudo", "-n", *command] if shutil.which("sudo") and run("sudo", "-n", "true", quietly=True) == 0 else None


def environment() -> dict[str, str]:
    """The tests start Python and Playwright's Node.js hundreds of times, so both keep what they have compiled."""
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    own = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return own | {"PATH": path, "NODE_COMPILE_CACHE": str(VENV / "node-cache")}


def run_aside(*command: str | Path) -> int:
    """Its output comes in one piece, as another command is printing too."""
    done = subprocess.run(command, cwd=ROOT, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(f"\n$ {shown(*command)}\n{done.stdout.decode(errors='replace')}", flush=True)
    return done.returncode


def run(*command: str | Path, quietly: bool = False) -> int:
    if not quietly:
        print(f"\n$ {shown(*command)}", flush=True)
    output = subprocess.DEVNULL if quietly else None
    with subprocess.Popen(command, cwd=ROOT, env=environment(), stdout=output, stderr=output) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the command got it too, and is cleaning up
            process.wait()
            sys.exit(130)


def shown(*command: str | Path) -> str:
    return " ".join(part.name if isinstance(part, Path) else part for part in command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
