"""Run a team's own Python file, and find the probes in it."""

import ast
import runpy
import sys
import traceback
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from chatproof.errors import InputError, first_line
from chatproof.loading.files import read_bytes, shown
from chatproof.loading.parsers.tree import KeyPath
from chatproof.loading.probe_files.json_and_yaml import is_a_probe
from chatproof.loading.validation import ProbeEntry, explain
from chatproof.probe import Probe


def make_importable(folder: Path) -> None:
    """Puts a folder at the end of the path, so that a probe module named like a library does not hide it."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def run_module(path: Path) -> dict[str, Any]:
    """Runs a file, and returns the names that it defines. Whatever it raises is an InputError with the line."""
    try:
        return runpy.run_path(str(path), run_name=path.stem if path.stem not in sys.modules else f"_{path.stem}")
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        place = f"{shown(path)}:{line or 1}"
        if isinstance(error, ValidationError) and error.title == Probe.__name__:
            raise InputError(*(f"{place}: {problem}" for _, problem in explain(error, Probe))) from None
        raise InputError(f"{place}: {type(error).__name__}: {first_line(error)}") from None


def entries_in(path: Path, problems: list[str]) -> Iterator[ProbeEntry]:
    """Runs the file, and returns the items of its list PROBES."""
    names = run_module(path)
    if not isinstance(probes := names.get("PROBES"), list | tuple):
        raise InputError(f"{shown(path)}: has no list named PROBES; if it is a helper module, start its name with _")
    problems += _left_out(path, names)
    return (ProbeEntry(probe, partial(_place, path, index)) for index, probe in enumerate(probes))


def _place(path: Path, index: int, keys: KeyPath) -> str:
    return f"{shown(path)}: PROBES[{index}]"


def _left_out(path: Path, names: dict[str, object]) -> Iterator[str]:
    """Yields a problem for the probes that a module makes and never uses, and for tests that pytest never sees."""
    module = ast.parse(read_bytes(path))
    uses = [node for node in ast.walk(module) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    first = 0
    for node in module.body:
        place = f"{shown(path)}:{node.lineno}"
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
            if not any(use.id == node.name for use in uses):
                yield f"{place}: {node.name} would not run among the probes; move it into the folder of tests"
            continue
        if not isinstance(node, ast.Assign | ast.AnnAssign) or not node.value:
            continue
        if not isinstance(target := node.targets[0] if isinstance(node, ast.Assign) else node.target, ast.Name):
            continue
        lines = [use.lineno for use in uses if use.id == target.id]
        value = names.get(target.id)
        items = value if isinstance(value, list | tuple) else [value]
        if target.id == "PROBES":
            if first and not any(first < line <= (node.end_lineno or line) for line in lines):
                yield f"{place}: this replaces the PROBES of line {first}; write PROBES += to add to them"
            first = node.lineno
        elif not lines and target.id[0] != "_" and any(isinstance(one, Probe) or is_a_probe(one) for one in items):
            yield f"{place}: {target.id} would not be played; add it to PROBES, or start its name with _"
