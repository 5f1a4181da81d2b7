"""Make what a log holds fit for a probe."""

import re

from chatproof.model.placeholders import MARKER, TODO

# Halves of characters, and controls that a workbook cannot hold.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_TERMINAL_ESCAPE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


def as_text(text: str) -> str:
    """Nothing that a visitor typed may act as a placeholder, or on a terminal."""
    text = _UNWRITABLE.sub("", _TERMINAL_ESCAPE.sub("", re.sub(r"\r\n?", "\n", text)))
    for placeholder in (MARKER, TODO):
        text = text.replace(placeholder, f"{{ {placeholder[1:-1]} }}")
    return text.strip()
