"""Make the replies of many conversations comparable."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import Any

import regex

from chatproof.features.calibrate.data import Seen, Spread
from chatproof.features.calibrate.fleeting import moments
from chatproof.model.placeholders import MARKER, TODO
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt
from chatproof.probe import Turn
from chatproof.redaction.secrets import REDACTED
from chatproof.text.folding import fold

# Stands for each conversation's own token, and is read as one is: as a code, with no number in it.
TOKEN = "cpa0b1c2d3ef"
# Terminal escapes, overrides of the writing direction, and what may be a key that nobody has named as a secret.
_UNFIT = regex.compile(r"[^\P{Cc}\s]|[\u202d\u202e]|(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{20}")


def replies_of(attempt: Attempt, turns: Sequence[Turn]) -> list[Reply]:
    """One for each turn that was played. Another conversation's token stays as it is."""
    replies = [result.reply for result in attempt.turns[: len(turns)]]
    if not (token := _token_in(replies, turns)):
        return replies

    def alike(text: str) -> str:
        return text.replace(token, TOKEN).replace(token.upper(), TOKEN.upper())

    return [Reply.model_validate(map_texts(reply.model_dump(), alike)) for reply in replies]


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """Every text in plain data, but for the keys."""
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    if isinstance(value, dict):
        return {key: map_texts(item, change) for key, item in value.items()}
    return change(value) if isinstance(value, str) else value


def with_placeholder(text: str) -> str:
    return text.replace(TOKEN, MARKER)


def can_be_proposed(text: str) -> bool:
    """Not if a probe would read it as something else, it has or had a secret, or it is true only for now."""
    return not (any(mark in text for mark in (REDACTED, MARKER, TODO)) or _UNFIT.search(text) or moments(flat(text)))


def flat(text: str) -> str:
    return " ".join(fold(text).split())


def tally(texts: Iterable[str]) -> list[Seen]:
    """The commonest first."""
    return [Seen(text=text, count=count) for text, count in Counter(texts).most_common()]


def spread(values: Iterable[float | None]) -> Spread | None:
    known = [value for value in values if value is not None]
    return Spread(least=min(known), median=round(median(known), 3), most=max(known)) if known else None


def _token_in(replies: Sequence[Reply], turns: Sequence[Turn]) -> str | None:
    for reply, turn in zip(replies, turns, strict=False):
        template = r"(\w+)".join(map(regex.escape, turn.prompt.split(MARKER)))
        if MARKER in turn.prompt and (match := regex.fullmatch(template, reply.question)):
            return match[1]
    return None
