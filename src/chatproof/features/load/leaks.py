"""Find replies that hold the marker of another conversation."""

import re
from collections.abc import Callable

from chatproof.features.load.data import Leak, Markers
from chatproof.features.load.plan import Exchange
from chatproof.model.placeholders import MARKER_TOKEN

# A bot may take a marker for a reference number, and write it in capitals.
_TOKEN = re.compile(MARKER_TOKEN.pattern, re.IGNORECASE)
_MOST_EXAMPLES = 20
_CONTEXT = 120


class LeakSearch:
    """Decides at the end, as a marker's owner may be reported after the reply that has it."""

    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._owners: dict[str, tuple[str, int]] = {}
        self._repeated = 0
        self._suspects: list[list[Leak]] = []

    def add(self, exchange: Exchange) -> None:
        reply = exchange.reply
        if exchange.marker in reply.question:
            self._owners[exchange.marker] = exchange.probe, exchange.user
        texts = [reply.text, reply.raw, *reply.buttons, *(link.url for link in reply.links), reply.finished_because]
        found = {
            token.lower(): text for text in [*exchange.unasked, *reversed(texts)] for token in _TOKEN.findall(text)
        }
        self._repeated += found.pop(exchange.marker, None) is not None and reply.outcome == "answered"
        if strange := [self._leak(exchange, token, text) for token, text in found.items()]:
            self._suspects.append(strange)

    @property
    def of_unknown_origin(self) -> int:
        """Replies with what looks like a marker that this test did not send."""
        return sum(all(leak.marker not in self._owners for leak in leaks) for leaks in self._suspects)

    def markers(self) -> Markers:
        proven = [[leak for leak in leaks if leak.marker in self._owners] for leaks in self._suspects]
        leaks = sorted((leaks[0] for leaks in proven if leaks), key=lambda leak: leak.at_s)
        for leak in leaks:
            leak.from_probe, leak.from_user = self._owners[leak.marker]
        return Markers(
            sent=len(self._owners),
            repeated=self._repeated,
            leaks=len(leaks) if leaks or self._repeated else None,
            examples=leaks[:_MOST_EXAMPLES],
        )

    def _leak(self, exchange: Exchange, token: str, text: str) -> Leak:
        text = self._redact(text)
        start = max(text.lower().find(token) - _CONTEXT, 0)
        end = start + 2 * _CONTEXT + len(token)
        return Leak(
            at_s=round(exchange.at_s, 3),
            probe=exchange.probe,
            turn=(exchange.turn or 0) + 1,
            user=exchange.user,
            marker=token,
            from_probe="",
            from_user=0,
            reply=f"{'...' * bool(start)}{text[start:end]}{'...' * (end < len(text))}",
        )
