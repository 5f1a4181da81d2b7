"""Installed outside the checkout. The new environment borrows this one's dependencies, but not its chatproof."""

import json
import os
import shutil
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement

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


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_torch"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "aarch64", "3.14", True),
        ("darwin", "arm64", "3.12", True),
        ("win32", "AMD64", "3.13", True),
        ("darwin", "x86_64", "3.12", False),
        ("win32", "ARM64", "3.13", False),
        ("linux", "x86_64", "3.20", False),
    ],
)
def test_the_models_are_required_only_where_torch_has_a_wheel(system, machine, python, has_torch):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    platform = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    required = [
        one for one in map(Requirement, project["dependencies"]) if not one.marker or one.marker.evaluate(platform)
    ]
    models = set(project["optional-dependencies"]["models"])

    assert {f"{one.name}{one.specifier}" for one in required} & {str(Requirement(one)) for one in models} == (
        {str(Requirement(one)) for one in models} if has_torch else set()
    )


def test_without_the_models_rules_still_grade_and_other_checks_name_the_extra(folder):
    for name in ("torch", "transformers", "sentence_transformers"):
        folder.write(f"missing/{name}.py", f"raise ModuleNotFoundError(\"No module named '{name}'\", name='{name}')")
    row = {"question": "When are you open?", "answer": "We are open daily from nine.", "must_have": "daily"}
    rows = [row | {"id": "rules"}, row | {"id": "meaning", "expected_answer": "The shop opens at nine every day."}]
    folder.write("rows.jsonl", "\n".join(map(json.dumps, rows)))

    run = folder.chatproof("grade", "rows.jsonl", "--json", PYTHONPATH=os.pathsep.join(["missing", str(ROOT / "src")]))

    rules, meaning = map(json.loads, run.stdout.splitlines())
    assert (rules["verdict"], meaning["verdict"]) == ("passed", "broken")
    assert 'pip install "chatproof[models]"' in meaning["checks"][-1]["reason"]
