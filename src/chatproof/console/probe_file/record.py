"""The record that a command keeps beside a probe file, by which its next run knows what it wrote."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from chatproof.console.probe_file import replace_file
from chatproof.errors import InputError
from chatproof.loading.files import read_bytes, shown

_Record = TypeVar("_Record", bound=BaseModel)
_MOST_BYTES = 2**28


def record_beside(path: Path, suffix: str) -> Path:
    """Its name starts with a dot, or it would be taken for a probe file."""
    return path.with_name(f".{path.name}.{suffix}")


def read_record(path: Path, kind: type[_Record]) -> _Record | None:
    """Returns None if there is none. `kind` has a field `format`."""
    try:
        return kind.model_validate_json(read_bytes(path, _MOST_BYTES)) if path.exists() else None
    except ValidationError as error:
        is_newer = any(one["loc"] == ("format",) and one["type"] == "literal_error" for one in error.errors())
        cause = "is from a later chatproof; upgrade" if is_newer else "is damaged; restore it"
        raise InputError(f"{shown(path)}: {cause}, or remove it, which lets deleted probes come back") from None


def write_record(path: Path, record: BaseModel) -> None:
    replace_file(path, f"{record.model_dump_json(indent=1)}\n".encode())
