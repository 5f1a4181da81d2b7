"""What a probe may have in place of a text."""

import re

MARKER = "{marker}"
"""A probe has this where each attempt gets a new token, by which its records are found."""
MARKER_TOKEN = re.compile(r"cp[0-9a-f]{10}")
TODO = "{todo}"
"""A draft has this where a person must still write something."""


def reject_marker(text: str, what: str) -> None:
    """Raises ValueError if the text has a marker, which cannot stand in `what`."""
    if MARKER in text:
        raise ValueError(f"{MARKER} has no meaning in {what}, as its token is new in each attempt; remove it")
