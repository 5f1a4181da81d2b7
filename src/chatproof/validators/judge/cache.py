"""Rulings on disk, a file each. Whatever goes wrong here costs only another request."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from chatproof.model.judging import DEFAULT_CACHE_DIR
from chatproof.redaction.credentials import random_runs
from chatproof.redaction.secrets import REDACTED, redact_known
from chatproof.system.replacing import replacing
from chatproof.validators.judge.ruling import Ruling


class _Entry(BaseModel):
    key: str
    ruling: Ruling


class Cache:
    def __init__(self, root: Path, folder: str | None) -> None:
        self._folder = root / folder if folder else None
        # A folder of the team's choice may be meant for git.
        self._hides_from_git = folder == DEFAULT_CACHE_DIR

    def get(self, key: str) -> Ruling | None:
        if self._folder:
            with suppress(OSError, ValueError):
                entry = _Entry.model_validate_json((self._folder / f"{key}.json").read_bytes())
                return entry.ruling if entry.key == key else None
        return None

    def put(self, key: str, ruling: Ruling) -> None:
        if not self._folder:
            return
        ruling = ruling.model_copy(update={"reason": _without_secrets(ruling.reason)})
        with suppress(OSError, ValueError):
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._hides_from_git and not (self._folder / ".gitignore").exists():
                _write_whole(self._folder / ".gitignore", "*\n")
            _write_whole(self._folder / f"{key}.json", _Entry(key=key, ruling=ruling).model_dump_json() + "\n")


def _without_secrets(reason: str) -> str:
    """A reason may quote the reply. A cookie that came with that reply is not known yet, so all like it go too."""
    reason = redact_known(reason)
    for run in random_runs(reason):
        reason = reason.replace(run, REDACTED)
    return reason


def _write_whole(path: Path, text: str) -> None:
    """Another thread or process sees all of the file, or none."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
