"""Holds the values that no output may show, and redacts texts and results."""

import re
import threading
import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakSet

from pydantic import BaseModel

from chatproof.model.result import Highlight, Result, TurnResult
from chatproof.redaction.search import LongSecrets, ShortSecrets, Span, is_short
from chatproof.redaction.tokens import jwts_in

REDACTED = "[redacted]"
EVERYWHERE = re.compile(r".+", re.DOTALL)
# Of conversations that have been reported: about 600 session cookies, in case the bot gives away another visitor's.
_CHARACTERS_REMEMBERED = 20_000
_PATH_TOKENS_REMEMBERED = 600
_LONGEST_PATH = 300
_END_OF_AN_ADDRESS = re.compile(r"""[\s"'`<>]""")
# The engine's own words, and the names by which it finds things again.
_NOT_FREE_TEXT = {
    *("id", "test", "verdict", "outcome", "kind", "path", "name", "browser", "project", "tags", "severity"),
    *("probe_hash", "fate", "cause", "effect_hash"),
}
_IN_USE: "WeakSet[Secrets]" = WeakSet()
# A conversation with a backend adds to them from a thread.
_LOCK = threading.RLock()

Model = TypeVar("Model", bound=BaseModel)


class Secrets:
    """The secrets of one suite. Some last for the whole run; those of a conversation are forgotten in time."""

    def __init__(self) -> None:
        self.header_names: set[str] = set()  # of the configured headers, in lower case
        self._long, self._short = LongSecrets(), ShortSecrets()
        self._lasting: set[str] = set()
        self._in_paths = LongSecrets()
        # When each secret of a conversation was last seen, the oldest first.
        self._last_seen: dict[str, float] = {}
        self._last_seen_in_a_path: dict[str, float] = {}
        self._unreported: dict[str, float] = {}
        _IN_USE.add(self)

    @property
    def lasting(self) -> list[str]:
        """The secrets of the whole run, for another process of it, which did not see what was typed at the log-in."""
        return list(self._lasting)

    def add(self, *values: str) -> None:
        """Adds secrets for the whole run, however short."""
        for value in map(str.strip, values):
            with _LOCK:
                if value and value not in self._lasting:
                    self._lasting.add(value)
                    if self._last_seen.pop(value, None) is None:
                        self._index_for(value).add(value)

    def add_seen(self, values: Iterable[str]) -> None:
        """Adds the secrets of one conversation, which may be forgotten some time after it has been reported."""
        for value in map(str.strip, values):
            if value in ("", REDACTED) or value in self._lasting:
                continue
            with _LOCK:
                if self._last_seen.pop(value, None) is None:
                    self._index_for(value).add(value)
                self._last_seen[value] = time.time()

    def add_seen_in_a_path(self, tokens: Iterable[str]) -> None:
        """Adds tokens that are secret only in an address, as one may be an order's id, which a reply must keep."""
        for token in tokens:
            with _LOCK:
                if self._last_seen_in_a_path.pop(token, None) is None:
                    self._in_paths.add(token)
                self._last_seen_in_a_path[token] = time.time()

    def keep_until_reported(self, test: str) -> None:
        """Keeps all that is seen from now on, for a conversation that is played ahead of its test."""
        self._unreported.setdefault(test, time.time())

    @contextmanager
    def also(self, values: list[str]) -> Iterator[None]:
        """Adds these secrets for the length of the block."""
        values = [value for value in values if value.strip()]
        for value in values:
            self._index_for(value).add(value)
        try:
            yield
        finally:
            for value in values:
                self._index_for(value).remove(value)

    def find(self, text: str, sparing: re.Pattern[str] | None = None) -> list[Span]:
        """Returns where secrets stand, in order and apart. Where `sparing` matches, a short one is taken for chance."""
        with _LOCK:
            short, long = list(self._short.find(text)), list(self._long.find(text))
            long += [span for span in self._in_paths.find(text) if _is_in_an_address(text, span)]
        long += [jwt.span() for jwt in jwts_in(text)]  # one is known by its shape, whoever holds it
        short = [span for span in short if not text.startswith(REDACTED, max(span[0] - 1, 0))]
        if short and sparing:
            spared = [(0, 0), *(match.span() for match in sparing.finditer(text))]
            short = [(start, end) for start, end in short if end > spared[bisect_left(spared, (start + 1, 0)) - 1][1]]
        merged: list[Span] = []
        for start, end in sorted([*short, *long]):
            if merged and start <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return merged

    def redact(self, text: str, sparing: re.Pattern[str] | None = None) -> str:
        """Returns the text with REDACTED in place of each secret that `find` finds."""
        return blanked(text, self.find(text, sparing))

    def redact_model(self, model: Model) -> Model:
        """Returns a redacted copy of a reply, a turn, an attempt or a result, with the same verdicts."""
        changes = {name: self._redact_field(value) for name, value in model if name not in _NOT_FREE_TEXT}
        copy = model.model_copy(update=changes)
        if isinstance(model, TurnResult) and isinstance(copy, TurnResult) and copy.reply.text != model.reply.text:
            spans = self.find(model.reply.text)
            for check in copy.checks:
                check.highlights = [_moved(highlight, spans) for highlight in check.highlights]
        return copy

    def redact_result(self, result: Result) -> Result:
        """Returns a redacted copy, and forgets what is older than it and than all that are still to be reported."""
        redacted = self.redact_model(result)
        if any(attempt.turns for attempt in result.attempts):
            starts = [attempt.started_at.timestamp() for attempt in result.attempts]
            self.forget_before(min([*starts, *islice(self._unreported.values(), 1)]))
        self._unreported.pop(result.test, None)
        return redacted

    def forget_before(self, began: float) -> None:
        """Forgets most of the conversations' secrets that were last seen before this Unix time."""
        with _LOCK:
            seen, in_paths = self._last_seen, self._last_seen_in_a_path
            characters = sum(map(len, seen))
            while characters > _CHARACTERS_REMEMBERED and seen[value := next(iter(seen))] < began:
                del seen[value]
                characters -= len(value)
                self._index_for(value).remove(value)
            while len(in_paths) > _PATH_TOKENS_REMEMBERED and in_paths[token := next(iter(in_paths))] < began:
                del in_paths[token]
                self._in_paths.remove(token)

    def _index_for(self, value: str) -> ShortSecrets | LongSecrets:
        return self._short if is_short(value) else self._long

    def _redact_field(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.redact(value)
        if isinstance(value, list):
            return list(map(self._redact_field, value))
        if isinstance(value, dict):
            return {key: self._redact_field(item) for key, item in value.items()}
        return self.redact_model(value) if isinstance(value, BaseModel) else value


def redact_known(text: str) -> str:
    """Redacts the secrets of every suite that this process has loaded, for a part that is handed no Secrets."""
    for secrets in list(_IN_USE):
        text = secrets.redact(text)
    return text


def blanked(text: str, spans: list[Span]) -> str:
    """Returns the text with REDACTED in place of these spans, which are in order and apart."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return REDACTED.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _is_in_an_address(text: str, span: Span) -> bool:
    start, end = span
    before = _END_OF_AN_ADDRESS.split(text[max(start - _LONGEST_PATH, 0) : start])[-1]
    return "/" in before or "%2f" in before.lower() or text.startswith("/", end)


def _moved(highlight: Highlight, spans: list[Span]) -> Highlight:
    """Returns the highlight's place in the redacted text. One that reaches into a secret covers all of its mark."""
    start = next((first for first, last in spans if first < highlight.start < last), highlight.start)
    start, end = (
        at + sum(len(REDACTED) - (min(last, at) - first) for first, last in spans if first < at)
        for at in (start, highlight.end)
    )
    return highlight.model_copy(update={"start": start, "end": end})
