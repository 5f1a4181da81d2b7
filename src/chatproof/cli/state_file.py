"""The file of a saved log-in, which is as secret as a password."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any, cast

from playwright.sync_api import StorageState

from chatproof.errors import InputError
from chatproof.loading.files import shown
from chatproof.loading.json_file import read_json
from chatproof.system.replacing import replacing

AUTH_FOLDER = ".auth"


class StateFile:
    def __init__(self, path: Path) -> None:
        """Refuses a place where it cannot be saved, before anyone takes the trouble to sign in."""
        self.path = path
        self.earlier = self._read()
        folder = next(folder for folder in path.resolve().parents if folder.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"{shown(path)}: cannot be written; name a file in a folder that you may write to")

    def save(self, state: StorageState) -> None:
        self._read()
        target = self.path.resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.parent.name == AUTH_FOLDER and not (ignore := target.with_name(".gitignore")).exists():
                ignore.write_text("*\n", encoding="utf-8")
            with replacing(target) as draft:
                draft.touch(0o600)
                draft.write_text(json.dumps(state, indent=2), encoding="utf-8")
        except OSError as error:
            raise InputError(f"{shown(self.path)}: cannot be written: {error.strerror}; name another file") from None

    def is_open_to_git(self) -> bool:
        """Whether it is in a repository that does not ignore it."""
        command = ["git", "check-ignore", "--quiet", "--", self.path.name]
        try:
            return subprocess.run(command, cwd=self.path.parent, capture_output=True, check=False).returncode == 1
        except OSError:
            return False

    def _read(self) -> StorageState | None:
        if not self.path.exists() or (self.path.is_file() and not self.path.stat().st_size):
            return None
        try:
            state: Any = read_json(self.path).data if self.path.is_file() else None
            if isinstance(state, dict) and state and state.keys() <= {"cookies", "origins"}:
                return cast(StorageState, state) if names_in(state) else None
        except (InputError, AttributeError, KeyError, TypeError):
            pass
        raise InputError(f"{shown(self.path)}: is no storage state, and so is not overwritten; name another file")


def names_in(state: Any) -> set[tuple[str, str]]:
    """Each cookie, stored value and database, with its owner."""
    stored = {
        (origin["origin"], entry["name"])
        for origin in state.get("origins", [])
        for entry in [*origin.get("localStorage", []), *origin.get("indexedDB", [])]
    }
    return stored | {(cookie.get("domain", ""), cookie["name"]) for cookie in state.get("cookies", [])}
