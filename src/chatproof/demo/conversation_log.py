"""The log of conversations and their thumbs, which `chatproof harvest` reads."""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from chatproof.errors import InputError


class ConversationLog:
    """Appends a line for each reply and each rating. A line has the whole conversation so far."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._replies: dict[str, tuple[dict[str, str], dict[str, Any]]] = {}
        try:
            ends_in_mid_line = path.is_file() and path.read_bytes()[-1:] not in (b"", b"\n")
            self._append("\n" if ends_in_mid_line else "")
        except OSError as error:
            raise InputError(f"--log {path}: cannot be written: {error.strerror}; choose another file") from None

    def note_reply(self, reply_id: str, reply: dict[str, str], conversation: dict[str, Any]) -> None:
        """Logs the conversation, among whose messages is this reply."""
        self._replies[reply_id] = reply, conversation
        self.rate(reply_id, None)

    def rate(self, reply_id: str, feedback: str | None) -> bool:
        """Logs a reply's conversation with this rating, or with none. Returns False if the reply is not known."""
        if reply_id not in self._replies:
            return False
        reply, conversation = self._replies[reply_id]
        reply.pop("feedback", None)
        if feedback:
            reply["feedback"] = feedback
        conversation["time"] = datetime.now(UTC).isoformat(timespec="milliseconds")
        try:
            self._append(json.dumps(conversation) + "\n")
        except OSError as error:  # the visitor still gets the reply
            print(f"Warning: {self._path}: a line could not be added: {error.strerror}", file=sys.stderr, flush=True)
        return True

    def _append(self, text: str) -> None:
        # The file is opened each time, so that it may be moved away while the demo runs.
        with self._path.open("ab") as file:
            file.write(text.encode())
