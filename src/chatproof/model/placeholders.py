"""What a probe may have in place of a text."""

import re

MARKER = "{marker}"
MARKER_TOKEN = re.compile(r"cp[0-9a-f]{10}")
TODO = "{todo}"


def reject_marker(text: str, what: str) -> None:
    if MARKER in text:
        raise ValueError(f"{MARKER} has no meaning in {what}, as its token is new in each attempt; remove it")
