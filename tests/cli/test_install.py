"""Installed outside the checkout. The new environment borrows this one's dependencies, but not its chatproof."""

import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.suite import ROOT, Suite

PIP = [sys.executable, "-m", "pip"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def succeed(folder, *command):
    run = folder.call(*command)
    assert run.status == 0, run.output
    return run.stdout.strip()


def as_wheel(source):
    succeed(source, *PIP, "wheel", *OFFLINE, "--wheel-dir=dist", ".")
    return next(source.folder.glob("dist/*.whl")).as_uri()


def as_git_url(source):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        succeed(source, *git, *command)
    return f"git+{source.folder.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_init_and_run(tmp_path, package):
    source, work, environment = Suite(tmp_path / "source"), Suite(tmp_path / "my suite"), tmp_path / "environment"
    shutil.copytree(ROOT, source.folder, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__"))
    url = package(source)
    venv.create(environment, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python, chatproof = (
        shutil.which(name, path=paths["scripts"]) or Path(paths["scripts"], name) for name in ("python", "chatproof")
    )
    work.folder.mkdir()
    succeed(work, python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", url)
    shutil.rmtree(source.folder)

    assert succeed(work, python, "-c", "import chatproof; print(chatproof.__file__)").startswith(paths["purelib"])
    succeed(work, chatproof, "init")
    assert f'"chatproof @ {url}' in (work.folder / "pyproject.toml").read_text()
    if package is as_wheel:  # pip builds the same wheel from a git URL
        # All probes and their sources are read; these two need no model, which would take longer than the rest.
        succeed(work, chatproof, "run", "-k", "weather or injection-override")
        assert work.verdicts() == {"weather": "passed", "injection-override": "passed"}
