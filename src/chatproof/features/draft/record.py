"""What a draft has written, so that the next one can tell what has changed."""

from typing import Literal

from pydantic import BaseModel


class Written(BaseModel):
    """A probe as it was written. `page` is the name of the saved page, and `entry` a hash of the probe's text."""

    page: str
    passage: str
    facts: list[str]
    entry: str = ""


class SavedPage(BaseModel):
    """Where a saved page came from, with hashes of its text: as it was saved, and as the model last read it."""

    address: str
    saved: str = ""
    shown_to_model: str = ""


class Record(BaseModel):
    """`probes` are by id, deleted ones too, and `pages` by the name of their copy."""

    format: Literal[1]
    probes: dict[str, Written] = {}
    pages: dict[str, SavedPage] = {}
