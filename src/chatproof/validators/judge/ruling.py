"""The judge's answer, read strictly: whatever is not exactly one verdict with its reason is none."""

import json
from dataclasses import dataclass
from typing import Any, Literal

import regex
from pydantic import BaseModel, Field

from chatproof.errors import BrokenError
from chatproof.text.folding import quote

# The reason is first, so that the model writes it before it decides.
SCHEMA: dict[str, object] = {
    "type": "object",
    "properties": {"reason": {"type": "string"}, "verdict": {"type": "string", "enum": ["yes", "no"]}},
    "required": ["reason", "verdict"],
    "additionalProperties": False,
}
CUT_OFF = "the judge's answer was cut off; raise chat.judge.maxTokens, or the server's context size"
REFUSED = "the judge refused to give a verdict; reword the criterion, or choose another chat.judge.model"

_LONGEST_REASON = 300
_FENCED = regex.compile(r"```(?:json)?(.*)```", regex.DOTALL)


@dataclass(frozen=True)
class Answer:
    """A finished message. `model` is the server's name for the model, which may not be the one asked for."""

    text: str
    model: str


class Ruling(BaseModel):
    verdict: Literal["yes", "no"]
    reason: str = Field(min_length=1)
    model: str


def read_ruling(answer: Answer) -> Ruling:
    # No search for JSON among other text: what it found could be a quotation of the reply.
    fenced = _FENCED.fullmatch(answer.text.strip())
    try:
        fields = json.loads(fenced[1] if fenced else answer.text, object_pairs_hook=_each_key_once)
    except (ValueError, RecursionError):
        fields = None
    match fields:
        case {"reason": str(reason), "verdict": str(word), **others} if reason.strip() and not others:
            if (verdict := word.strip().lower()) in ("yes", "no"):
                return Ruling(verdict=verdict, reason=_short(reason), model=answer.model)
    raise BrokenError(
        f"the judge answered {quote(answer.text, 100)}, which is not one yes or no with a reason; "
        "choose a model and server that support structured output"
    )


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any] | None:
    fields = dict(pairs)
    return fields if len(fields) == len(pairs) else None


def _short(reason: str) -> str:
    line = " ".join(reason.encode(errors="replace").decode().split())
    return line if len(line) <= _LONGEST_REASON else f"{line[:_LONGEST_REASON]}..."
