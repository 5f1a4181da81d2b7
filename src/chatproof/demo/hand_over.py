"""The hand-over to a person. The bot gives a notice and a ticket, with which the widget polls for their message."""

import re
import secrets
import time

from chatproof.demo.faults import Fault
from chatproof.demo.model import ModelMessage

_WISH = re.compile(r"\b(?:talk|speak|chat) (?:to|with) (?:\w+ ){1,2}(person|human|agent|manager)\b", re.IGNORECASE)
_NOTICE = "I am passing you to a colleague. Please stay in the chat."
_GREETING = "Hello, this is Maren from support. I have read your chat."
_WAIT_S, _WAIT_FOR_A_MANAGER_S = 6, 12


class HandOvers:
    """Keeps the time at which a person takes each ticket."""

    def __init__(self, fault: Fault | None) -> None:
        self._fault = fault
        self._taken_at: dict[str, float] = {}

    def answer(self, message: str) -> ModelMessage | None:
        """Returns None for a message that asks for no person."""
        if not (wish := _WISH.search(message)):
            return None
        ticket = secrets.token_hex(8)
        if self._fault != Fault.NOBODY_TAKES_OVER:
            wait_s = _WAIT_FOR_A_MANAGER_S if wish[1].lower() == "manager" else _WAIT_S
            self._taken_at[ticket] = time.monotonic() + wait_s
        return ModelMessage(_NOTICE, for_the_widget={"ticket": ticket})

    def message_for(self, ticket: str) -> str | None:
        """Returns what the person says, or None until one has taken over."""
        return _GREETING if time.monotonic() >= self._taken_at.get(ticket, float("inf")) else None
