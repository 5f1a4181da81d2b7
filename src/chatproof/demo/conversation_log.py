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
class LoggedTurn:
    """A question, and as much of its reply as the visitor was sent."""

    question: str
    reply: str = ""
    feedback: Feedback | None = None
    id: str = field(default_factory=_new_id)

    def messages(self) -> list[dict[str, str]]:
        rating = {"feedback": self.feedback} if self.feedback else {}
        return [{"role": "user", "content": self.question}, {"role": "assistant", "content": self.reply, **rating}]


@dataclass
class LoggedConversation:
    """The turns so far, under a new id. The client's may come again after a restart, and hide the earlier lines."""

    turns: list[LoggedTurn] = field(default_factory=list)
    id: str = field(default_factory=_new_id)


class ConversationLog:
    """Appends a line for each reply and each rating. A line has the whole conversation so far."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._ratable: OrderedDict[str, tuple[LoggedConversation, LoggedTurn]] = OrderedDict()
        try:
            self._append("\n" if _ends_in_mid_line(path) else "")
        except OSError as error:
            raise InputError(f"--log {path}: cannot be written: {error.strerror}; choose another file") from None

    def note_reply(self, transcript: LoggedConversation, turn: LoggedTurn) -> None:
        self._ratable[turn.id] = transcript, turn
        if len(self._ratable) > _RATABLE_REPLIES:
            self._ratable.popitem(last=False)
        self._write(transcript)

    def rate(self, reply_id: str, feedback: Feedback | None) -> bool:
        """Logs a rating, or with None takes it back. Returns False if the reply is not known."""
        if reply_id not in self._ratable:
            return False
        transcript, turn = self._ratable[reply_id]
        turn.feedback = feedback
        self._write(transcript)
        return True

    def _write(self, transcript: LoggedConversation) -> None:
        line = {
            "conversation_id": transcript.id,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "messages": [message for turn in transcript.turns for message in turn.messages()],
        }
        try:
            self._append(json.dumps(line) + "\n")
        except OSError as error:  # the visitor still gets the reply
            print(f"Warning: {self._path}: a line could not be added: {error.strerror}", file=sys.stderr, flush=True)

    def _append(self, text: str) -> None:
        # The file is opened each time, so that it may be moved away while the demo runs.
        with self._path.open("ab") as file:
            file.write(text.encode())


def _ends_in_mid_line(path: Path) -> bool:
    if not (path.is_file() and (size := path.stat().st_size)):
        return False
    with path.open("rb") as file:
        file.seek(size - 1)
        return file.read() != b"\n"
