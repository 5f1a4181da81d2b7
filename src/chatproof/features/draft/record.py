"""The record beside a file of drafted probes: what was written, so that the next run can tell what has changed."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from chatproof.console.probe_file import replace_file
from chatproof.errors import InputError
from chatproof.loading.files import read_bytes, shown


class Written(BaseModel):
    """A probe as it was written. `page` is the name of the saved page, and `entry` a hash of the probe's text."""

    page: str
    passage: str
    facts: list[str]
    entry: str = ""


class Record(BaseModel):
    """`probes` are by id, deleted ones too. `shown_to_model` has a hash of each page as the model last read it."""

    format: Literal[1]
    probes: dict[str, Written] = {}
    shown_to_model: dict[str, str] = {}


def read_record(path: Path) -> Record:
    try:
        return Record.model_validate_json(read_bytes(path)) if path.exists() else Record(format=1)
    except ValidationError as error:
        is_newer = any(one["loc"] == ("format",) and one["type"] == "literal_error" for one in error.errors())
        cause = "is from a later chatproof; upgrade" if is_newer else "is damaged; restore it"
        raise InputError(f"{shown(path)}: {cause}, or remove it, which lets deleted probes come back") from None


def write_record(path: Path, record: Record) -> None:
    replace_file(path, f"{record.model_dump_json(indent=1)}\n".encode())
