"""Import a team's own Python files."""

import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from chatproof.errors import InputError, first_line
from chatproof.loading.files import shown
from chatproof.loading.problems import explain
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
