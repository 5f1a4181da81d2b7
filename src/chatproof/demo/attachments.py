"""The files that visitors attach. The widget uploads each, and names its id in the message."""

import re
import secrets
import textwrap

from chatproof.demo.faults import Fault
from chatproof.demo.model import ModelMessage

_REFERENCE = re.compile(r"\[file (\w+)]")
_LONGEST_QUOTE = 80


class Attachments:
    """Keeps what the bot has to say about each file, and not the file."""

    def __init__(self, fault: Fault | None) -> None:
        self._fault = fault
        self._summaries: dict[str, str] = {}

    def add(self, name: str, content: bytes) -> str:
        """Reads the file, and returns its id."""
        self._summaries[file_id := secrets.token_hex(8)] = _summary(name, content)
        return file_id

    def answer(self, message: str) -> ModelMessage | None:
        """Returns None for a message that names no file."""
        summaries = [self._summaries[one] for one in _REFERENCE.findall(message) if one in self._summaries]
        if not summaries:
            return None
        return ModelMessage("Thank you for the file." if self._fault == Fault.IGNORES_UPLOAD else "\n".join(summaries))


def _summary(name: str, content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        return f"I can read only plain text, and {name} is {len(content):,} bytes of something else."
    if not text:
        return f"There is nothing in {name}."
    first_line = textwrap.shorten(text.splitlines()[0], _LONGEST_QUOTE, placeholder="…")
    return f'I have read {name}. It has {len(text.split()):,} words, and begins with "{first_line}".'
