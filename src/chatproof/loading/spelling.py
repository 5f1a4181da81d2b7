"""Keys and column headings, however they are spelt."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz, process

NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "description", "owner", "author"}


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """The same for "Expected Answer", "expectedAnswer" and "expected_answer"."""
    return re.sub(r"[\W_]+", "", name).casefold()


def is_note(name: str) -> bool:
    """What stands under it is for people."""
    return folded(name) in NOTES or name.lstrip().startswith(("_", "#", "//"))


def nearest(name: str, known: Iterable[str]) -> str | None:
    match = process.extractOne(name, list(known), scorer=fuzz.ratio, processor=folded, score_cutoff=75)
    return match[0] if match else None
