"""The record of what harvests have written to a file, by which a deleted probe stays deleted."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from chatproof.errors import InputError
from chatproof.features.harvest.data import Offer
from chatproof.loading.files import read_bytes, shown

_MAX_BYTES = 2**28


class _Record(BaseModel):
    format: Literal[1]
    offers: list[Offer]


def offers_path(review_file: Path) -> Path:
    """With a dot, so that it is not taken for a probe file."""
    return review_file.with_name(f".{review_file.name}.seen")


def read_offers(path: Path) -> list[Offer]:
    try:
        return _Record.model_validate_json(read_bytes(path, _MAX_BYTES)).offers if path.exists() else []
    except ValidationError as error:
        is_newer = any(one["loc"] == ("format",) and one["type"] == "literal_error" for one in error.errors())
        cause = "is from a later chatproof; upgrade" if is_newer else "is damaged; restore it"
        raise InputError(f"{shown(path)}: {cause}, or remove it, which lets deleted probes come back") from None


def offers_content(offers: list[Offer]) -> bytes:
    """One to a line and in order, for version control."""
    lines = (
        json.dumps({"probe_id": one.probe_id, "draft": one.draft, "questions": sorted(one.questions)}) for one in offers
    )
    return ('{"format": 1, "offers": [\n' + ",\n".join(lines) + "\n]}\n").encode()
