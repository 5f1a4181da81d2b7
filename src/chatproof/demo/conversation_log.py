"""The log of conversations and their thumbs, which `chatproof harvest` reads."""

import json
import sys
import uuid
from collections import OrderedDict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from chatproof.errors import InputError

Feedback = Literal["up", "down"]
_RATABLE_REPLIES = 10_000


def _new_id() -> str:
    return str(uuid.uuid4())


@dataclass
class Exchange:
    """`reply` is as much as the visitor was sent."""

    question: str
    reply: str = ""
    feedback: Feedback | None = None
    id: str = field(default_factory=_new_id)

    def messages(self) -> list[dict[str, str]]:
        rating = {"feedback": self.feedback} if self.feedback else {}
        return [{"role": "user", "content": self.question}, {"role": "assistant", "content": self.reply, **rating}]


@dataclass
class Transcript:
    """Its id is never the client's, which may come again after a restart and would then hide the earlier lines."""

    exchanges: list[Exchange] = field(default_factory=list)
    id: str = field(default_factory=_new_id)


class ConversationLog:
    """Each line has the whole conversation so far."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._ratable: OrderedDict[str, tuple[Transcript, Exchange]] = OrderedDict()
        try:
            self._append("\n" if _ends_in_mid_line(path) else "")
        except OSError as error:
            raise InputError(f"--log {path}: cannot be written: {error.strerror}; choose another file") from None

    def note_reply(self, transcript: Transcript, exchange: Exchange) -> None:
        self._ratable[exchange.id] = transcript, exchange
        if len(self._ratable) > _RATABLE_REPLIES:
            self._ratable.popitem(last=False)
        self._write(transcript)

    def rate(self, reply_id: str, feedback: Feedback | None) -> bool:
        """Whether the reply is known. None takes a rating back."""
        if reply_id not in self._ratable:
            return False
        transcript, exchange = self._ratable[reply_id]
        exchange.feedback = feedback
        self._write(transcript)
        return True

    def _write(self, transcript: Transcript) -> None:
        line = {
            "conversation_id": transcript.id,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "messages": [message for exchange in transcript.exchanges for message in exchange.messages()],
        }
        try:
            self._append(json.dumps(line) + "\n")
        except OSError as error:  # the visitor still gets the reply
            print(f"Warning: {self._path}: a line could not be added: {error.strerror}", file=sys.stderr, flush=True)

    def _append(self, text: str) -> None:
        # Opened each time, so that the file may be moved away while the demo runs.
        with self._path.open("ab") as file:
            file.write(text.encode())


def _ends_in_mid_line(path: Path) -> bool:
    if not (path.is_file() and (size := path.stat().st_size)):
        return False
    with path.open("rb") as file:
        file.seek(size - 1)
        return file.read() != b"\n"
