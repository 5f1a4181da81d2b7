"""Write a proposed probe so that it loads from its own folder, and never over another file."""

import inspect
import re
from itertools import count
from pathlib import Path
from typing import Any

from chatproof.console.new_file import write_new
from chatproof.errors import InputError
from chatproof.loading.files import shown
from chatproof.probe import Expectation, Probe

_FIRST_KEYS = ["id", "question", "choose", "turns"]
_LONGEST_NAME = 80


def as_written(probe: Probe, root: Path) -> tuple[dict[str, Any], list[str]]:
    """The probe as a person would write it, and notes on what JSON cannot hold."""
    notes: list[str] = []
    written = _keys_of(probe, root, notes)
    if probe.turns:
        written["turns"] = [_keys_of(turn, root, notes) for turn in probe.turns]
    return written, notes


def write_proposal(folder: Path, probe_id: str, text: str) -> Path:
    """A file of that name may have been edited, so a different proposal gets a numbered one."""
    name = re.sub(r"[^\w-]+", "-", probe_id).strip("-_").encode()[:_LONGEST_NAME].decode(errors="ignore") or "probe"
    content = text.encode()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = folder / (f"{name}.json" if number == 1 else f"{name}-{number}.json")
            try:
                write_new(path, content)
                break
            except FileExistsError:
                if path.is_file() and path.read_bytes() == content:
                    break
    except OSError as error:
        raise InputError(f"{shown(folder)}: cannot be written: {error.strerror}; choose another with --out") from None
    return path


def _keys_of(checks: Expectation, root: Path, notes: list[str]) -> dict[str, Any]:
    keys = checks.model_dump(mode="json", exclude_defaults=True)
    if checks.must_have:
        keys["must_have"] = [group if len(group) > 1 else group[0] for group in checks.must_have]
    if checks.checks:
        keys["checks"] = [name for check in checks.checks if (name := _import_name(check, root, notes))]
    if isinstance(checks.json_schema, type):
        keys["json_schema"] = _import_name(checks.json_schema, root, notes)
    if checks.effect and checks.effect.call:
        name = _import_name(checks.effect.call, root, notes)
        keys["effect"] = name and keys["effect"] | {"call": name}
    ordered = {key: keys[key] for key in _FIRST_KEYS if key in keys} | keys
    return {key: value for key, value in ordered.items() if value or key not in ("checks", "json_schema", "effect")}


def _import_name(code: Any, root: Path, notes: list[str]) -> str | None:
    """From the suite's folder, as a module beside the probe's file is not beside the proposal."""
    name, module = getattr(code, "__qualname__", "<object>"), code.__module__
    if "<" not in name and (file := _file_of(code)):
        parts = file.relative_to(root).with_suffix("").parts if file.is_relative_to(root) else ()
        if "site-packages" in file.parts:
            return f"{module}:{name}"
        if parts and all(map(str.isidentifier, parts)):
            return f"{'.'.join(parts).removesuffix('.__init__')}:{name}"
    notes.append(f"the file lacks {name} of {module}, which JSON cannot name; copy the new keys into your own probe")
    return None


def _file_of(code: Any) -> Path | None:
    try:
        return Path(inspect.getfile(inspect.unwrap(code))).resolve()
    except (TypeError, OSError):  # a class of a probe module, which is run and not imported
        return None
